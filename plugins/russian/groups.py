"""Russian noun groups: a noun with its adjective, or with a noun in the genitive."""

from functools import lru_cache
from itertools import pairwise

from textmine.api import Document, Layer
from textmine.text.batches import over_tokens

from .morphology import analyse, parses
from .normal_forms import agree, agreeing


def noun_groups(document: Document) -> Layer:
    tokens, morphology = document["tokens"], document["morphology"]
    forms, tags = tokens["form"], morphology["tag"]
    opening = {first for first, _ in document["sentences"].covering(tokens)}
    groups = []
    for first, (left, right) in enumerate(pairwise(morphology["pos"])):
        if right == "NOUN" and left in ("ADJ", "NOUN") and first + 1 not in opening:
            normal = _normal(forms[first], tags[first], forms[first + 1], tags[first + 1])
            if normal:
                groups.append((first, first + 2, normal))
    return over_tokens(tokens, groups, "normal")


@lru_cache(100_000)
def _normal(left: str, left_tag: str, right: str, right_tag: str) -> str | None:
    first, second = analyse(left, left_tag), analyse(right, right_tag)
    if first.parse is None or second.parse is None:
        return None
    if first.pos == "NOUN":
        return f"{first.lemma} {right.lower()}" if "Case=Gen" in right_tag else None
    nouns = [noun for noun in parses(right.lower()) if noun.normal_form == second.parse.normal_form]
    if any(agree(adjective, noun) for adjective in parses(left.lower()) for noun in nouns):
        return _with_adjective(left.lower(), second.lemma)
    return None


@lru_cache(100_000)
def _with_adjective(adjective: str, lemma: str) -> str | None:
    nouns = (p for p in parses(lemma) if p.tag.POS == "NOUN" and p.tag.case == "nomn")
    noun = next(nouns, None)
    return noun and f"{agreeing(adjective, noun)} {lemma}"
