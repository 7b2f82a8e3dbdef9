"""What a person is quoted as saying: direct speech in quotation marks or dashes, and reported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index, Mentions
from textmine.toolkit.arrays import Ints, Mask

from .coverage import evenly
from .speakers import REPORTING, SPEAKING, Clause, Sentence, Tokens
from .wording import words_for

# A name is a person's if this share of its mentions is tagged so. So many of them are read.
_PERSONAL, _MOST_MENTIONS = 0.2, 2000
# Speech is sought within so many characters of its speaker.
_REACH = 1500
_DASH = r"(?:[—–―─]|--?(?=\s)|--)"
_SPACE = r"[^\S\n]*\n?[^\S\n]*"
_OPENERS = {"»": "«", "”": "[“„]", "“": "„", "’": "‘", '"': '"', "'": "['`]"}
_CLOSERS = {"«": "»", "“": "”", "„": "[“”]", "‘": "’", '"': '"', "'": "'"}
# How speech ends before its speaker is named, in quotation marks and without.
_CLOSED = re.compile(
    rf"""(?:(?P<mark>[,!?…;]|\.\.|-)(?P<a>["”“»’'])(?:\s?,)?{_SPACE}{_DASH}?"""
    rf"""|(?P<b>["”“»’'])(?:\s?,{_SPACE}{_DASH}?|\s*{_DASH})){_SPACE}\Z"""
)
_DASHED = re.compile(rf"(?:[,!?…]|\.\.)\s*{_DASH}\s*\Z")
# What opens a speech, and a turn in a dialogue.
_TURN = re.compile(rf"(?:\A|\n|[.!?…:])\s*{_DASH}\s*(?=[^\sa-zа-яё])")
_STARTS = re.compile(r"""(?:\A|[\n.!?…:;,—–]|--|[.!?]["”’'])\s*\Z""")
# The rest of the speaker's clause, and how speech goes on after it.
_TAIL = (
    r"""(?P<tail>(?:[^"“«‘'\n.!?:—–]|(?<=\w)'(?=\w)|(?<=M[rs])\.|(?<=Mrs)\.|\n(?=\w)){0,160}?)"""
)
_THEN_QUOTED = re.compile(
    rf"""{_TAIL}(?P<mark>[,:.;]){_SPACE}{_DASH}?\s?(?P<quote>["“„«‘'])(?=\S)"""
)
_THEN_DASHED = re.compile(rf"{_TAIL}(?:(?P<mark>[,.;])[^\S\n]*|:\s*){_DASH}\s*")
# A turn ends with its paragraph, or where the narrator breaks in.
_TURN_END = re.compile(rf"""(?<=[.!?…:»"])\s*\n|\n\s|(?<=[,!?…])\s*{_DASH}\s*(?=[а-яёa-z])|\Z""")
# A quotation that has a speaker's clause of its own, and a headline that runs into its text.
_TAGGED = re.compile(rf"""(?<=,["”’'])|,\s*{_DASH}""")
_HEADLINE = re.compile(r"\n[A-ZА-ЯЁ]")
_WORD = re.compile(r"\w+")

Span = tuple[int, int]


@dataclass(frozen=True)
class Speech:
    """A stretch of the document in a `row`, with the speaker's `name` and the words `said` in it.

    All are offsets. Reported speech has no `said`. `sentence` is the one with the name.
    """

    row: int
    sentence: int
    span: Span
    name: Span
    said: list[Span]
    # The name itself, or the earlier one that "he", "she" or "the company" stands for.
    meant: Span
    # The words that say who speaks.
    clause: Span


def can_speak(index: Index, mentions: Mentions) -> bool:
    """Whether they are of somebody who can speak, as an organisation too can."""
    if not len(mentions) or not len(index.term_starts):
        return False
    return bool(np.mean(_whole_names(index, mentions)[2]) >= _PERSONAL)


def _whole_names(index: Index, mentions: Mentions) -> tuple[Ints, Ints, Mask]:
    """The starts and stops of the terms that hold the mentions, and which can speak."""
    uses = (index.term_starts.searchsorted(mentions.stops - 1, "right") - 1).clip(0)
    starts, stops = index.term_starts[uses], index.term_starts[uses] + index.term_lengths[uses]
    speaking = np.array([kind in ("PERSON", "ORG") for kind in index.kinds], bool)
    personal = (stops >= mentions.stops) & speaking[index.term_kinds[uses]]
    starts = np.where(personal, np.minimum(starts, mentions.starts), mentions.starts)
    return starts, np.where(personal, stops, mentions.stops), personal


def _references(built: Snapshot, lang: str, starts: Ints, stops: Ints) -> dict[int, Span]:
    """The tokens such as "he" that stand for one of these names, each with that name's offsets."""
    index, network = built.index(lang), built.network(lang)
    if not network:
        return {}
    references, names = network.references()
    ours = index.documents_at(starts).astype(np.int64) << 32 | index.offsets(starts, stops)[1]
    meant = np.flatnonzero(np.isin(names[:, 0].astype(np.int64) << 32 | names[:, 2], ours))
    rows, found = evenly(meant, _MOST_MENTIONS), dict[int, Span]()
    for document in np.unique(references[rows, 0]).tolist():
        tokens = np.arange(*index.document_bounds[document : document + 2])
        own = rows[references[rows, 0] == document]
        places = tokens[index.offsets(tokens, tokens + 1)[0].searchsorted(references[own, 1])]
        found.update(zip(places.tolist(), map(tuple, names[own, 1:].tolist())))
    return found


def speeches(built: Snapshot, lang: str, mentions: Mentions) -> Iterator[Speech]:
    """The speech of those mentions that are a speaker's, in the documents' order."""
    index, words, found = built.index(lang), words_for(lang), {}
    starts, stops, _ = _whole_names(index, mentions)
    referred = _references(built, lang, starts, stops)
    added = np.array([*referred], starts.dtype)
    order = np.argsort(np.r_[starts, added], kind="stable")
    starts, stops = np.r_[starts, added][order], np.r_[stops, added + 1][order]
    tokens, places = Tokens(index), evenly(np.arange(len(starts)), _MOST_MENTIONS)
    numbers, documents = index.sentences_at(starts[places]), index.documents_at(starts)
    for place, number in zip(places.tolist(), numbers.tolist()) if words else ():
        first, stop = index.sentence_bounds[number : number + 2].tolist()
        sentence = Sentence([tokens[type] for type in index.types[first:stop].tolist()], words)
        start, end = int(starts[place]) - first, int(stops[place]) - first
        if start >= 0 and end <= stop - first and (clause := sentence.clause(start, end)):
            found[number, clause.name] = int(documents[place]), number, sentence, clause
    rows = sorted({row for row, *_ in found.values()})
    texts = dict(zip(rows, built.corpus(lang, rows).texts()))
    for row, number, sentence, clause in found.values():
        first, stop = index.sentence_bounds[number : number + 2].tolist()
        earlier = max(index.sentence_bounds[max(number - 1, 0)], index.document_bounds[row])
        runs = [(clause.first, clause.stop), clause.name, (0, stop - first), (earlier - first, 1)]
        offsets = index.offsets(*(np.array(runs) + first).T)
        tag, name, whole, previous = zip(*(part.tolist() for part in offsets))
        meant = referred.get(first + clause.name[1] - 1, name)
        if said := _direct(texts[row], tag, sentence, clause):
            span = min(said[0][0], tag[0]), max(said[-1][1], tag[1])
            # The speaker's clause is quoted to its end.
            span = span[0], whole[1] if span[1] == tag[1] and _ends(sentence, clause) else span[1]
            yield Speech(row, number, span, name, said, meant, tag)
        elif _HEADLINE.search(texts[row], *tag):
            continue
        elif _refers_back(sentence, clause):
            yield Speech(row, number, (previous[0], whole[1]), name, [], meant, tag)
        elif _reports(sentence, clause):
            yield Speech(row, number, whole, name, [], meant, tag)


def _direct(text: str, tag: Span, sentence: Sentence, clause: Clause) -> list[Span]:
    """The speaker's own words, before their clause and after it."""
    if not clause.verb:
        return []
    before = _before(text, tag[0], sentence, clause) if clause.detached else None
    if not before and not sentence.is_verb_of(clause.verb, *SPEAKING):
        return []
    window = text[tag[1] : tag[1] + _REACH]
    after = _after(window, text[slice(*before)] if before else "", sentence, clause)
    return [*filter(None, [before, after and (tag[1] + after[0], tag[1] + after[1])])]


def _before(text: str, stop: int, sentence: Sentence, clause: Clause) -> Span | None:
    start = max(stop - _REACH, 0)
    start = max(start, text.rfind("\n\n", start, stop) + 1)
    window, last = text[start:stop], max(stop - start - 12, 0)
    if closed := _CLOSED.search(window, last):
        # After "Go!" a new sentence may start, of someone else's.
        ambiguous = closed["mark"] not in (None, ",") and clause.order == "name first"
        if ambiguous and ("\n" in closed.group() or not _ends(sentence, clause)):
            return None
        end = closed.end(group := "a" if closed["a"] else "b")
        opened = _opening(window[: end - 1], closed[group])
        if opened is not None and _STARTS.search(window, max(opened - 8, 0), opened):
            return start + opened, start + end
    elif dashed := _DASHED.search(window, last):
        turns = [turn.end() for turn in _TURN.finditer(window, 0, dashed.start())][-1:]
        line = window.rfind("\n") + 1
        quotes = (_opening(window[line:], closer) for closer in '»"')
        turns += [line + place for place in quotes if place is not None]
        if turns:
            end = dashed.start() + len(dashed.group().split()[0].rstrip("—–-"))
            return start + max(turns), start + end
    return None


def _opening(text: str, closer: str) -> int | None:
    """Where the quotation opens that is still open at the end of the text."""
    marks = rf"(?P<opens>(?<![\w.,!?]){_OPENERS[closer]}(?=[^\s.,;:])(?!-))|{closer}(?!\w)"
    depth = 0
    for mark in reversed([*re.finditer(marks, text)]):
        # An apostrophe after a word is seldom a quotation's end.
        apostrophe = closer in "'’" and text[mark.start() - 1 : mark.start()].isalpha()
        depth += -1 if mark["opens"] else not apostrophe
        if depth < 0:
            return mark.start()
    return None


def _closing(text: str, start: int, opener: str) -> int | None:
    """Where the quotation ends that is open at `start`, if it does in its paragraph."""
    marks = rf"(?P<opens>(?<=[\s(]){opener}(?=\w))|{_CLOSERS[opener]}(?!\w)|(?<=[.!?])\n|\n\n"
    depth = 0
    for mark in re.compile(marks).finditer(text, start):
        if "\n" in mark.group():
            return mark.start()
        apostrophe = opener in "'‘" and text[mark.start() - 1].isalpha()
        depth += 1 if mark["opens"] else -(not apostrophe)
        if depth < 0:
            return mark.end()
    return None


def _after(window: str, before: str, sentence: Sentence, clause: Clause) -> Span | None:
    """Speech that opens after the clause, or goes on from what was said `before` it."""
    quoted, dashed = _THEN_QUOTED.match(window), _THEN_DASHED.match(window)
    found = min(filter(None, (quoted, dashed)), key=lambda m: m.end("tail"), default=None)
    if not found or _has_subject(sentence, clause, len(_WORD.findall(found["tail"]))):
        return None
    if before:
        fits = "\n" not in window[found.end("tail") : found.end()]
    else:
        fits = found["mark"] in (":", None) or (found is quoted and found["mark"] == ",")
        # In «X заявил, "Газпром" готов» the marks are a name's.
        fits &= found["mark"] != "," or clause.order == "name first"
    if not fits:
        return None
    if found is quoted:
        end = _closing(window, found.end(), found["quote"])
        if not end or (found["mark"] == "." and _TAGGED.match(window, end)):
            return None
        return found.start("quote"), end
    if before[:1] in _CLOSERS and not re.search(f"{_CLOSERS[before[0]]}$", before):
        end = _closing(window, found.end(), before[0])
        return (found.end(), end) if end else None
    ended = _TURN_END.search(window, found.end())
    assert ended
    stops = [stop.end() for stop in re.finditer(r"[.!?…]", window)]
    end = ended.start() if ended.start() < _REACH else stops[-1] if stops else 0
    return (found.end(), end) if end > found.end() else None


def _has_subject(sentence: Sentence, clause: Clause, words: int) -> bool:
    """Whether someone else acts within so many words after the clause."""
    tail = [token for token in sentence.tokens[clause.stop :] if token.is_word][:words]
    return any(
        a.part in ("PRON", "PROPN", "NOUN") and b.is_finite and sentence.is_verb_of(b, *SPEAKING)
        for a, b in pairwise(tail)
    )


def _ends(sentence: Sentence, clause: Clause) -> bool:
    """Whether the sentence has no verb and no quotation after the clause."""
    rest = sentence.tokens[clause.stop :]
    return not any(t.is_finite or t.part == "AUX" or t.word[:1] in "\"“«‘'" for t in rest)


def _refers_back(sentence: Sentence, clause: Clause) -> bool:
    """Whether the sentence before is what was said: "Об этом заявил X"."""
    reporting = sentence.is_verb_of(clause.verb, *REPORTING)
    return (
        reporting
        and sentence.has("referring", [0])
        and not sentence.has("as", range(clause.first - 1, clause.first + 1))
    )


def _reports(sentence: Sentence, clause: Clause) -> bool:
    """Whether the sentence has what was said, as reported speech."""
    tokens, verb = sentence.tokens, clause.verb
    before = sum(token.is_word for token in tokens[: clause.first])
    after = [token for token in tokens[clause.stop :] if token.is_word]
    verbs = any(token.part in ("VERB", "AUX") for token in after)
    if not verb:
        return len(after) > 3 and verbs if clause.order == "headline" else before + len(after) > 3
    if not sentence.is_verb_of(verb, *REPORTING):
        return False
    following = sentence.at(clause.stop)
    if clause.order == "name first":
        place = clause.stop + (following.word == ",")
        linked = sentence.has("linking", [place]) or (following.word == ":" and verbs)
        linked |= following.part == "PRON" and sentence.at(clause.stop + 1).part in ("VERB", "AUX")
        comma = next((i for i in range(clause.stop, len(tokens)) if tokens[i].word == ","), 0)
        linked |= sentence.has("linking", [comma + 1]) and 0 < comma < clause.stop + 9
        if len(after) > 2 and (linked or (verbs and sentence.is_verb_of(verb, "saying"))):
            return True
    linked = sentence.has("linking", [clause.stop + 1]) or sentence.has("as", [clause.first - 1])
    if linked and len(after) > 2 and following.word == ",":
        return True
    # "Prices will fall, X said."
    trailing = clause.detached and sentence.at(clause.first - 1).word == "," and before > 3
    return trailing and (
        clause.order == "verb first"
        or following.word in (".", "")
        or (sentence.has("times", [clause.stop]) and not verbs)
    )
