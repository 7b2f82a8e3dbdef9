"""The commands for a browser, for other programs over HTTP, and for assistants over MCP."""
