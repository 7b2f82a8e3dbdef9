"""The further header rows of Qualtrics' and SurveyMonkey's exports."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

from textmine.api import column_key

_HEADER_WITHIN = 10
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_QUALTRICS = {"startdate", "enddate", "progress", "recordeddate", "responseid"}
_RESPONDENT = ("respondentid", "idреспондента", "идентификаторреспондента")
# What SurveyMonkey writes under a question that has one answer.
_ONE_ANSWER = ("response", "open-ended response", "ответ", "открытый ответ")


def survey_header(
    rows: Sequence[list[str]], named: Collection[str]
) -> tuple[list[str], int] | None:
    """If a survey's header is among the first rows: its columns' names, and the row after it.

    A column that is `named` by its question, or by its choice, goes by that.
    """
    for place in range(min(len(rows) - 1, _HEADER_WITHIN)):
        first, second, third = (*rows[place : place + 3], [])[:3]
        pairs = [(a.strip(), b.strip()) for a, b in zip_longest(first, second, fillvalue="")]
        keys = [(_key(a), _key(b)) for a, b in pairs]
        imports = [any(map(_IMPORT_ID.match, cells)) for cells in (second, third)]
        # Its workbooks have no row of import ids, but StartDate has "Start Date" under it.
        echoed = first != second and any(a == b and a in _QUALTRICS for a, b in keys)
        if any(imports) or echoed or ("v1", "responseid") in keys:
            return [b if column_key(b) in named else a for a, b in pairs], place + 2 + imports[1]
        unsigned = keys[0][0] in _RESPONDENT and not keys[0][1]
        if unsigned or (not place and any(column_key(b) == _ONE_ANSWER[1] for _, b in pairs)):
            return _with_choices(pairs, named), place + 2
    return None


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell[:50]).lower()


def _with_choices(pairs: Sequence[tuple[str, str]], named: Collection[str]) -> list[str]:
    """A question stands only over the first of its choices."""
    names, question = [], ""
    for asked, choice in pairs:
        question = asked or question
        plain = not choice or column_key(choice) in _ONE_ANSWER or column_key(asked) in named
        name = asked if plain else f"{question} - {choice}"
        names.append(choice if column_key(choice) in named else name)
    return names
