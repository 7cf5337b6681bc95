"""The search index: its SQLite database, and what keeps that up to date."""
