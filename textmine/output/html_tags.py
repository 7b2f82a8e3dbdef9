"""Building HTML. All text is escaped here, and nowhere else."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote

_SPECIAL = re.compile("[&<>\"'\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# A parser would drop a bare carriage return, and with it the text's offsets.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;", "\r": "&#13;"}
_VOID = ("input", "meta", "link")


class Html(str):
    """Markup that `tag` takes as it is."""

    @classmethod
    def of(cls, *children: Any) -> "Html":
        """Markup, text, numbers, or any nesting of them, in a row. None is nothing."""
        return cls(_markup(children))


def tag(element: str, /, *children: Any, **attributes: Any) -> Html:
    """An element. `class_` is `class` and `aria_label` is `aria-label`; None leaves one out."""
    written = ""
    for name, value in attributes.items():
        if value is not None and value is not False:
            text = "" if value is True else escaped(str(value))
            written += f' {_attribute(name)}="{text}"'
    closing = "" if element in _VOID else f"{_markup(children)}</{element}>"
    return Html(f"<{element}{written}>{closing}")


@cache
def _attribute(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def address_of(target: Mapping[str, Any]) -> str:
    """The page's address of what a `Ref` stands for, such as `#term=river&where=year%3D2014`."""
    pairs = (
        f"{key}={quote(str(one), safe='', errors='replace')}"
        for key, value in target.items()
        if value is not None
        for one in (["-".join(map(str, value))] if key == "at" else _listed(value))
    )
    return "#" + "&".join(pairs)


def _listed(value: Any) -> Iterable[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _markup(child: Any) -> str:
    if isinstance(child, str):
        return child if isinstance(child, Html) else escaped(child)
    if child is None:
        return ""
    if isinstance(child, (int, float)):
        return str(child)
    return "".join([each if type(each) is Html else _markup(each) for each in child])


def escaped(text: str) -> str:
    """One character stays one, so that offsets hold in the browser."""
    return _SPECIAL.sub(_harmless, text)


def _harmless(match: re.Match[str]) -> str:
    character = match[0]
    return _ENTITIES.get(character) or (
        chr(0x2400 + ord(character)) if character < " " else "\ufffd"
    )
