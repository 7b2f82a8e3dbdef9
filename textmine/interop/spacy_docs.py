"""Documents as spaCy's `Doc`s, and spaCy's components as stages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from textmine.api import ENTITY_LAYERS, Document, Layer, Span, Stage, annotator
from textmine.interop.morphology import xpos_and_features
from textmine.toolkit.terms import NAMES


@cache
def _blank(lang: str) -> Any:
    import spacy

    try:
        return spacy.blank(lang)
    except ImportError:
        return spacy.blank("xx")


def to_spacy(document: Document, vocab: Any = None) -> Any:
    """A `Doc` with the same text and offsets, and with lemmas, tags, morphology and sentences.

    People, organisations and places are its `ents`. All entities are in `spans["entities"]`.
    """
    from spacy.tokens import Doc

    text, layers = document.text, document.layers
    openings = set(layers["sentences"].start.tolist()) if "sentences" in layers else set()
    rows: list[list[Any]] = []
    done = 0
    for word in [*layers.get("morphology", layers.get("tokens", ())), None]:
        gap = text[done : word.start if word else None]
        if rows and gap.startswith(" "):
            rows[-1][1], gap = True, gap[1:]
        if gap:
            rows.append([gap, False, gap, "SPACE" if gap.isspace() else "X", "", "", False])
        if word:
            lemma, pos, tag = (vars(word).get(name) or "" for name in ("lemma", "pos", "tag"))
            fields = lemma, pos, tag, xpos_and_features(document.lang, pos, tag)[1]
            rows.append([text[word.start : word.end], False, *fields, word.start in openings])
            done = word.end
    columns = map(list, zip(*rows))
    named: dict[str, Any] = dict(
        zip(("words", "spaces", "lemmas", "pos", "tags", "morphs", "sent_starts"), columns)
    )
    doc = Doc(vocab or _blank(document.lang).vocab, **named)
    spans = [
        doc.char_span(entity.start, entity.end, entity.type, entity.normal, alignment_mode="expand")
        for entity in layers.get("entities", ())
    ]
    doc.spans["entities"] = found = [span for span in spans if span]
    doc.ents = tuple(span for span in found if span.label_ in NAMES)
    return doc


def spacy_stage(
    *,
    provides: str | None = None,
    spans: Callable[[Any], Iterable[Any]] = lambda doc: doc.ents,
    languages: str | Sequence[str] | None = None,
    optional: bool = False,
) -> Callable[[Callable[[Any], Any]], Stage]:
    """Declare `make(nlp)`, which adds components to a blank pipeline or returns a pipeline.

    The components see textmine's tokens, lemmas and tags. `spans` picks what they found, as spaCy's
    spans or as `Span`s. Those become entities, unless `provides` names a layer of their own.
    """

    def declare(make: Callable[[Any], Any]) -> Stage:
        @cache
        def pipeline(lang: str) -> Any:
            import spacy

            nlp = spacy.blank(_blank(lang).lang)
            made = make(nlp)
            return made if isinstance(made, spacy.language.Language) else nlp

        def run(documents: Sequence[Document]) -> Iterator[Layer]:
            nlp, read = pipeline(documents[0].lang), ("sentences", "morphology")
            bare = (
                Document("", d.text, d.lang, {name: d[name] for name in read}) for d in documents
            )
            for doc in nlp.pipe(to_spacy(document, nlp.vocab) for document in bare):
                yield Layer.of(
                    span if isinstance(span, Span) else _span(span) for span in spans(doc)
                )

        name = make.__name__.replace("_", "-")
        run.__doc__ = make.__doc__
        return annotator(
            name=name,
            provides=provides or ENTITY_LAYERS + name,
            requires=("sentences", "morphology"),
            languages=languages,
            optional=optional,
        )(run)

    return declare


def _span(span: Any) -> Span:
    normal = span.id_ or " ".join(span.text.split())
    return Span(span.start_char, span.end_char, type=span.label_, normal=normal, value=None)
