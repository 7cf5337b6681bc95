"""What each note says of itself, in tables: title, date, tags, properties, tasks and links."""
