"""The read-only commands as tools for a user's assistant, over MCP."""

from textmine.api import Result


class ToolServer(Result):
    """The read-only commands as MCP tools on standard input and output."""
