"""English: spaCy's tokenizer, tagger and entity recogniser, and the vectors of its large model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from textmine.api import Document, Language, Layer, annotator, word_list
from textmine.models import CachedVectors
from textmine.text.batches import over_tokens, respaced, tag_sentences, tagged_runs

from .base import derive
from .groups import noun_groups
from .model import PIPELINE, VECTORS, dictionary, entity_network, tag_network, tokenizer
from .morphology import analysed, guesses
from .names import tidy_names

ENGLISH = Language(
    code="en",
    name="English",
    letters="a-z",
    base=CachedVectors("en-vectors-3", f"English base vectors, made from {VECTORS.name}", derive),
    lemmas=guesses,
    stop_words=word_list(Path(__file__).with_name("stop_words.txt")),
    models=(PIPELINE,),
)


@annotator(provides=("tokens", "sentences"), languages="en", prepare=PIPELINE.fetch)
def en_tokens(documents: Sequence[Document]) -> Iterator[dict[str, Layer]]:
    """Split English text into tokens and sentences."""
    return (tokenizer()(document.text) for document in documents)


@annotator(provides="morphology", requires=("tokens", "sentences"), languages="en")
def en_morphology(documents: Sequence[Document]) -> Iterator[Layer]:
    """Give each English token its part of speech and lemma."""
    for document, tags in zip(documents, tag_sentences(documents, tag_network(), _spaced)):
        tokens = document["tokens"]
        lemmas, parts = analysed(dictionary(), tokens["form"], tags)
        yield Layer(tokens.start, tokens.end, lemma=lemmas, pos=parts, tag=tags)


@annotator(provides="names", requires=("tokens", "sentences"), languages="en")
def en_names(documents: Sequence[Document]) -> Iterator[Layer]:
    """Find people, organisations and places with spaCy's recogniser."""
    for document, tags in zip(documents, tag_sentences(documents, entity_network())):
        yield over_tokens(document["tokens"], tidy_names(document, tagged_runs(tags)), "type")


@annotator(provides="entities", requires=("tokens", "names"), languages="en")
def en_entities(documents: Sequence[Document]) -> Iterator[Layer]:
    """Give each English name its normal form."""
    for document in documents:
        tokens, names = document["tokens"], document["names"]
        normals = [respaced(tokens, a, tokens["form"][a:b]) for a, b in names.covering(tokens)]
        yield Layer(names.start, names.end, type=names["type"], normal=normals)


@annotator(provides="groups", requires=("tokens", "sentences", "morphology"), languages="en")
def en_groups(documents: Sequence[Document]) -> Iterator[Layer]:
    """Find English noun groups, with their dictionary forms."""
    return map(noun_groups, documents)


def _spaced(tokens: Layer) -> list[str]:
    """The tagger also sees whether a space follows each token."""
    gaps = [*(tokens.start[1:] > tokens.end[:-1]).tolist(), False]
    return [form + " " if gap else form for form, gap in zip(tokens["form"], gaps)]
