"""What a word or phrase in a question may stand for."""

from collections.abc import Iterator
from contextlib import suppress

from textmine.api import TextmineError

from .inflection import inflect
from .morphology import guesses, parses
from .people import nominatives

# A guessed lemma that is shorter by more than this is of a misspelling, not of a new word.
_LONGEST_GUESSED_ENDING = 2


def in_dictionary(word: str) -> bool:
    return any(parse.is_known for parse in parses(word))


def dictionary_forms(word: str) -> Iterator[str]:
    if " " in word:
        for number in ("singular", "plural"):
            with suppress(TextmineError):
                yield inflect.run(word, case="nominative", number=number).text
    elif in_dictionary(word):
        yield from guesses(word)
    else:
        least = len(word) - _LONGEST_GUESSED_ENDING - word.endswith("ми")
        yield from (lemma for lemma in (*guesses(word), *nominatives(word)) if len(lemma) >= least)
