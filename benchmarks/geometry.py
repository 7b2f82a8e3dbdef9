"""The geometry commands beside a peer, on the held-out half of each set, in English and Russian.

Items that the seed lists hold are left out. `training.geometry` fits the weights on the other half.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import textmine
from benchmarks.data import arguments, print_table, records, rows
from benchmarks.equations import CHECKS, Case, everyday, glosses, variants
from textmine.output.progress import collecting
from textmine.plugins.questions.geometry.equations import PARTS
from textmine.plugins.questions.geometry.seeds import seeds_of
from training.search import is_held_out

Rows = Iterator[list[object]]


class Tasks:
    """Each yields rows of a measure, a method, how many items were scored, and the figure.

    The default method's rows come first.
    """

    def __init__(self, data: Path, lang: str, held_out: bool = True) -> None:
        self.data, self.lang, self.held_out = data, lang, held_out
        self.workspace = textmine.open()
        self.seeds = seeds_of(self.workspace, lang)
        self.space = self.seeds.space

    def ask(self, name: str, *words: object, **options: object):
        with collecting():
            return self.workspace.run(name, *words, lang=self.lang, **options)

    def known(self, name: str, key: str, *others: str) -> list[dict[str, str]]:
        """The rows that have vectors, in the half that their `key` falls in."""
        table = rows((self.data if self.lang == "en" else CHECKS) / self.lang / f"{name}.tsv")
        half = (row for row in table if is_held_out(row[key]) == self.held_out)
        words = others or [key]
        return [row for row in half if all(self.space.find(row[column]) for column in words)]

    def pair(self, row: dict[str, str]) -> list[str]:
        return [self.space.term(row[column]).text for column in ("word1", "word2")]

    def expand(self) -> Rows:
        family, classes = self.space.family, {}
        for row in self.known("categories", "category", "word"):
            members = classes.setdefault(row["category"], {})
            members.setdefault(family(self.space.term(row["word"]).text), row["word"])
        listed = {family(word) for kinds in self.seeds.classes.values() for word in kinds}
        for method in ("default", "notebook", "mean"):
            hits = 0
            for members in classes.values():
                found = self.ask("expand", [*members.values()][:5], top=40, method=method).terms
                unlisted = [word for word in map(family, found) if word not in listed]
                hits += sum(word in members for word in unlisted[:10])
            yield ["precision at 10", method, len(classes), hits / 10 / len(classes)]

    def relation(self) -> Rows:
        listed = set(map(frozenset, [*self.seeds.antonyms, *self.seeds.synonyms]))
        table = [
            row
            for row in self.known("antonyms-synonyms", "word1", "word1", "word2")
            if row["split"] == "test" and frozenset(self.pair(row)) not in listed
        ]
        opposed = np.array([row["relation"] == "antonym" for row in table])
        for method in ("default", "notebook"):
            found = [self.ask("relation", r["word1"], r["word2"], method=method) for r in table]
            right = np.array([answer.antonymy > 0.5 for answer in found]) == opposed
            yield ["accuracy", method, len(right), right.mean()]
            said = np.array([answer.relation in ("antonyms", "synonyms") for answer in found])
            if method == "default":
                yield ["accuracy where it says either", method, said.sum(), right[said].mean()]

    def grammar(self) -> Rows:
        """The rules were written beside other sentences, so all of these are held out."""
        good = [record[self.lang] for record in records(self.data / "parallel/sib200.jsonl.gz")]
        chance = random.Random(0)
        pairs = [(text, _swapped(text, chance)) for text in good if text.count(" ") > 2]
        for method in ("default", "notebook"):
            judged = self.ask("grammar", [text for pair in pairs for text in pair], method=method)
            scores = np.array([sentence.score for sentence in judged.sentences])
            wins = (np.sign(scores[::2] - scores[1::2]) + 1) / 2
            yield ["two words swapped", method, len(wins), wins.mean()]
            if method == "default":
                flagged = [bool(sentence.faults) for sentence in judged.sentences[::2]]
                yield ["sound sentences flagged", method, len(flagged), np.mean(flagged)]

    def abstractness(self) -> Rows:
        listed = {word for _, words in self.seeds.headed("abstractness.txt") for word in words}
        table = self.known("concreteness", "word")
        table = [row for row in table if self.space.term(row["word"]).text not in listed]
        for method in ("default", "axis"):
            found = self.ask("abstractness", [row["word"] for row in table], method=method).words
            rho = spearmanr([word.score for word in found], [-float(r["mean"]) for r in table])[0]
            yield ["Spearman", method, len(table), rho]

    def hierarchy(self) -> Rows:
        seeds, true, false = self.seeds, [], []
        for row in self.known("hypernyms", "word1", "word1", "word2"):
            a, b = self.pair(row)
            # The list also decides that two of its classes are not kinds of each other.
            if not (a in seeds.kinds(b) or b in seeds.kinds(a) or {a, b} <= seeds.classes.keys()):
                (true if row["label"] == "True" else false).append([a, b])
        mixed = zip(true, random.Random(0).sample(true, len(true)))
        mixed = [[a, b] for (a, _), (_, b) in mixed if [a, b] not in true and a != b]
        mixed = [[a, b] for a, b in mixed if a not in seeds.kinds(b)]
        for name, pairs in (("true", true), ("false", false), ("shuffled", mixed)):
            joined = [
                any(e.narrower == p[0] for e in self.ask("hierarchy", p).edges) for p in pairs
            ]
            if pairs:
                yield [f"{name} pairs joined", "default", len(pairs), np.mean(joined)]
        pairs = [pair for pair in true if pair[1] not in seeds.classes]
        # The broader word goes first, so that a tie counts as wrong.
        right = [self.ask("hierarchy", pair[::-1]).words[-1].term == pair[1] for pair in pairs]
        commoner = [self.space.commonness(b) > self.space.commonness(a) for a, b in pairs]
        for method, found in (("default", right), ("the commoner", commoner)):
            if found:
                yield ["the broader of two, if no seed class", method, len(found), np.mean(found)]

    def equations(self) -> dict[str, list[Case]]:
        listed = {word for word, _, _ in self.seeds.groups("equations.txt")}
        sets = {"everyday": everyday(self.space, self.lang)}
        if self.lang == "en":
            sets["glosses"] = glosses(self.space, self.data)
        return {
            name: [
                case
                for case in halves[self.held_out]
                if listed.isdisjoint(self.space.term(word).text for word in case.answers)
            ]
            for name, halves in sets.items()
        }

    def equation(self) -> Rows:
        for name, cases in self.equations().items():
            for method in ("default", "notebook"):
                for kind, triples in variants(cases).items():
                    asked = (dict(zip(PARTS, triple), method=method) for triple in triples)
                    found = [self.ask("equation", **options).holds for options in asked]
                    for said, verdict in (("holds", True), ("fails", False)):
                        share = found.count(verdict) / len(found)
                        yield [f"{name}, {kind}: {said}", method, len(found), share]

    def solving(self) -> Rows:
        cases = [case for cases in self.equations().values() for case in cases]
        for place, unknown in enumerate(PARTS):
            for method in ("default", "notebook"):
                hits = []
                for case in cases:
                    parts = {**dict(zip(PARTS, case.true)), unknown: "?"}
                    found = self.ask("equation", **parts, method=method).terms
                    hits.append(any(self.space.term(w).text in found for w in case.wanted(place)))
                yield [f"the {unknown} in the top 10", method, len(hits), np.mean(hits)]


def _swapped(sentence: str, chance: random.Random) -> str:
    words = sentence.rstrip(".").split()
    place = chance.randrange(1, len(words) - 1)
    words[place : place + 2] = words[place + 1], words[place]
    return " ".join(words) + "."


TASKS = ("expand", "relation", "grammar", "abstractness", "hierarchy", "equation", "solving")

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=TASKS, nargs="+")
    options = parser.parse_args()
    for lang in ("en", "ru"):
        tasks = Tasks(options.data, lang)
        print_table(
            [lang, "Measure", "Method", "Items", "Figure"],
            ([name, *row] for name in options.only or TASKS for row in getattr(tasks, name)()),
        )
