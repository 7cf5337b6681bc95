"""The journal of changes and the old versions of files."""
