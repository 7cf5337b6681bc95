"""The server for clients: MCP over HTTP and stdio, REST, OAuth and the background jobs."""
