"""What phones and apps export: calendars, contacts, Evernote notebooks and JSON."""
