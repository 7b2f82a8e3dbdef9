"""True equations, each with false ones that differ from it by a near word."""

import random
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import rows
from textmine.api import Space
from training.search import Halves, split

CHECKS = Path(__file__).with_name("checks")
Triple = tuple[str, str, str]


class Case(NamedTuple):
    """Any of `answers` is "adjective noun". A wrong part is empty where no rule gave one."""

    answers: list[str]
    adjective: str
    noun: str
    wrong_adjective: str
    wrong_noun: str

    @property
    def true(self) -> Triple:
        return self.answers[0], self.adjective, self.noun

    def wanted(self, unknown: int) -> list[str]:
        return [self.true[unknown]] if unknown else self.answers


def variants(cases: list[Case]) -> dict[str, list[Triple]]:
    """Each kind of equation. In the last two, the part is that of some other case."""
    true = [case.true for case in cases]
    mixed = list(zip(true, random.Random(0).sample(true, len(true))))
    found = {
        "true": true,
        "opposite adjective": [(c.answers[0], c.wrong_adjective, c.noun) for c in cases],
        "near noun": [(c.answers[0], c.adjective, c.wrong_noun) for c in cases],
        "random adjective": [(w, other, n) for (w, a, n), (_, other, _) in mixed if other != a],
        "random noun": [(w, a, other) for (w, a, n), (_, _, other) in mixed if other != n],
    }
    return {kind: list(filter(all, triples)) for kind, triples in found.items()}


def everyday(space: Space, lang: str) -> Halves:
    """Model-written, with everyday words."""
    table = (list(row.values()) for row in rows(CHECKS / lang / "equations.tsv"))
    cases = [Case([word], *rest) for word, *rest in table if all(map(space.find, [word, *rest]))]
    return split(cases, lambda case: case.noun)


def glosses(space: Space, data: Path) -> Halves:
    """WordNet's glosses, split by their noun.

    The wrong adjective is the commonest of its antonyms in Nguyen's pairs. The wrong noun is the
    nearest that has the same adjective in another gloss of the half, and is no known synonym.
    """
    related: dict[tuple[str, str], set[str]] = {}
    for row in rows(data / "en/antonyms-synonyms.tsv"):
        for one, other in (("word1", "word2"), ("word2", "word1")):
            related.setdefault((row["relation"], row[one]), set()).add(row[other])
    table = [
        (answers, row["adjective"], row["noun"])
        for row in rows(data / "en/definitions.tsv")
        if (answers := list(filter(space.find, row["answers"].split("|"))))
        and space.find(row["adjective"])
        and space.find(row["noun"])
    ]

    def case(answers: list[str], adjective: str, noun: str, half: list) -> Case:
        opposites = sorted(filter(space.find, related.get(("antonym", adjective), ())))
        same = {noun, *answers, *related.get(("synonym", noun), ())}
        nouns = [n for words, a, n in half if a == adjective and same.isdisjoint([n, *words])]
        vector = space.term(noun).vector
        return Case(
            answers,
            adjective,
            noun,
            max(opposites, key=space.commonness, default=""),
            max(nouns, key=lambda other: space.term(other).vector @ vector, default=""),
        )

    halves = split(table, lambda row: row[2])
    return Halves(*([case(*row, half) for row in half] for half in halves))
