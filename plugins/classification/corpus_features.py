"""The stage that stores what the classifier reads, so that a new label costs only learning."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from textmine.api import LABELLED, Artifact, Corpus, Document, builder
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints, Vector
from textmine.toolkit.streams import columns_of

from .examples import originals_in
from .features import basis_of, read
from .novelty import Words
from .style import STYLE_VIEWS, style_features
from .tables import Tables

FEATURES = "class-features"
# The tone of texts that the workspace does not hold.
ToneOf = Callable[[Sequence[Document]], Vector | None]


@builder(provides=FEATURES, requires=("morphology", "portraits", "space", "tone*", LABELLED))
def class_features(corpus: Corpus, *, seed: int = 0) -> Artifact | None:
    """Store what the classifier reads of each document, once the language has a label."""
    return features_of(corpus, seed) if any(corpus.labels) else None


def features_of(corpus: Corpus, seed: int, vocabulary: Ints | None = None) -> Artifact:
    """Empty where no document has a term. With a `vocabulary`, only those terms are read."""
    portraits, column, tone = corpus.portraits(), cache(corpus.column), corpus.tone()
    if not portraits.documents:
        return {}
    basis = basis_of(portraits, portraits.stored, seed, vocabulary)
    corpus.advance(0.5)
    unread = None if vocabulary is None else dict.fromkeys(STYLE_VIEWS, ())
    style, words = style_features(column, unread)
    tables = read(portraits, portraits.stored, basis, style, tone.documents if tone else None)
    corpus.advance(0.3)
    return {
        **basis,
        **tables.packed(),
        **Words.of(column, portraits.space.base).packed(),
        "style_words": words,
        "has_tone": bool(tone),
        "originals": originals_in(corpus),
    }


class Features:
    """A language's stored features. `originals` has the first row with each document's text."""

    def __init__(self, portraits: Portraits, artifact: Artifact) -> None:
        self.portraits, self.basis = portraits, artifact
        self.originals: Ints = artifact["originals"]

    @cached_property
    def tables(self) -> Tables:
        return Tables.unpacked(self.basis)

    @cached_property
    def words(self) -> Words:
        return Words.unpacked(self.basis)

    @cached_property
    def lemma_codes(self) -> dict[str, int]:
        return {lemma: code for code, lemma in enumerate(self.words.lemmas)}

    def read(self, documents: Sequence[Document], tone_of: ToneOf) -> tuple[Tables, Words]:
        """The same features of other texts."""
        column, portraits = cache(columns_of(documents)), self.portraits
        style = style_features(column, self.basis["style_words"])[0]
        tone = tone_of(documents) if self.basis["has_tone"] else None
        tables = read(portraits, portraits.read(documents), self.basis, style, tone)
        return tables, Words.of(column, portraits.space.base)
