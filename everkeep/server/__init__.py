"""The faces that programs talk to: MCP over HTTP and stdio, and the background jobs."""
