"""Graphs as GraphML."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from textmine.toolkit.files import replacing

_Attributes = Mapping[str, str | int | float | None]
_TYPES = {str: "string", int: "long", float: "double"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graphml(
    path: Path,
    nodes: Iterable[_Attributes],
    edges: Iterable[tuple[int, int, _Attributes]],
    *,
    node_keys: Mapping[str, type],
    edge_keys: Mapping[str, type],
    directed: bool = True,
) -> None:
    """An edge joins two places in `nodes`. The keys give each attribute's type."""
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for domain, keys in (("node", node_keys), ("edge", edge_keys)):
            file.writelines(
                f'<key id="{domain}-{name}" for="{domain}" attr.name="{name}" '
                f'attr.type="{_TYPES[kind]}"/>\n'
                for name, kind in keys.items()
            )
        file.write(f'<graph edgedefault="{"directed" if directed else "undirected"}">\n')
        file.writelines(f'<node id="n{n}">{_data("node", a)}</node>\n' for n, a in enumerate(nodes))
        file.writelines(
            f'<edge source="n{a}" target="n{b}">{_data("edge", values)}</edge>\n'
            for a, b, values in edges
        )
        file.write("</graph>\n</graphml>\n")


def _data(domain: str, attributes: _Attributes) -> str:
    return "".join(
        f'<data key="{domain}-{name}">{_text(value) if isinstance(value, str) else value}</data>'
        for name, value in attributes.items()
        if value is not None
    )


def _text(value: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", value), quote=False).replace("\r", "&#13;")
