"""Fit the weights that rank sentences, decide whether `ask` found an answer, and mark it.

The data are the tuning halves of XQuAD (Artetxe, Ruder and Yogatama 2020; CC BY-SA 4.0), SQuAD 2.0
without XQuAD's paragraphs (Rajpurkar, Jia and Liang 2018; CC BY-SA 4.0), FairytaleQA (Xu et al.
2022; Apache 2.0), DaNetQA (Glushkova et al. 2020; CC0) and Cranfield (Cleverdon 1967; no licence
stated). Only the named weights come of them.
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.data import records
from benchmarks.question_sets import (
    BY_SENTENCE,
    SETS,
    QuestionSet,
    options,
    overlaps,
    plain,
    spread,
    unrelated,
    workspace_of,
)
from textmine.api import language_data
from textmine.plugins.questions.passages.answers import Marker
from textmine.plugins.questions.passages.ask import evidence
from textmine.plugins.questions.passages.asking import asked
from textmine.plugins.questions.passages.ranking import WEIGHTS, Ranked, Ranker

from .tables import write_tables

_ABOUT = "Log odds of a sentence, an answer and its span. Written by training/retrieval.py."
_EXTRA = "en/squad2"
# How much each set counts.
_SHARES = dict(zip((*SETS, _EXTRA), (1, 1.5, 1.3, 0.6, 0.25, 0.8)))
_MOST, _TRIALS = 800, {"own": 250, "hidden": 120, "foreign": 70}
_PENALTY = 3e-4
# The softmax cares only for the first place. The first ten gain if documents weigh this much more.
_SOURCE = 1.6
# The share of unrelated questions that may be taken for answered.
_MISTAKEN = 0.03


def ranked(
    workspace: Any, lang: str, questions: list[Any], hidden: bool = False
) -> Iterator[tuple[Any, Ranker, Ranked, Any]]:
    """Each question that has a short list, with its ranking and mask. `hidden` hides its own."""
    built = workspace.built
    for question in questions:
        documents = np.ones(len(built.index(lang)), bool)
        if hidden:
            documents[[built.ids[id][1] for id in question["documents"] if id in built.ids]] = False
        ranker = Ranker(built, lang, question["question"])
        if (found := ranker.rank(documents, 1)).candidates:
            yield question, ranker, found, documents


def examples(given: argparse.Namespace, name: str) -> list[tuple[dict[str, Any], Any]]:
    """The features of each short list that has a right sentence, and which are right."""
    each, found = QuestionSet.open(given, name), []
    questions = each.halves.tuning
    if name == _EXTRA:
        xquad, own = (
            {r["id"]: plain(r["text"])[:60] for r in records(path / "documents.jsonl.gz")}
            for path in (given.data / "en/questions" / stem for stem in ("xquad", "squad2"))
        )
        questions = [q for q in questions if own[q["documents"][0]] not in xquad.values()]
    for question, _, listed, _ in ranked(each.workspace, each.lang, spread(questions, _MOST)):
        assert listed.candidates
        if (right := np.isin(listed.candidates.sentences, question["right"])).any():
            found.append((listed.candidates.features, right))
    return found


def fit_ranking(sets: dict[str, list[tuple[dict[str, Any], Any]]]) -> dict[str, float]:
    """A softmax over each short list, which is to fall on any of its right sentences."""
    lists = [example for each in sets.values() for example in each]
    shares = np.concatenate([np.full(len(s), _SHARES[name] / len(s)) for name, s in sets.items()])
    shares /= shares.sum()
    names = [*dict.fromkeys(name for features, _ in lists for name in features)]
    table = np.vstack([np.column_stack([f.get(n, 0.0 * r) for n in names]) for f, r in lists])
    right, sizes = np.concatenate([r for _, r in lists]), [len(r) for _, r in lists]
    owners, scale = np.arange(len(lists)).repeat(sizes), table.std(axis=0) + 0.02
    table = ((table - table.mean(axis=0)) / scale).astype(np.float32)

    def loss(scaled: Any) -> tuple[float, Any]:
        raised, weights = np.exp(table @ scaled.astype(np.float32), dtype=float), scaled / scale
        whole, good = np.bincount(owners, raised), np.bincount(owners, raised * right)
        errors = raised * ((shares / whole)[owners] - right * (shares / good)[owners])
        return (
            shares @ np.log(whole / good) + _PENALTY / 2 * weights @ weights,
            errors.astype(np.float32) @ table + _PENALTY * weights / scale,
        )

    fitted = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", tol=1e-7).x
    of_source = [name.startswith(("document", "feedback", "topic")) for name in names]
    return dict(zip(names, fitted / scale * np.where(of_source, _SOURCE, 1)))


def fit_found(given: argparse.Namespace) -> dict[str, float]:
    """Questions put to their own corpus, against those put to another or to the rest of it."""
    rows, sources = [], []
    for name in SETS:
        each = QuestionSet.open(given, name)
        # In the other sets, another document often answers too.
        hidden = [(name, "hidden")] * name.endswith("xquad")
        trials = [(name, "own"), *hidden, *((c, "foreign") for c in unrelated(name))]
        for corpus, source in trials:
            workspace, questions = workspace_of(given, corpus), each.halves.tuning
            some = spread(questions, _TRIALS[source])
            for _, *found in ranked(workspace, each.lang, some, source == "hidden"):
                rows.append(evidence(*found))
                sources.append(source)
    fitted = _logistic(rows, [source == "own" for source in sources])
    odds = [sum(fitted[name] * row[name] for name in row) for row in rows]
    foreign = np.array(odds)[np.array(sources) == "foreign"]
    return {**fitted, "bias": fitted["bias"] - np.quantile(foreign, 1 - _MISTAKEN)}


def fit_answer(given: argparse.Namespace) -> dict[str, float]:
    """Whether a span overlaps the answer."""
    rows, right = [], []
    for name in BY_SENTENCE:
        each = QuestionSet.open(given, name)
        built, lang = each.workspace.built, each.lang
        typed = [q for q in each.halves.tuning if asked(q["question"], lang).entities]
        for question, ranker, found, _ in ranked(each.workspace, lang, typed):
            first, marker = int(found.sentences[0]), Marker(built, ranker, found)
            (text,) = built.corpus(lang, [built.ids[each.sources[first]][1]]).texts()
            for _, start, end, features in marker.spans(first, found.chances[first]):
                rows.append(features)
                right.append(overlaps(text[start:end], question["answers"]))
    return _logistic(rows, right)


def _logistic(rows: list[dict[str, float]], right: list[bool]) -> dict[str, float]:
    model = LogisticRegression(fit_intercept=False, C=3, max_iter=1000)
    return dict(zip(rows[0], model.fit([[*row.values()] for row in rows], right).coef_[0]))


def main() -> None:
    given = options(__doc__)
    # `Ranker` reads this same table, so the later fits see the first one's order.
    tables = language_data(WEIGHTS)
    tables["ranking"] = fit_ranking({name: examples(given, name) for name in _SHARES})
    tables["found"] = fit_found(given)
    tables["answer"] = fit_answer(given)
    write_tables(WEIGHTS, _ABOUT, tables)


if __name__ == "__main__":
    main()
