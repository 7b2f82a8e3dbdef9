"""The `translate` command."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from textmine.api import (
    Bar,
    Lang,
    Result,
    Say,
    Snapshot,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.artifacts.crossing import SHORTLIST, SURE, Crossing, Translation
from textmine.artifacts.space import LONGEST_TERM

_MOST_WORDS, _MOST = 4, 1_000
# A term that the corpus has comes before one that is so many times likelier.
_HEAD_START = 10


@dataclass(frozen=True)
class Translated:
    """Found `by` dictionary, spelling or vectors. The corpus has so many `mentions` of it."""

    term: str
    score: float
    by: str
    mentions: int


@dataclass(frozen=True)
class Translations(Result):
    """What a `term` of `lang` may be in the language `to`."""

    answers_in = "words"
    term: str
    lang: str
    to: str
    words: list[Translated]

    def view(self) -> Iterator[View]:
        yield Say(f"{self.term} ({self.lang} → {self.to})", "title")
        yield Table(
            [
                (w.term, Bar(w.score), w.by, f"×{w.mentions:,} here" if w.mentions else "")
                for w in self.words
            ]
        )
        if not any(word.score >= SURE for word in self.words):
            yield Say("none is sure: these are only the nearest terms", "quiet")


@command(section="Words", says=Path(__file__).parent, reads="workspace")
def translate(
    workspace: Workspace,
    word: Annotated[list[str], "A word, a name or a short phrase."],
    *,
    to: Annotated[str | None, "The language to give it in. Without it, the other one."] = None,
    lang: Lang = None,
    top: Top = 10,
) -> Translations:
    """Give the other language's nearest terms to a word, this corpus's first."""
    return _translated(workspace, " ".join(" ".join(map(str, word)).split()), lang, to, top)


def _translated(
    workspace: Workspace, word: str, lang: str | None, to: str | None, top: int
) -> Translations:
    built = workspace.built
    if built.named:
        built.require()
    if (
        len(word) > LONGEST_TERM
        or len(word.split()) > _MOST_WORDS
        or not any(map(str.isalpha, word))
    ):
        raise UsageError(
            f"translate takes a word or a phrase of up to {_MOST_WORDS} words",
            "`search` and `related --text` find a sentence's like in the other language",
        )
    lang = lang or built.language_of([word])
    crossing = _crossing(workspace, lang, to)
    to, phrase = crossing.target.code, len(crossing.words(word)) > 1
    found = crossing.translations([word], min(max(top, SHORTLIST), _MOST))[0]
    if phrase and (ways := crossing.equivalents(word)):
        # Its words' translations are a sure phrase only where the corpus has them together.
        guess = Translation(ways[0].text.replace(" ", " + "), 0.5, "word by word")
        sure = [way for way in ways if _mentions(built, to, way)] or crossing.listed(word)
        found = [*(sure or [guess]), *(t._replace(score=t.score / 20) for t in found)]
    if not found:
        built.space(lang).term(word)
    space, words = built.space(to), dict[str, Translated]()
    for each in found:
        mentions = 0 if " + " in each.text else _mentions(built, to, each)
        term = built.index(to).find(each.text).term if phrase and mentions else each.text
        if not space.is_obscene(term):
            words.setdefault(term, Translated(term, each.score, each.by, mentions))
    ranked = sorted(words.values(), key=lambda w: -w.score * (_HEAD_START if w.mentions else 1))
    return Translations(built.space(lang).dictionary_form(word), lang, to, ranked[:top])


def _crossing(workspace: Workspace, lang: str, to: str | None) -> Crossing:
    """To the language named, or else to one that the corpus has, or else to any."""
    built = workspace.built
    if to and workspace.language(to).code == lang:
        raise UsageError(f"the word is in {lang} already", "name its language with --lang")
    others = [to] if to else [c for c in (*built.languages, *workspace.languages) if c != lang]
    return next(
        filter(None, (built.crossing(lang, code) for code in others)), None
    ) or built.needed_crossing(lang, others[0])


def _mentions(built: Snapshot, lang: str, translation: Translation) -> int:
    return len(built.index(lang).find(translation.text)) if lang in built.languages else 0
