"""Themes: groups of like documents with names, the field `theme`, and users' changes to them."""

from .building import theme, themes
from .clusters import clusters
from .editing import theme_label, theme_rename, theme_reset, theme_split

__all__ = [
    "clusters",
    "theme",
    "theme_label",
    "theme_rename",
    "theme_reset",
    "theme_split",
    "themes",
]
