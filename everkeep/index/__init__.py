"""The owner of index.db, which it keeps fresh."""
