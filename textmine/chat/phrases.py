"""Finding the terms in a stretch of a question."""

from collections.abc import Callable, Sequence
from itertools import groupby

from textmine.chat import wording
from textmine.chat.templates import Token

Listed = Callable[[str], bool]
_LONGEST_NAME = 6


def text_of(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens if token.is_word)


def is_filler(token: Token) -> bool:
    # "US" and "WHO" are names, wherever they stand.
    shouted = len(token.text) > 1 and token.text.isupper()
    return not token.is_word or (token.key in wording.words("filler") and not shouted)


def one_term(tokens: Sequence[Token], listed: Listed) -> str | None:
    """The single word, name or short phrase that the tokens hold."""
    words = [token for token in tokens if token.is_word]
    while len(words) > 1 and words[0].key in wording.words("articles"):
        words = words[1:]
    if len(words) == 1 or (words and listed(text_of(words))):
        return text_of(words)
    content = [place for place, token in enumerate(tokens) if not is_filler(token)]
    if not content or len(content) > 3 or content[-1] - content[0] >= len(content):
        return None
    return text_of([tokens[place] for place in content])


def several_terms(tokens: Sequence[Token], listed: Listed) -> list[str]:
    """The terms of a list. Where commas part the items, an item may be any short phrase."""

    def parts(token: Token) -> bool:
        return not token.is_word or token.key in wording.words("conjunctions")

    items = [list(item) for parting, item in groupby(tokens, parts) if not parting]
    commas = len(items) > 2 or any(token.text in ",;/" for token in tokens[1:-1])
    found = []
    for item in items:
        if all(map(is_filler, item)) and (len(item) > 1 or not commas):
            continue
        term = one_term(item, listed) if commas or len(item) == 1 else None
        found += [term] if term else longest_terms(item, listed)
    return found


def longest_terms(tokens: Sequence[Token], listed: Listed, filler: bool = False) -> list[str]:
    """Each word, joined with the next ones where they make a name. `filler` keeps that too."""
    found, start = [], 0
    while start < len(tokens):
        stop = start + 1
        if filler or not is_filler(tokens[start]):
            for end in range(min(len(tokens), start + _LONGEST_NAME), stop, -1):
                run = tokens[start:end]
                if all(t.is_word and not t.quoted for t in run) and listed(text_of(run)):
                    stop = end
                    break
            found.append(text_of(tokens[start:stop]))
        start = stop
    return found
