"""Loads plugins, and holds what they declare."""

from textmine.host.host import BUILT_IN, IN_MEMORY, Host, Plugin

__all__ = ["BUILT_IN", "IN_MEMORY", "Host", "Plugin"]
