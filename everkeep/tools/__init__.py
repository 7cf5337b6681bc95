"""The MCP tools: each one's name, arguments, hints, function and text. No file I/O and no rules."""
