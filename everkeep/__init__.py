"""A lasting memory for AI assistants: one folder of notes and documents, served over MCP."""
