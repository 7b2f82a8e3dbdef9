"""Documents as CoNLL-U."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from textmine.document import Document
from textmine.interop.morphology import xpos_and_features
from textmine.toolkit.terms import NAMES


def to_conllu(documents: Document | Iterable[Document]) -> str:
    """Forms, lemmas, parts of speech and features. The last column has offsets and names."""
    documents = [documents] if isinstance(documents, Document) else documents
    return "".join(f"{line}\n" for document in documents for line in _lines(document))


def _lines(document: Document) -> Iterator[str]:
    if not document.layers or not len(document["tokens"]):
        return
    tokens, words, entities = document["tokens"], list(document["morphology"]), document["entities"]
    names = {}
    for (first, stop), kind in zip(entities.covering(tokens), entities["type"]):
        if kind in NAMES:
            names.update(
                {place: f"{'I' if place > first else 'B'}-{kind}" for place in range(first, stop)}
            )
    # An id may hold no space, and a slash in one marks a parallel treebank.
    id = re.sub(r"[\s/%]", lambda found: quote(found[0], safe=""), document.id)
    yield f"# newdoc id = {id}"
    for number, (first, stop) in enumerate(document["sentences"].covering(tokens), 1):
        yield f"# sent_id = {id}-{number}"
        yield f"# text = {_flat(document.text[words[first].start : words[stop - 1].end])}"
        for place in range(first, stop):
            word = words[place]
            xpos, features = xpos_and_features(document.lang, word.pos, word.tag or "")
            notes = [f"NER={names[place]}"] if place in names else []
            if place + 1 < len(words) and words[place + 1].start == word.end:
                notes.append("SpaceAfter=No")
            notes.append(f"TokenRange={word.start}:{word.end}")
            form = document.text[word.start : word.end]
            cells = [str(place - first + 1), form, word.lemma, word.pos, xpos, features]
            yield "\t".join(_flat(cell) or "_" for cell in [*cells, "", "", "", "|".join(notes)])
        yield ""


def _flat(text: str) -> str:
    return " ".join(text.split())
