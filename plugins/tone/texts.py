"""The tone of single texts, with the words that decided it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from textmine.api import (
    VIEW_ONLY,
    Document,
    Extension,
    Language,
    Layer,
    Result,
    Say,
    Table,
    View,
    Workspace,
    in_batches,
    notice,
)
from textmine.artifacts import Tone
from textmine.toolkit.arrays import Vector
from textmine.toolkit.strings import shortened
from textmine.toolkit.tokens import Tokenizer

from .lexicon import LANGUAGES
from .scoring import Cues, Scorer
from .tokens import Tokens

# So many cues are named, if each has this share of the strongest's valence.
_REASONS, _LEAST_SHARE = 6, 0.25
_LONGEST_SHOWN = 300
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class SentenceTone:
    start: int
    end: int
    tone: str
    score: float
    because: list[str]
    text: str = field(metadata=VIEW_ONLY, repr=False)

    def row(self) -> list[object]:
        text = shortened(" ".join(self.text.split()), _LONGEST_SHOWN)
        return [self.tone, self.score, text, ", ".join(self.because)]


@dataclass(frozen=True)
class TextTone(Result):
    """`because` has the words that decided it, the strongest first.

    A text in a language whose tone is not known has no `tone` and no `score`.
    """

    id: str
    tone: str | None
    score: float | None
    because: list[str]
    sentences: list[SentenceTone] | None = None

    def view(self) -> Iterator[View]:
        if self.score is None:
            yield Say(f"{self.id}  unknown", "quiet")
            return
        yield Say(f"{self.id}  {self.tone} {self.score:+.2f}  {', '.join(self.because)}".rstrip())
        if self.sentences:
            yield Table([sentence.row() for sentence in self.sentences])


def text_tones(
    workspace: Workspace, documents: Iterable[Document], by_sentence: bool
) -> Iterator[TextTone]:
    """One for each document, in order."""
    tell = cache(notice)
    for batch in in_batches(map(_readable, documents)):
        answers = {
            code: _of_language(workspace.language(code), texts, by_sentence)
            for code in LANGUAGES
            if (texts := [document for document in batch if _is_in(document, code)])
        }
        for document in batch:
            if _is_in(document, *LANGUAGES):
                yield next(answers[document.lang])
            else:
                tell("tone is known only for English and Russian; --lang names a text's language")
                yield TextTone(document.id, None, None, [])


# By this the classifier reads the tone of texts that it has annotated already.
scorer = Extension("scorer", Tone.NAME, partial(text_tones, by_sentence=False))


def _is_in(document: Document, *codes: str) -> bool:
    return bool(document.layers) and document.lang in codes


def _readable(document: Document) -> Document:
    """A text with no word, such as ":D" or a blank one, reads alike in any language."""
    if _is_in(document, *LANGUAGES) or _WORD.search(document.text):
        return document
    layers = Tokenizer(lambda run: [run])(document.text)
    tokens = layers["tokens"]
    lemmas = Layer(tokens.start, tokens.end, lemma=tokens["form"])
    return replace(document, lang=LANGUAGES[0], layers={**layers, "morphology": lemmas})


def _of_language(
    language: Language, documents: Sequence[Document], by_sentence: bool
) -> Iterator[TextTone]:
    rest = iter(documents)
    for cues in Scorer(Tokens.of(documents), language):
        scores = cues.sentence_scores()
        for row, (score, document) in enumerate(zip(cues.document_scores().tolist(), rest)):
            first, stop = cues.document_bounds[row : row + 2].tolist()
            because = _deciding(document, first, cues, first, stop, score)
            sentences = (
                list(_sentences(document, cues, first, stop, scores)) if by_sentence else None
            )
            yield TextTone(document.id, Tone.name(score), score, because, sentences)


def _sentences(
    document: Document, cues: Cues, first: int, stop: int, scores: Vector
) -> Iterator[SentenceTone]:
    for number in range(*cues.sentence_bounds.searchsorted([first, stop])):
        (low, high), score = (
            cues.sentence_bounds[number : number + 2].tolist(),
            scores[number].item(),
        )
        start, end = _offsets(document, low - first, high - first)
        because = _deciding(document, first, cues, low, high, score)
        yield SentenceTone(start, end, Tone.name(score), score, because, document.text[start:end])


def _offsets(document: Document, first: int, stop: int) -> tuple[int, int]:
    return int(document["tokens"].start[first]), int(document["tokens"].end[stop - 1])


def _deciding(
    document: Document, first: int, cues: Cues, low: int, high: int, score: float
) -> list[str]:
    """The cues between two positions that pull most on the side that won, if one did."""
    held = slice(*cues.positions.searchsorted([low, high]))
    pulls = cues.valences[held] * (Tone.classes(score) - 1)
    strong = pulls > _LEAST_SHARE * pulls.max(initial=0)
    totals: defaultdict[str, float] = defaultdict(float)
    for span, pull in zip((cues.spans[held][strong] - first).tolist(), pulls[strong].tolist()):
        start, end = _offsets(document, *span)
        if document.text[start - 1 : start].isalpha() and document.text[start].isalpha():
            start = _offsets(document, span[0] - 1, span[1])[0]  # "didn't" is two tokens.
        cue = " ".join(document.text[start:end].split())
        totals[cue.lower() if cue[0].isalpha() else cue] += pull
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)[: 2 * _REASONS]
    # A negator is already named with what it negates.
    own = (cue for cue in ranked if not any(other.startswith(f"{cue} ") for other in ranked))
    return list(own)[:_REASONS]
