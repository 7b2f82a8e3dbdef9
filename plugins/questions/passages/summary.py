"""The `summary` command: the few sentences that cover a document, a selection or a term."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np

from textmine.api import (
    DocumentId,
    Effect,
    Name,
    Say,
    Selection,
    Snapshot,
    Top,
    UsageError,
    View,
    Workspace,
    WorkspaceError,
    command,
    is_title,
    notice,
    require,
)
from textmine.artifacts import Index, Mentions
from textmine.artifacts.crossed_mentions import mentions_in
from textmine.toolkit.arrays import Ints, Mask, Vector, ragged_indices
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import several

from .copies import count_copies
from .coverage import Spans, cover, evenly
from .priors import aboutness, opening, standing_alone
from .results import Passage, Passages, Unused, passages_at, tokens_in, unused
from .tables import Tables

if TYPE_CHECKING:
    from .quotations import Speech

# Of more sentences than this, an even sample is read.
_MOST_SENTENCES = 20_000
# The time grows as the square of the sentences picked.
_QUICK_TOP = 300
# A term is sought among the values of the fields that have up to so many.
_MOST_VALUES, _MOST_CONDITIONS = 300, 3
# In tokens: the length of a quotation that says something, and is still read at a glance.
_SHORTEST, _LONGEST = 14, 70


@dataclass(frozen=True)
class Quotation(Passage):
    """Speech with the clause that names its `speaker`. `words` is None for reported speech."""

    speaker: str = ""
    words: str | None = None


@dataclass(frozen=True)
class Summary(Passages):
    """The best of so many `sentences` in so many `documents`, and of so many `quoted` speeches."""

    subject: str
    sentences: int
    documents: int
    term: str | None = None
    quotations: list[Quotation] = field(default_factory=list)
    quoted: int = 0
    unused: list[Unused] = field(default_factory=list)
    # The conditions for the documents that have the term as a field's value, as their author.
    also: list[str] = field(default_factory=list)
    # Whose words alone were asked for. The passages are then the quotations.
    speaker: str | None = None

    def view(self) -> Iterator[View]:
        yield from self._speeches() if self.speaker else self._sentences()
        for condition in self.also:
            yield Say(f'--where "{condition}" sums up the documents that have that field', "quiet")

    def _speeches(self) -> Iterator[View]:
        about = f" about {self.term}" if self.term else ""
        about += f", {self.subject}" if self.subject else ""
        if self.quotations:
            found = f"{len(self.quotations)} of {several(self.quoted, 'quotation')}"
            yield Say(f"what {self.speaker} said{about}: {found}", "title")
            yield from (each.excerpt(n, each.speaker) for n, each in enumerate(self.quotations, 1))
            return
        yield Say(f"no document quotes {self.speaker}{about}")
        yield from (word.view() for word in self.unused)
        if not (self.unused or self.also):
            both = " … ".join(filter(None, (self.speaker, self.term)))
            yield Say(f'summary --term "{both}" has what is said of them', "quiet")

    def _sentences(self) -> Iterator[View]:
        if not self.sentences and self.term:
            within = f" with {self.subject}" if self.subject else ""
            yield Say(f'no document{within} mentions "{self.term}"')
            yield from (
                word.view()
                for word in self.unused
                if word.nearest or word.elsewhere or word.foreign
            )
            return
        about = ", ".join(filter(None, (self.term, self.subject))) or "all documents"
        scope = several(self.sentences, "sentence")
        scope += f" in {self.documents:,} documents" * (self.documents > 1)
        yield Say(f"{about}: {len(self.passages)} of {scope}", "title")
        if self.documents == 1 and self.passages:
            # One document is named once, and read in its own order.
            yield Say(replace(self.passages[0], start=1, copies=1).source, "quiet")
            in_order = enumerate(sorted(self.passages, key=lambda passage: passage.start), 1)
            yield from (each.excerpt(number, sourced=False) for number, each in in_order)
        else:
            yield from (passage.excerpt(n) for n, passage in enumerate(self.passages, 1))
        if self.quotations:
            found = f"{len(self.quotations)} of {several(self.quoted, 'quotation')}"
            yield Say(f"\nwhat {self.term} said: {found}", "title")
            for number, quotation in enumerate(self.quotations, len(self.passages) + 1):
                yield quotation.excerpt(number, quotation.speaker)


@command(section="Reading", says=Path(__file__).parent, reads="workspace")
def summary(
    workspace: Workspace,
    selection: Selection,
    id: Annotated[DocumentId | None, "A document's id. Without it, all that are selected."] = None,
    *,
    term: Annotated[str | None, "Sum up what is said of this word, name or phrase."] = None,
    speaker: Annotated[Name | None, "Only what this person or organisation said."] = None,
    top: Top = 5,
) -> Summary:
    """Pick the sentences that best cover a document, a selection, or what is said of a term.

    For a person or an organisation, it also gives what they said. With --speaker it gives nothing
    else, and --term keeps it to what they said of that.
    """
    from .quotations import can_speak, speeches  # A search need not compile their patterns.

    if top > _QUICK_TOP:
        require(Effect.TAKES_LONG, f"a summary of {top:,} sentences")
    built, masks = workspace.built, {code: selection.mask(code) for code in selection.languages}
    subject = selection.title
    if id is not None:
        lang, row = _located(built, selection, id)
        masks = {lang: np.arange(len(selection.mask(lang))) == row}
        subject = id
    if speaker is not None:
        return _spoken(built, selection, masks, subject, speaker, term, top)
    mentions = {c: built.index(c).find(term, masks[c]) for c in masks if term is not None}
    scopes = {c: _sentences(built, c, masks[c], mentions.get(c)) for c in masks}
    total, passages, quotations, quoted = sum(map(len, scopes.values())), [], [], 0
    places = []
    for lang, sentences in scopes.items():
        if not len(sentences):
            continue
        index, found = built.index(lang), mentions.get(lang)
        spoken = list(speeches(built, lang, found)) if found and can_speak(index, found) else []
        said = _quotations(built, selection, lang, spoken, top)
        own = _covering(built, selection, lang, sentences, found, spoken, top)
        # The languages take turns, in proportion to their sentences.
        places += [(rank + 0.5) / len(sentences) for rank in range(len(own))]
        passages += own
        quotations += said
        quoted += len(spoken)
    passages = [passages[place] for place in np.argsort(places, kind="stable")[:top]]
    quotations = sorted(quotations, key=lambda each: -each.score)[:top]
    if term is None:
        documents = sum(int(np.count_nonzero(mask)) for mask in masks.values())
        return Summary(passages, subject, total, documents)
    documents = sum(len(np.unique(each.documents)) for each in mentions.values())
    lacking = [] if total else [unused(built, term)]
    also = [*_conditions_naming(selection, term)][:_MOST_CONDITIONS]
    term = max(mentions.values(), key=len).term if total else term
    return Summary(passages, subject, total, documents, term, quotations, quoted, lacking, also)


def _spoken(
    built: Snapshot,
    selection: Selection,
    masks: dict[str, Mask],
    subject: str,
    speaker: str,
    term: str | None,
    top: int,
) -> Summary:
    from .quotations import speeches

    found, quoted, documents, names, topics = list[Quotation](), 0, 0, [], []
    for lang, mask in masks.items():
        topic = None if term is None else mentions_in(built, lang, term, mask)
        if topic is not None:
            topics.append(topic)
            mask = np.bincount(topic.documents, minlength=len(mask)) > 0
        names.append(named := mentions_in(built, lang, speaker, mask, as_name=True))
        spoken = [*speeches(built, lang, named)] if len(named) else []
        spoken = spoken if topic is None else _holding(built.index(lang), spoken, topic)
        found += _quotations(built, selection, lang, spoken, top)
        quoted, documents = quoted + len(spoken), documents + len({s.row for s in spoken})
        for note in filter(None, (named.note, topic.note if topic else "")) if spoken else ():
            notice(note)
    found = sorted(found, key=lambda each: -each.score)[:top]
    asked = () if found else filter(None, (speaker, term))
    lacking = [word for word in map(partial(unused, built), asked) if not word.elsewhere]
    also = [] if found else [*_conditions_naming(selection, speaker)][:_MOST_CONDITIONS]
    speaker = max(names, key=len).term if found else speaker
    term = max(topics, key=len).term if found and topics else term
    return Summary(
        [*found], subject, quoted, documents, term, found, quoted, lacking, also, speaker
    )


def _holding(index: Index, spoken: list["Speech"], topic: Mentions) -> list["Speech"]:
    """The speeches that have the topic in what was said, and not in the speaker's title."""
    starts, found = index.offsets(topic.starts, topic.stops)[0], []
    for speech in spoken:
        own = starts[slice(*topic.documents.searchsorted([speech.row, speech.row + 1]))]
        (first, last), (opens, closes) = speech.span, speech.clause
        if ((own >= first) & (own < last) & ((own < opens) | (own >= closes))).any():
            found.append(speech)
    return found


def _conditions_naming(selection: Selection, term: str) -> Iterator[str]:
    fields, words = selection.fields, set(fold(term).split())
    for each in (fields[name] for name in fields.given if not is_title(name)):
        if each.kind == "text" and len(each.values) <= _MOST_VALUES:
            named = (value for value in each.values if words <= set(fold(value).split()))
            found = (f"{each.name}={value}" for value in named if value[:1].isupper())
            yield from (condition for condition in found if f"{each.name}=" not in selection.title)


def _located(built: Snapshot, selection: Selection, id: str) -> tuple[str, int]:
    if id not in built.ids and id.strip("*…. ") and len(id) < 100 and unused(built, id).elsewhere:
        raise WorkspaceError(
            f'no document has the id "{id}"',
            f'for what is said of it, write --term "{id}"',
            private=False,
        )
    lang, row = built.locate(id)
    if not selection.mask(lang)[row]:
        raise UsageError(
            f"{id} is not among the documents with {selection.title or f'lang={selection.lang}'}",
            "give an id or a selection, not both",
        )
    return lang, row


def _sentences(built: Snapshot, lang: str, mask: Mask, mentions: Mentions | None) -> Ints:
    index = built.index(lang)
    if mentions is not None:
        return np.unique(index.sentences_at(mentions.starts))
    bounds = index.sentence_bounds.searchsorted(index.document_bounds)
    return ragged_indices(bounds, np.flatnonzero(mask))


def _covering(
    built: Snapshot,
    selection: Selection,
    lang: str,
    sentences: Ints,
    mentions: Mentions | None,
    spoken: list["Speech"],
    top: int,
) -> list[Passage]:
    index = built.index(lang)
    bounds, every = index.sentence_bounds, sentences
    # What a person said is listed apart.
    others = sentences[~np.isin(sentences, [speech.sentence for speech in spoken])]
    sentences = evenly(others if len(others) else sentences, max(_MOST_SENTENCES, top))
    priors = standing_alone(built, lang, sentences) * opening(built, lang, sentences)
    if mentions:
        priors *= aboutness(built, lang, sentences, mentions)
    spans = Spans(bounds[sentences], bounds[sentences + 1])
    given = evenly(mentions.starts, _MOST_SENTENCES) if mentions else None
    places, scores = cover(built, lang, spans, priors, top, given)
    chosen, scores = (sentences[places], scores) if places else (sentences[:1], [0.0])
    matched = tokens_in(index, chosen, mentions) if mentions else None
    scope = np.zeros(len(index), bool)
    scope[index.documents_at(bounds[every])] = True
    copies = count_copies(Tables.of(built, lang), chosen, scope)
    return passages_at(built, selection, lang, chosen, scores, matched, copies=copies)


def _quotations(
    built: Snapshot, selection: Selection, lang: str, spoken: list["Speech"], top: int
) -> list[Quotation]:
    """Those that best cover all that the person said."""
    if not spoken:
        return []
    index, runs = built.index(lang), []
    for speech in spoken:
        first, stop = index.document_bounds[speech.row : speech.row + 2].tolist()
        at = int(index.sentence_bounds[speech.sentence])
        near = np.arange(max(at - 600, first), min(at + 600, stop))
        offsets, _ = index.offsets(near, near + 1)
        runs.append(near[0] + offsets.searchsorted([*speech.span, speech.name[1]]))
    starts, stops, names = np.array(runs).T
    lengths = stops - starts
    priors: Vector = np.minimum(lengths / _SHORTEST, 1) * np.minimum(_LONGEST / lengths, 1) ** 1.5
    places, scores = cover(built, lang, Spans(starts, stops), priors, top, names - 1)
    chosen = [spoken[place] for place in places]
    sources = passages_at(built, selection, lang, [each.sentence for each in chosen], scores)
    texts = built.corpus(lang, [each.row for each in chosen]).texts()
    found = []
    for speech, source, text in zip(chosen, sources, texts):
        (start, end), name = speech.span, speech.name
        whole = replace(source, start=start, end=end, text=text[start:end], marks=[name])
        words = " ".join(text[slice(*piece)] for piece in speech.said) or None
        speaker = " ".join(text[slice(*speech.meant)].split())
        found.append(Quotation(**vars(whole), speaker=speaker, words=words))
    return found
