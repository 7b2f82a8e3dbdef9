"""A document's entities: names, values and positions together, each with the name it goes by."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

from textmine.api import ENTITY_LAYERS, Document, Language, Layer, Span, annotator
from textmine.toolkit.rules import without_clashes
from textmine.toolkit.terms import NAMES

from .bounds import add_titles, by_majority
from .descriptions import definitions, positions
from .gazetteer import Gazetteer
from .grammar import grammar
from .merging import name_people
from .spellings import merged

_NONE: Mapping[str, list[str]] = MappingProxyType({})
# These hold no names.
_OPAQUE = ("DATE", "MONEY", "MEASURE", "PHONE", "EMAIL", "URL", "BANK", "PASSPORT")


@annotator(
    provides="entities",
    requires=("tokens", "sentences", "morphology", "mentions", "values", f"{ENTITY_LAYERS}*"),
)
def entities(
    documents: Sequence[Document],
    language: Language,
    *,
    aliases: Mapping[str, list[str]] = _NONE,
    gazetteer: Mapping[str, list[str]] = _NONE,
) -> Iterator[Layer]:
    """Gather names, values, positions and definitions, and merge each entity's mentions."""
    known = Gazetteer(gazetteer, aliases, language)
    rules = grammar(language.code, language.script)
    for document in documents:
        values = list(document["values"])
        mentions = [*_outside(document["mentions"], values)]
        names = known.applied(document, by_majority(document, mentions, rules))
        added = list(_from_plugins(document))
        if own := [span for span in added if span.type in NAMES]:
            runs = without_clashes((span.start, span.end, span) for span in (*own, *names))
            names = [span for _, _, span in runs]
        add_titles(document, names, rules)
        _name(document, names, language, known)
        others = [
            *(span for span in added if span.type not in NAMES),
            *values,
            *positions(document, names, rules),
            *definitions(document, names),
        ]
        rows = sorted([*names, *others], key=lambda span: (span.start, -span.end))
        starts, sentences = [span.start for span in rows], document["sentences"]
        openings, closings = sentences.start.tolist(), sentences.end.tolist()
        held = (bisect_right(openings, start) - 1 for start in starts)
        yield Layer(
            starts,
            [span.end for span in rows],
            type=[span.type for span in rows],
            normal=[span.normal for span in rows],
            value=[span.value for span in rows],
            name=[vars(s).get("name") or language.script(s.normal) for s in rows],
            gender=[s.gender if s.type == "PERSON" else None for s in rows],
            title=[s.title if s.type == "PERSON" else None for s in rows],
            sentence=[[openings[at], closings[at]] for at in held],
        )


def _from_plugins(document: Document) -> Iterator[Span]:
    for name in sorted([name for name in document.layers if name.startswith(ENTITY_LAYERS)]):
        for span in document[name]:
            given = {field: value for field, value in vars(span).items() if value is not None}
            text = " ".join(document.text[span.start : span.end].split())
            kind = name.removeprefix(ENTITY_LAYERS).upper()
            yield Span(**{"type": kind, "normal": text, "value": None, "gender": None, **given})


def _outside(mentions: Layer, values: Sequence[Span]) -> Iterator[Span]:
    """The names that are no part of a value."""
    at = 0
    for name in mentions:
        while at < len(values) and values[at].end <= name.start:
            at += 1
        value = values[at] if at < len(values) else None
        if value and value.start < name.end:
            inside = value.start <= name.start and name.end <= value.end
            if value.type in _OPAQUE and (inside or value.type in ("EMAIL", "URL", "PHONE")):
                continue
            # "Lenin" in "5 Lenin Street" is nobody, though the town is a place.
            if value.type == "ADDRESS" and inside and name.type != "PLACE":
                continue
        yield name


def _name(document: Document, names: Sequence[Span], language: Language, known: Gazetteer) -> None:
    """Give each mention the `name` of its entity."""
    if people := [span for span in names if span.type == "PERSON"]:
        name_people(document, people, language)
    written = [(span.type, language.script(span.normal)) for span in names]
    things = [name for name in written if name[0] in NAMES[1:]]
    leads = merged(Counter(things), one_text=True) if len(things) > 1 else {}
    for span, name in zip(names, written):
        lead = span.name if span.type == "PERSON" else leads.get(name, name)[1]
        span.name = known.alias(lead) or (lead != name[1] and known.alias(name[1])) or lead
