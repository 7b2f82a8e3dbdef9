"""A document's entities: names, values and positions together, each with the name it goes by."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

import numpy as np

from textmine.api import ENTITY_LAYERS, Document, Language, Layer, Span, annotator
from textmine.toolkit.joined import Joined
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
) -> Sequence[Layer]:
    """Gather names, values, positions and definitions, and merge each entity's mentions."""
    joined, known = Joined.of(documents), Gazetteer(gazetteer, aliases, language)
    rules = grammar(language.code, language.script)
    sources = [
        name for name in joined.layers if name == "mentions" or name.startswith(ENTITY_LAYERS)
    ]
    held = sum(np.diff(joined.layers[name].bounds) for name in sources)
    names: list[Span] = []
    others: list[Span] = []
    for place in np.flatnonzero(held + bool(gazetteer or aliases)).tolist():
        document, offset = joined[place], int(joined.offsets[place])
        mentions = [*_outside(document["mentions"], document["values"])]
        found = known.applied(document, by_majority(document, mentions, rules))
        added = list(_from_plugins(document)) if len(sources) > 1 else []
        if own := [span for span in added if span.type in NAMES]:
            runs = without_clashes((span.start, span.end, span) for span in (*own, *found))
            found = [span for _, _, span in runs]
        add_titles(document, found, rules)
        _name(document, found, language, known)
        added = [span for span in added if span.type not in NAMES]
        for span in (*found, *added):
            span.start, span.end = span.start + offset, span.end + offset
        names += found
        others += added
    others += [
        *joined.whole["values"],
        *positions(joined, names, rules),
        *definitions(joined, names),
    ]
    return joined.split(_layer(joined, [*names, *others], language))


def _layer(joined: Joined, spans: Sequence[Span], language: Language) -> Layer:
    """The entities of the whole, each with its sentence's offsets in its own document."""
    rows, sentences = sorted(spans, key=lambda s: (s.start, -s.end)), joined.layers["sentences"]
    starts = [span.start for span in rows]
    held = sentences.whole.start.searchsorted(starts, "right") - 1
    around = np.c_[sentences.whole.start, sentences.whole.end] - sentences.shifts[:, None]
    return Layer(
        starts,
        [span.end for span in rows],
        type=[span.type for span in rows],
        normal=[span.normal for span in rows],
        value=[span.value for span in rows],
        name=[getattr(s, "name", None) or language.script(s.normal) for s in rows],
        gender=[s.gender if s.type == "PERSON" else None for s in rows],
        title=[s.title if s.type == "PERSON" else None for s in rows],
        sentence=around[held].tolist(),
    )


def _from_plugins(document: Document) -> Iterator[Span]:
    for name in sorted([name for name in document.layers if name.startswith(ENTITY_LAYERS)]):
        for span in document[name]:
            given = {field: value for field, value in vars(span).items() if value is not None}
            text = " ".join(document.text[span.start : span.end].split())
            kind = name.removeprefix(ENTITY_LAYERS).upper()
            yield Span(**{"type": kind, "normal": text, "value": None, "gender": None, **given})


def _outside(mentions: Layer, values: Layer) -> Iterator[Span]:
    """The names that are no part of a value."""
    at, starts, ends = 0, values.start.tolist(), values.end.tolist()
    for name in mentions:
        while at < len(ends) and ends[at] <= name.start:
            at += 1
        if at < len(ends) and starts[at] < name.end:
            kind, inside = values["type"][at], starts[at] <= name.start and name.end <= ends[at]
            if kind in _OPAQUE and (inside or kind in ("EMAIL", "URL", "PHONE")):
                continue
            # "Lenin" in "5 Lenin Street" is nobody, though the town is a place.
            if kind == "ADDRESS" and inside and name.type != "PLACE":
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
