"""A report's dateline: "LONDON (Reuters) -", "МОСКВА, 5 мая — РИА Новости."."""

import re

import numpy as np

from textmine.toolkit.joined import Joined

_DAY = r"(?:[,.] ?(?:\d\d? \w+|[A-Z]\w+\.? \d\d?)(?:,? \d{4})?)"
_DASH, _AGENCY = r"(?:[—–]|--?)", r"\([\w./ ]{2,30}\)"
_REGION = r"(?:, [A-Z][\w. ]{1,20})"
_SHAPES = (
    rf"""[A-ZА-ЯЁ][\w.,'/ -]{{2,50}}{_AGENCY} ?{_DASH}(?=\s*[A-ZА-ЯЁ"«])""",
    rf"[А-ЯЁ][\w -]{{2,30}}{_DAY}\.? ?(?:{_DASH}|/)? ?[A-ZА-ЯЁ/][\w /-]{{2,25}}?(?:\.| {_DASH})",
    rf"[A-ZА-ЯЁ][A-ZА-ЯЁ.'/ -]{{3,30}}{_REGION}?{_DAY}? ?(?:{_DASH} |--|:|{_AGENCY})",
    r"[A-Z][A-Z ]{3,30}[A-Z],? (?=[A-Z][a-z])",
)
_DATELINE = re.compile(rf"^[^\S\n]*(?:{'|'.join(_SHAPES)})", re.MULTILINE)
# It opens the text, or follows a headline.
_LATEST = 400


def in_datelines(documents: Joined) -> set[int]:
    """The rows of the whole's entities that say only where, when and by whom a report was filed."""
    entities, rows = documents.layers["entities"], set[int]()
    starts, types = entities.whole.start, entities.whole["type"]
    early = entities.passing("type", "PLACE".__eq__) & (starts - entities.shifts < _LATEST)
    for place in np.unique(entities.owners(np.flatnonzero(early))).tolist():
        for found in _DATELINE.finditer(documents.texts[place], 0, _LATEST):
            inside = range(
                *starts.searchsorted(np.add(documents.offsets[place], found.span())).tolist()
            )
            kinds = [types[row] for row in inside]
            if kinds[:1] == ["PLACE"] and "PERSON" not in kinds:
                rows.update(inside)
    return rows
