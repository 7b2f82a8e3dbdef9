"""More languages: Serbian, any spaCy pipeline by name, and a light tier for those without one."""

import importlib.util
import runpy
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from textmine.api import Document, Language, Layer, Stage, annotator, hookimpl, word_list
from textmine.errors import WorkspaceError, choices
from textmine.spelling import fold

from . import light, pipelines, serbian

Tables = Mapping[str, Mapping[str, Any]]

_LAYERS = ("tokens", "sentences", "morphology", "mentions", "groups")
_OPTIONS = ("pipeline", "name", "letters")
_BUILT_IN = ("en", "ru", "sr")
_LATIN = "a-zß-öø-ɏḁ-ỿ"
_SCRIPTS = {
    "а-ӿ": "be bg kk ky mk tt uk",
    "ά-ώ": "el grc",
    "ա-և": "hy",
    "ა-ჰ": "ka",
    "\u05d0-\u05ea": "he",
    "\u0620-\u06d3": "ar fa ur",
    "\u0900-\u097f": "hi mr ne",
    "가-힣": "ko",
    "ぁ-ヿ一-鿿": "ja zh",
}

SERBIAN = Language(
    code="sr",
    name="Serbian",
    letters="a-zčćđšžа-ик-шђјљњћџ",
    base=None,
    lemmas=serbian.guesses,
    stop_words=word_list(Path(__file__).with_name("stop_words.sr.txt")),
)


@annotator(provides=_LAYERS, languages="sr")
def sr_text(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
    """Give Serbian text its tokens, lemmas and names, by dictionary and rule."""
    return (light.layers(document, serbian.Serbian()) for document in documents)


@hookimpl
def textmine_languages(languages: Tables) -> list[Language]:
    return [_language(code, table) for code, table in languages.items() if code not in _BUILT_IN]


@hookimpl
def textmine_stages(languages: Tables) -> list[Stage]:
    return [
        _stage(code, table.get("pipeline"))
        for code, table in languages.items()
        if code not in _BUILT_IN or "pipeline" in table
    ]


def _language(code: str, table: Mapping[str, Any]) -> Language:
    for option, value in table.items():
        if option not in _OPTIONS or not isinstance(value, str):
            raise WorkspaceError(
                f"languages.{code} cannot have {option} = {value!r}",
                f"its options are {choices(option, _OPTIONS)}, each a text in quotes",
            )
    script = next((s for s, codes in _SCRIPTS.items() if code in codes.split()), _LATIN)
    return Language(
        code=code,
        name=table.get("name", code),
        letters=table.get("letters", script),
        base=None,
        lemmas=lambda word: [light.Light(code).lemma(w) for w in (word, word.capitalize())],
        stop_words=_stop_words(code),
    )


def _stage(code: str, pipeline: str | None) -> Stage:
    def run(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
        """Give text in a language of textmine.toml its tokens, lemmas and names."""
        if pipeline:
            return pipelines.layers(documents, pipeline)
        return (light.layers(document, light.Light(code)) for document in documents)

    return annotator(
        name=f"{code}-{'pipeline' if pipeline else 'text'}",
        provides=_LAYERS,
        languages=code,
        version=f"1 {pipeline}",
        prepare=partial(pipelines.locate, pipeline) if pipeline else None,
    )(run)


@cache
def _stop_words(code: str) -> frozenset[str]:
    """spaCy's list, read without the second that importing spaCy takes."""
    spacy = importlib.util.find_spec("spacy")
    path = Path(str(spacy and spacy.origin)).parent / "lang" / code / "stop_words.py"
    if not code.isalpha() or not path.is_file():
        return frozenset()
    return frozenset(map(fold, runpy.run_path(str(path))["STOP_WORDS"]))
