"""Plain text and Markdown. Offsets into these documents fit their files."""

import io
import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import Any

from textmine.api import File, Record, reader

from .metadata import carried

_FRONT_MATTER = r"\A\s*+(?:---\s++(?=[\w-]+:)|\+\+\+\s)(?s:.{0,5000}?)[\r\n](?:---|\+\+\+)(?!\S)"
_MARKUP = (
    _FRONT_MATTER + r"|<!--(?:(?!<!--)(?s:.))*?-->"
    r"|^ {0,3}\[[^\]\n^]{1,200}\]: +\S+(?: +\"[^\"\n]{0,200}\")?\r?$"
    r"|\](?:\((?:[^()\n]|\([^()\n]*+\))*+\)|\[[\w -]{0,50}\](?=\W|\Z))"
    r"|!?\[(?=(?:[^\[\]]|\[[^\[\]]*+\]){0,300}+\][(\[])"
    r"|(?<![\w*])[*_]{1,3}+(?=[\w\[\"«])|(?<=[\w.,:;!?)\"»])(?<!_)[*_]{1,3}+(?![\w*])|`++|~~"
)


@reader("", ".txt", ".text", ".rst", ".cor")
def text(file: File) -> Iterator[Record]:
    """One document a file, or one a line."""
    if file.source.lines:
        yield from _each(file.lines())
    else:
        yield Record(file.whole(remedy="split it, or pass --lines"))


@reader(".md", ".markdown")
def markdown(file: File) -> Iterator[Record]:
    """The prose, with spaces in place of front matter, fenced code, link targets and emphasis."""
    whole = file.whole()
    prose = re.sub(_MARKUP, lambda match: _blank(match.group()), _unfenced(whole), flags=re.M)
    if file.source.lines:
        yield from _each(io.StringIO(prose, newline=""))
    else:
        yield Record(prose, fields=_front_matter(file, whole))


def _front_matter(file: File, whole: str) -> dict[str, Any]:
    if not (found := re.match(_FRONT_MATTER, whole)):
        return {}
    import yaml  # type: ignore[import-untyped]

    block = found.group().strip()
    inner = block[3:-3].strip()
    try:
        said = tomllib.loads(inner) if block[0] == "+" else yaml.load(inner, yaml.BaseLoader)
    except (tomllib.TOMLDecodeError, yaml.YAMLError, RecursionError):
        file.tell("its front matter is not valid YAML or TOML, and gives no fields")
        return {}
    return carried(said) if isinstance(said, dict) else {}


def _each(lines: Iterable[str]) -> Iterator[Record]:
    return (Record(line.rstrip("\r\n"), line=number) for number, line in enumerate(lines, 1))


def _unfenced(source: str) -> str:
    if "```" not in source and "~~~" not in source:
        return source
    from markdown_it import MarkdownIt

    lines = list(io.StringIO(source, newline=""))
    for token in MarkdownIt().disable("inline").parse(source):
        if token.type == "fence" and token.map:
            first, last = token.map
            # A fence that is never closed would take the rest of the file with it.
            if last - first > 1 and token.markup in lines[last - 1]:
                lines[first:last] = map(_blank, lines[first:last])
    return "".join(lines)


def _blank(markup: str) -> str:
    return re.sub(r"[^\r\n]", " ", markup)
