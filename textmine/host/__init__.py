"""Loads plugins, and holds what they declare."""

from textmine.host.host import BUILT_IN, Host, Plugin

__all__ = ["BUILT_IN", "Host", "Plugin"]
