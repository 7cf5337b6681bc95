"""The owner of history.db: changes, and the old versions of files."""
