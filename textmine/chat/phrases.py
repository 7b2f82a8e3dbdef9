"""Finding the terms in a stretch of a question."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from textmine.chat import wording
from textmine.chat.lookup import WordLookup
from textmine.chat.tokens import Token, tokenize

_LONGEST_NAME = 6


def text_of(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens if token.is_word)


def is_filler(token: Token) -> bool:
    return not token.is_word or (token.key in wording.words("filler") and not token.shouted)


def is_talk(token: Token, lookup: WordLookup) -> bool:
    """Whether a word is more often part of the asking than what is asked about."""
    if is_filler(token):
        return True
    talk = wording.words("talk")
    return not token.quoted and (token.key in talk or lookup.lemma(token.text) in talk)


def term_of(words: Sequence[Token], lookup: WordLookup) -> str:
    """The words' text. Capitals that any word would have there do not make "turkey" a country."""
    if len(words) > 1 or not words[0].caseless:
        return text_of(words)
    others = [token.text for token in tokenize(words[0].line) if not is_talk(token, lookup)]
    return lookup.meant(words[0].text, others)


def parts_items(token: Token) -> bool:
    return not token.is_word or token.key in wording.words("conjunctions")


def one_term(tokens: Sequence[Token], lookup: WordLookup) -> str | None:
    """The single word, name or short phrase that the tokens hold."""
    words = [token for token in tokens if token.is_word]
    while len(words) > 1 and words[0].key in wording.words("articles"):
        words = words[1:]
    if len(words) == 1:
        pronoun = words[0].key in wording.words("pronouns") and not words[0].shouted
        return None if pronoun else term_of(words, lookup)
    if words and not is_filler(words[-1]) and lookup.listed(text_of(words)):
        return text_of(words)
    content = [place for place, token in enumerate(tokens) if not is_filler(token)]
    if not content or len(content) > 3 or content[-1] - content[0] >= len(content):
        return None
    run = [tokens[place] for place in content]
    if len(run) > 1 and not lookup.listed(text_of(run)):
        if any(is_talk(token, lookup) or token.quoted for token in run):
            return None
        if not lookup.is_phrase([token.text for token in run]):
            return None
    return term_of(run, lookup)


def several_terms(tokens: Sequence[Token], lookup: WordLookup) -> list[str]:
    """The terms of a list, or none if the tokens are more than a list.

    Where commas part the items, an item may be any short phrase.
    """
    items = [list(item) for parting, item in groupby(tokens, parts_items) if not parting]
    commas = len(items) > 2 or any(token.text in ",;/" for token in tokens[1:-1])
    if any(token.text in ":?" for token in tokens[1:-1]):
        return []
    found = []
    for item in items:
        if all(map(is_filler, item)):
            continue
        if commas or len(item) == 1:
            term = one_term(item, lookup)
            if term is None:
                return []
            found.append(term)
        else:
            runs = name_runs(item, lookup)
            if any(len(run) == 1 and is_talk(run[0], lookup) for run in runs):
                return []
            found += (term_of(run, lookup) for run in runs)
    return found


def name_runs(
    tokens: Sequence[Token], lookup: WordLookup, filler: bool = False
) -> list[Sequence[Token]]:
    """Each word, joined with the next ones where they make a name. `filler` keeps that too."""
    found, start = [], 0
    while start < len(tokens):
        stop = start + 1
        if filler or not is_filler(tokens[start]):
            for end in range(min(len(tokens), start + _LONGEST_NAME), stop, -1):
                run = tokens[start:end]
                plain = all(token.is_word and not token.quoted for token in run)
                if plain and not is_filler(run[-1]) and lookup.listed(text_of(run)):
                    stop = end
                    break
            found.append(tokens[start:stop])
        start = stop
    return found


def names_in(tokens: Sequence[Token], lookup: WordLookup) -> set[int]:
    """The places of the words that carry on a name: "York", in "London, New York, Paris"."""
    places = {token.start: place for place, token in enumerate(tokens)}
    runs = (run for run in name_runs(tokens, lookup) if not any(is_talk(t, lookup) for t in run))
    found = {places[token.start] for run in runs for token in run[1:]}
    listing = sum(token.text in ",;/" for token in tokens) > 0
    for place, (left, right) in enumerate(pairwise(tokens), 1):
        capitals = all(
            t.text.istitle() and not t.quoted and not is_filler(t) for t in (left, right)
        )
        if capitals and ((listing and place > 1) or lookup.listed(f"{left.text} {right.text}")):
            found.add(place)
    return found


def without_courtesies(tokens: list[Token]) -> list[Token]:
    kept = [
        place
        for place, token in enumerate(tokens)
        if token.is_word and token.key not in wording.words("courtesies")
    ]
    return tokens[kept[0] : kept[-1] + 1] if kept else tokens
