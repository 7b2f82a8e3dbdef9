"""Mending a question's shorthand and slips, so that "how mnay" and "abt" are words of asking."""

from dataclasses import replace

from textmine.chat import wording
from textmine.chat.field_words import FieldWords
from textmine.chat.lookup import WordLookup
from textmine.chat.tokens import Token

_SHORTEST, _SHORTEST_TOPIC = 4, 5


def mended(
    tokens: list[Token], cues: list[str], words: FieldWords, lookup: WordLookup
) -> tuple[list[Token], dict[str, str]]:
    """The tokens, and what each slip was read as. `cues` are more words of asking."""
    shorthand, found, slips = wording.table("shorthand"), [], {}
    for token in tokens:
        meant = shorthand.get(token.key)
        if not meant and token.key.isalpha() and (meant := _meant(token, cues, words, lookup)):
            slips[token.text] = meant
        found.append(replace(token, text=meant) if meant else token)
    return found, slips


def _meant(token: Token, cues: list[str], words: FieldWords, lookup: WordLookup) -> str | None:
    """A word that nothing knows is a value, a word of asking or one of the documents' words."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    key = token.key
    if len(key) < _SHORTEST or key in wording.vocabulary() or lookup.is_word(key):
        return None
    if words.field(key) or words.named([token], 0) or lookup.is_mentioned(token.text):
        return None
    named = token.text[0].isupper() and not token.caseless
    for known in (words.spelt, *[wording.vocabulary(), cues] * (not named)):
        if near := process.extractOne(key, known, scorer=OSA.distance, score_cutoff=1):
            return near[0].title() if named else near[0]
    meant = len(key) >= _SHORTEST_TOPIC and lookup.space(key).surely_meant(key)
    return meant if meant and lookup.is_mentioned(meant) else None
