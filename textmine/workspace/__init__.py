"""The object that users hold."""

from textmine.workspace.workspace import DEFAULT_PATH, Workspace

__all__ = ["DEFAULT_PATH", "Workspace"]
