"""The further header rows of Qualtrics' and SurveyMonkey's exports."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest

from textmine.api import column_key

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_RESPONDENT = ("respondentid", "responseid", "idреспондента", "идентификаторреспондента")
# What SurveyMonkey writes under a question that has one answer.
_ONE_ANSWER = ("response", "open-ended response", "ответ", "открытый ответ")


def survey_header(
    rows: Sequence[list[str]], named: Collection[str]
) -> tuple[list[str], int] | None:
    """If a survey's header starts these rows: its columns' names, and how many rows it takes.

    A column that is `named` by its question, or by its choice, goes by that.
    """
    first, second, third = (*rows, [], [])[:3]
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(first, second, fillvalue="")]
    keys = [(re.sub(r"[\W_]", "", a).lower(), re.sub(r"[\W_]", "", b).lower()) for a, b in pairs]
    imports = [any(map(_IMPORT_ID.match, cells)) for cells in (second, third)]
    # Qualtrics' workbooks have no row of import ids. StartDate has "Start Date" under it.
    echoes = [a for a, b in keys if a and a == b]
    if any(imports) or (len(echoes) > 1 and first != second) or ("v1", "responseid") in keys:
        return [b if column_key(b) in named else a for a, b in pairs], 2 + imports[1]
    unsigned = any(a in _RESPONDENT and not b for a, b in keys[:1])
    if not (unsigned or any(column_key(b) == _ONE_ANSWER[1] for _, b in pairs)):
        return None
    names, question = [], ""
    for asked, choice in pairs:
        question = asked or question
        plain = not choice or column_key(choice) in _ONE_ANSWER or column_key(asked) in named
        name = asked if plain else f"{question} - {choice}"
        names.append(choice if column_key(choice) in named else name)
    return names, 2
