"""`mcp`: the read-only commands as an assistant's tools."""

import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters

from .conftest import TEXTMINE, write

PLUGIN = """
from textmine.api import Ranking, command

print("loading", flush=True)

@command(reads="workspace")
def noisy():
    print("working", flush=True)
    return Ranking([])

@command()
def undeclared():
    return Ranking([])
"""


def test_a_real_client_lists_and_calls_the_tools(samples, shell):
    words = ["mcp", "-w", str(samples.path), "--plugin", str(write("mine.py", PLUGIN))]
    before, faults = samples.built.manifest, []
    calls = [
        ("search", {"query": ["goal"], "top": 2}),
        ("solve", {"clues": ["sea", "zqxzq"]}),
        ("noisy", {}),
        ("remove", {"ids": ["en-sport-01"]}),
        ("clusters", {"keep": True}),
        ("terms", {"inputs": ["mine.py"]}),
        ("undeclared", {}),
    ]

    async def heard(message):
        faults.extend([message] * isinstance(message, Exception))

    async def talk():
        server = StdioServerParameters(command=TEXTMINE, args=words, env=dict(os.environ))
        async with Client(server, message_handler=heard) as client:
            listed = await client.list_tools()
            return listed.tools, [await client.call_tool(*call) for call in calls]

    tools, (found, solved, noisy, *refused) = anyio.run(talk)
    schemas = {tool.name: tool.input_schema for tool in tools}
    assert {"search", "ask", "show", "status", "graph_stats", "noisy"} <= schemas.keys()
    assert not {"build", "remove", "label", "export", "serve", "undeclared"} & schemas.keys()
    assert "keep" not in schemas["clusters"]["properties"]
    assert all(tool.annotations.read_only_hint for tool in tools)

    printed = shell("search", "goal", "--top", 2, "--json", "-w", samples.path).json
    assert found.structured_content == json.loads(found.content[0].text) == printed
    assert printed["passages"][0]["id"] and "zqxzq" in solved.content[1].text
    assert not noisy.is_error and not faults
    assert all(result.is_error and "not open" in result.content[0].text for result in refused)
    assert samples.built.manifest == before


def test_without_the_extra_the_error_names_it(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    run = shell("mcp")
    assert run.code == 1 and "textmine[mcp]" in run.err and not run.out
