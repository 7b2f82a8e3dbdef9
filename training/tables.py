"""Writing fitted weights as TOML."""

from collections.abc import Mapping
from pathlib import Path


def write_tables(path: Path, comment: str, tables: Mapping[str, Mapping[str, float]]) -> None:
    lines = [f"# {comment}"]
    for title, weights in tables.items():
        lines += ["", f"[{title}]", *(f"{name} = {value:.2f}" for name, value in weights.items())]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(*lines, sep="\n")
