"""Read-only access to SQLite files in the vault."""
