"""The title, author and date that a file carries."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from textmine.toolkit.dates import read_date

_LONGEST = 500


def carried(found: Mapping[str, Any]) -> dict[str, Any]:
    """A file's fields, from what it says of itself under any of the usual names."""
    said = {str(name).lower(): value for name, value in found.items()}
    fields = {}
    for field, names in rules("metadata")["names"].items():
        for value in filter(None, map(said.get, names)):
            items = value if isinstance(value, list) else [value]
            if sound := [*dict.fromkeys(text for item in items if (text := _sound(field, item)))]:
                fields[field] = sound if field == "author" and len(sound) > 1 else sound[0]
                break
    return fields


def _sound(field: str, value: object) -> str | None:
    value = value.get("name") if isinstance(value, dict) else value
    if value is None or isinstance(value, list | dict) or len(str(value)) > _LONGEST:
        return None
    text = " ".join(str(value).replace("\0", "").split())
    meant = read_date(text, "dmy") or read_date(text, "mdy") if field == "date" else text
    junk = "|".join(rules("metadata")[f"junk_{field}s"])
    return text if meant and not re.fullmatch(junk, meant, re.IGNORECASE) else None


@cache
def rules(name: str) -> dict[str, Any]:
    """A table of rules that lies beside the readers."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
