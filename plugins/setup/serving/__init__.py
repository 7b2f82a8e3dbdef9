"""The workspace in a browser, over HTTP, and as an assistant's tools."""

import os
import sys
import threading
from collections.abc import Sequence
from typing import Annotated

from textmine.api import Limits, Result, UsageError, Workspace, command


@command(section="Serving", reads=True, writes=True, slow=True)
def serve(
    workspace: Workspace,
    *,
    port: Annotated[
        int | None, "The port; 0 takes a free one. Without it, 8470 if free.", Limits(0, 65535)
    ] = None,
    host: Annotated[str, "The address to listen on; 0.0.0.0 is every one."] = "127.0.0.1",
    allow_host: Annotated[Sequence[str], "A further name to answer to. Repeatable."] = (),
    public: Annotated[bool, "Let anyone read, with no token, and let no one change."] = False,
    browser: Annotated[bool, "Open the page, if this is run in a terminal."] = True,
) -> Result:
    """Open the workspace in a browser, and answer every command over HTTP.

    In the bot and in Python it serves in the background.
    """
    from textmine.api import Server

    if public and workspace.named:
        workspace.built.require()
    server = Server(workspace, host, port, public, allow_host)
    if browser and sys.stdout.isatty():
        threading.Thread(target=_open, args=(server.link,), daemon=True).start()
    return server


@command(section="Serving", reads=True, writes="files", slow=True)
def mcp(workspace: Workspace, bot_lang: str | None) -> Result:
    """Give an assistant the read-only commands as MCP tools, over standard input and output.

    This needs the mcp extra.
    """
    from textmine.api import ToolServer

    if bot_lang:
        raise UsageError("mcp is for an assistant to start", "give it the command `textmine mcp`")
    if workspace.named:
        workspace.built.require()
    return ToolServer(workspace)


def _open(link: str) -> None:
    import webbrowser

    # With no display the only browsers are those that would take over the terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        webbrowser.open(link)
