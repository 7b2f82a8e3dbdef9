"""pytest fixtures for plugin authors: a tiny workspace and a bot. Nothing is downloaded.

Put `pytest_plugins = ["textmine.testing"]` in `conftest.py`. Installed plugins load by themselves;
for a loose file, override the `plugin_files` fixture.
"""

from collections.abc import Sequence
from pathlib import Path

import pytest

from textmine.chat import Bot
from textmine.testing.tiny import tiny_workspace
from textmine.workspace import Workspace

__all__ = ["bot", "plugin_files", "tiny_workspace", "workspace"]


@pytest.fixture
def plugin_files() -> Sequence[str | Path]:
    return ()


@pytest.fixture
def workspace(tmp_path: Path, plugin_files: Sequence[str | Path]) -> Workspace:
    """Twelve labelled documents in English and Russian, built with the plugins under test."""
    return tiny_workspace(tmp_path / "textmine-workspace", plugin_files)


@pytest.fixture
def bot(workspace: Workspace) -> Bot:
    """`bot.reply(line)` returns at once, with the `command`, `terms`, and `result` or `error`."""
    return Bot(workspace)
