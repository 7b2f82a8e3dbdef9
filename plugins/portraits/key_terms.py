"""The `terms` command: a text's names, nouns and noun groups, ranked by how much they tell."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textmine.api import (
    Bar,
    Document,
    Lang,
    Ref,
    Result,
    Say,
    Source,
    Table,
    Top,
    View,
    Workers,
    Workspace,
    command,
    in_batches,
    language_data,
)
from textmine.artifacts.portraits import GAP, RAREST, Portraits, idf
from textmine.toolkit.arrays import Ints, Vector
from textmine.toolkit.streams import pair_places
from textmine.toolkit.terms import NAMES

from .candidates import Candidate, candidates, numbers_of

# Each feature has a weight for a paragraph and one for an article. A paragraph is best told by its
# phrases, and an article by the words that it keeps coming back to.
WEIGHTS = Path(__file__).with_suffix(".toml")
_PARAGRAPH_TERMS, _ARTICLE_TERMS = 60, 600
Features = dict[str, Vector]


@dataclass(frozen=True)
class KeyTerm:
    """`term` is the dictionary form, and `text` the document's commonest spelling of it."""

    term: str
    text: str
    score: float


@dataclass(frozen=True)
class KeyTerms(Result):
    id: str
    terms: list[KeyTerm]

    def view(self) -> Iterator[View]:
        yield Say(self.id, "title")
        yield Table([(Ref.to_term(item.term), Bar(item.score)) for item in self.terms])


@command(section="Text", says=Path(__file__).parent, reads="workspace")
def terms(
    workspace: Workspace,
    source: Source,
    *,
    top: Top = 10,
    lang: Lang = None,
    workers: Workers = None,
) -> Iterator[KeyTerms]:
    """Rank each document's names, nouns and noun groups.

    They are weighed against general language, and against the workspace or else the other inputs.
    """
    weights = language_data(WEIGHTS)
    for document, found, features in featurized(
        workspace, workspace.analyse(source, lang, workers)
    ):
        odds = sum(
            share * weights[length][name] * values
            for length, share in length_shares(document).items()
            for name, values in features.items()
        )
        yield KeyTerms(document.id, _top_terms(found, np.asarray(odds), top) if found else [])


def length_shares(document: Document) -> dict[str, float]:
    """How far a text counts as a paragraph, and how far as an article."""
    length = np.log(len(document["terms"]) or 1) if document.layers else 0
    share = float(np.interp(length, np.log([_PARAGRAPH_TERMS, _ARTICLE_TERMS]), [0, 1]))
    return {"paragraph": 1 - share, "article": share}


def featurized(
    workspace: Workspace, documents: Iterable[Document]
) -> Iterator[tuple[Document, list[Candidate], Features]]:
    """Each document with its candidates, and a value of each feature for each of them."""
    portraits: dict[str, Portraits] = {}
    for batch in in_batches(documents):
        for code in {document.lang for document in batch if document.layers} - set(portraits):
            portraits[code] = workspace.built.portraits(code)
        numbers = [
            numbers_of(d, portraits[d.lang]) if d.layers else np.zeros(0, int) for d in batch
        ]
        sizes = Counter(document.lang for document in batch)
        document_counts: dict[str, Counter[int]] = {code: Counter() for code in sizes}
        for document, held in zip(batch, numbers):
            document_counts[document.lang].update(set(held.tolist()))
        for document, held in zip(batch, numbers):
            code, found, features = document.lang, [], {}
            if held.max(initial=-1) >= 0:
                found = [*candidates(document, held), *_distant(document, portraits[code])]
            if found:
                features = _features(
                    document, found, held, portraits[code], document_counts[code], sizes[code]
                )
            yield document, found, features


def _features(
    document: Document,
    found: Sequence[Candidate],
    numbers: Ints,
    portraits: Portraits,
    document_counts: Counter[int],
    inputs: int,
) -> Features:
    kept = numbers[numbers >= 0].tolist()
    words, first, counts = np.unique(
        [*kept, *(w for c in found if c.kind == "PAIR" for w in c.words)],
        return_index=True,
        return_counts=True,
    )
    general, rare = portraits.general(words), portraits.idf(words)
    vectors = portraits.vectors(words)
    centre = portraits.centred(((1 + np.log(counts)) * rare * (1 + 3 / (1 + first / 15))) @ vectors)
    if not portraits.documents:
        rare = idf(np.array([document_counts[word] for word in words.tolist()]), inputs, general)
    lengths = np.array([len(candidate.words) for candidate in found])
    starts = np.cumsum(lengths) - lengths
    places = np.searchsorted(words, [word for candidate in found for word in candidate.words])
    mentions, alone, first = np.array([(len(c.spans), c.alone, c.spans[0][0]) for c in found]).T
    kinds = np.array([candidate.kind for candidate in found])
    size = np.array([len(c.term.replace("-", " ").split()) * (c.kind == "GROUP") for c in found])

    def mean(values: Vector) -> Vector:
        return np.add.reduceat(values[places], starts) / lengths

    return {
        "intercept": np.ones(len(found)),
        "log_mentions": np.log(mentions),
        "standing_alone": alone / mentions,
        "two_words": (size > 1) | (kinds == "PAIR"),
        "three_words": size > 2,
        "log_position": np.log1p(first / 15),
        "in_first_sentence": document["terms"].start[first] < document["sentences"].end[0],
        "name": np.isin(kinds, NAMES),
        "person": kinds == "PERSON",
        "first_word_rarity": -4 - np.log10(general[places[starts]].clip(RAREST)),
        "idf": mean(rare),
        "centroid_cosine": mean(vectors @ centre),
        "unknown_words": mean((general == 0) * 1.0),
    }


def _top_terms(found: Sequence[Candidate], odds: Vector, top: int) -> list[KeyTerm]:
    chosen: list[KeyTerm] = []
    taken: set[int] = set()
    for place in np.argsort(-odds, kind="stable").tolist():
        candidate = found[place]
        rows = {row for span in candidate.spans for row in range(*span)}
        # What only ever stands inside terms already chosen adds nothing.
        if not rows <= taken or len(candidate.words) > 1:
            taken |= rows
            spelling = candidate.spellings.most_common(1)[0][0]
            chosen.append(KeyTerm(candidate.term, spelling, float(1 / (1 + np.exp(-odds[place])))))
            if len(chosen) == top:
                break
    return chosen


def _distant(document: Document, portraits: Portraits) -> list[Candidate]:
    """The corpus's terms whose words keep together at a distance."""
    if not len(portraits.pairs):
        return []
    layer, stream = document["terms"], portraits.stream([document])
    found: dict[int, Candidate] = {}
    for a, b, pair in sorted(zip(*(c.tolist() for c in pair_places(stream, portraits.pairs)))):
        name, words = portraits.text(portraits.first_pair + pair), portraits.pairs[pair].tolist()
        candidate = found.setdefault(pair, Candidate(name, "PAIR", words))
        candidate.spans.append((int(stream.rows[a]), int(stream.rows[a]) + 1))
        ends = (slice(layer.start[stream.rows[i]], layer.end[stream.stops[i] - 1]) for i in (a, b))
        candidate.spellings[GAP.join(document.text[span] for span in ends)] += 1
        candidate.alone += 1
    return list(found.values())
