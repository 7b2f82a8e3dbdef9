"""The geometry commands: the notebook's method beside the default, in English and Russian."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import textmine
from benchmarks.data import arguments, print_table, rows
from textmine.output.progress import collecting
from textmine.plugins.questions.geometry.seeds import seeds_of

Rows = Iterator[list[object]]
# The language model is slow, and so is given a sample.
NEURAL_SAMPLE = 150


class Tasks:
    """Each yields rows of a measure, a method, how many items were scored, and the figure."""

    def __init__(self, data: Path, lang: str, neural: bool) -> None:
        self.data, self.lang, self.neural = data, lang, neural and lang == "en"
        self.workspace = textmine.open()
        self.seeds = seeds_of(self.workspace, lang)
        self.space = self.seeds.space

    def ask(self, name: str, *words: object, **options: object):
        with collecting():
            return self.workspace.run(name, *words, lang=self.lang, **options)

    def known(self, name: str, *columns: str) -> list[dict[str, str]]:
        table = rows(self.data / f"{name}.tsv")
        return [row for row in table if all(self.space.find(row[c]) for c in columns)]

    def pair(self, row: dict[str, str]) -> list[str]:
        return [self.space.term(row[column]).text for column in ("word1", "word2")]

    def expand(self) -> Rows:
        classes: dict[str, dict[object, str]] = {}
        for row in self.known("categories", "word"):
            family = self.space.family(self.space.term(row["word"]).text)
            classes.setdefault(row["category"], {}).setdefault(family, row["word"])
        for method in ("notebook", "mean", "default"):
            hits = sum(
                self.space.family(term) in members
                for members in classes.values()
                for term in self.ask("expand", [*members.values()][:5], top=20, method=method).terms
            )
            yield ["precision at 20", method, len(classes), hits / 20 / len(classes)]

    def relation(self) -> Rows:
        table = [
            r for r in self.known("antonyms-synonyms", "word1", "word2") if r["split"] == "test"
        ]
        seen = set(map(frozenset, [*self.seeds.antonyms, *self.seeds.synonyms]))
        unseen = np.array([frozenset(self.pair(row)) not in seen for row in table])
        opposed = np.array([row["relation"] == "antonym" for row in table])
        for method in ("notebook", "default"):
            found = [self.ask("relation", r["word1"], r["word2"], method=method) for r in table]
            right = np.array([answer.antonymy > 0.5 for answer in found]) == opposed
            yield ["accuracy", method, len(right), right.mean()]
        yield ["accuracy, pairs in no seed list", method, unseen.sum(), right[unseen].mean()]
        said = np.array([answer.relation in ("antonyms", "synonyms") for answer in found])
        yield ["accuracy where it says either", method, said.sum(), right[said].mean()]

    def grammar(self) -> Rows:
        files = sorted((self.data / "grammar").glob("*.tsv"))
        paradigms = {path.stem: [(r["good"], r["bad"]) for r in rows(path)] for path in files}
        for method in ("notebook", "default", *["neural"] * self.neural):
            most = NEURAL_SAMPLE if method == "neural" else None
            wins = {name: self.wins(pairs[:most], method) for name, pairs in paradigms.items()}
            everything = np.concatenate(list(wins.values()))
            yield ["accuracy", method, len(everything), everything.mean()]
            if method == "default" and len(wins) > 1:
                yield from ([name, method, len(won), won.mean()] for name, won in wins.items())
        chance = random.Random(0)
        good = [good for pairs in paradigms.values() for good, _ in pairs[:100]]
        swapped = [(text, _swapped(text, chance)) for text in good if text.count(" ") > 2]
        for method in ("notebook", "default"):
            yield ["two words swapped", method, len(swapped), self.wins(swapped, method).mean()]

    def wins(self, pairs: Sequence[tuple[str, str]], method: str) -> np.ndarray:
        """1 where the good sentence scores higher, and a half for a tie."""
        judged = self.ask("grammar", [text for pair in pairs for text in pair], method=method)
        scores = np.array([sentence.score for sentence in judged.sentences])
        return (np.sign(scores[::2] - scores[1::2]) + 1) / 2

    def abstractness(self) -> Rows:
        table = self.known("concreteness", "word")
        seen = {word for _, words in self.seeds.headed("abstractness.txt") for word in words}
        unseen = [row for row in table if self.space.term(row["word"]).text not in seen]
        trials = [("", "axis", table), ("", "default", table)]
        trials.append((", words in no seed list", "default", unseen))
        if self.neural:
            trials.insert(0, ("", "notebook", random.Random(0).sample(table, NEURAL_SAMPLE)))
        for note, method, part in trials:
            found = self.ask("abstractness", [row["word"] for row in part], method=method).words
            rho = spearmanr([word.score for word in found], [-float(r["mean"]) for r in part])[0]
            yield [f"Spearman{note}", method, len(part), rho]

    def hierarchy(self) -> Rows:
        table = self.known("hypernyms", "word1", "word2")
        pairs = [self.pair(row) for row in table if row["label"] == "True"]
        for method in (*["notebook"] * self.neural, "default"):
            asked = random.Random(0).sample(pairs, NEURAL_SAMPLE) if method == "notebook" else pairs
            # The broader word goes first, so that a tie counts as wrong.
            found = [self.ask("hierarchy", pair[::-1], method=method) for pair in asked]
            right = np.array([tree.words[-1].term == pair[1] for tree, pair in zip(found, asked)])
            yield ["the broader of two", method, len(right), right.mean()]
        unseen = np.array([broad not in self.seeds.classes for _, broad in pairs])
        yield ["the same, where it is no seed class", method, unseen.sum(), right[unseen].mean()]
        yield ["true pairs joined", method, len(found), np.mean([bool(t.edges) for t in found])]
        if others := [self.pair(row) for row in table if row["label"] != "True"]:
            joined = [
                any(edge.narrower == pair[0] for edge in self.ask("hierarchy", pair).edges)
                for pair in others
            ]
            yield ["false pairs joined", method, len(others), np.mean(joined)]

    def equation(self) -> Rows:
        table = [
            (answers, row["adjective"], row["noun"])
            for row in self.known("definitions", "adjective", "noun")
            if (answers := [word for word in row["answers"].split("|") if self.space.find(word)])
        ]
        words = [answers[0] for answers, _, _ in table]
        shuffled = random.Random(0).sample(words, len(words))
        for method in ("notebook", "default"):
            scores = [
                self.ask("equation", word=word, adjective=adjective, noun=noun, method=method).score
                for word, (_, adjective, noun) in zip(words + shuffled, table * 2)
            ]
            truth = [1] * len(table) + [0] * len(table)
            yield ["AUC", method, len(table), roc_auc_score(truth, scores)]
        sample = table[::4] if len(table) > 100 else table
        for unknown in ("word", "adjective", "noun"):
            hits = 0
            for answers, adjective, noun in sample:
                parts = {"word": answers[0], "adjective": adjective, "noun": noun}
                wanted = answers if unknown == "word" else [parts[unknown]]
                found = self.ask("equation", **{**parts, unknown: "?"}).terms
                hits += any(self.space.term(word).text in found for word in wanted)
            yield [f"the {unknown} in the top 10", "default", len(sample), hits / len(sample)]


def _swapped(sentence: str, chance: random.Random) -> str:
    words = sentence.rstrip(".").split()
    place = chance.randrange(1, len(words) - 1)
    words[place : place + 2] = words[place + 1], words[place]
    return " ".join(words) + "."


TASKS = ("expand", "relation", "grammar", "abstractness", "hierarchy", "equation")

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=TASKS, nargs="+")
    parser.add_argument("--neural", action="store_true", help="measure GPT-2 too")
    options = parser.parse_args()
    for lang, folder in (("en", options.data), ("ru", Path(__file__).with_name("checks"))):
        tasks = Tasks(folder / lang, lang, options.neural)
        print_table(
            [lang, "Measure", "Method", "Items", "Figure"],
            ([name, *row] for name in options.only or TASKS for row in getattr(tasks, name)()),
        )
