"""Fit the weights that rank sentences, and those that decide whether `ask` found an answer.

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
    SETS,
    QuestionSet,
    options,
    plain,
    spread,
    unrelated,
    workspace_of,
)
from textmine.api import language_data
from textmine.plugins.questions.passages.ask import evidence
from textmine.plugins.questions.passages.ranking import WEIGHTS, Ranked, rank

from .tables import write_tables

_ABOUT = "Log odds of the right sentence, and of an answer. Written by training/retrieval.py."
_EXTRA = "en/squad2"
# How much each set counts.
_SHARES = dict(zip((*SETS, _EXTRA), (1, 1.5, 1.3, 0.6, 0.25, 0.8)))
_MOST, _OWN, _FOREIGN = 800, 250, 70
_PENALTY = 3e-4
# The share of unrelated questions that may be taken for answered.
_MISTAKEN = 0.04


def ranked(workspace: Any, lang: str, questions: list[Any]) -> Iterator[tuple[Any, Ranked, Any]]:
    """Each question that has a short list, its ranking, and the mask of all the documents."""
    everything = np.ones(len(workspace.built.index(lang)), bool)
    for question in questions:
        found = rank(workspace.built, lang, question["question"], documents=everything, top=1)
        if found.candidates:
            yield question, found, everything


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
    for question, listed, _ in ranked(each.workspace, each.lang, spread(questions, _MOST)):
        assert listed.candidates
        if (right := np.isin(listed.candidates.sentences, question["right"])).any():
            found.append((listed.candidates.features, right))
    return found


def fit_ranking(sets: dict[str, list[tuple[dict[str, Any], Any]]]) -> dict[str, float]:
    """A softmax over each short list, which is to fall on any of its right sentences."""
    lists = [example for each in sets.values() for example in each]
    shares = np.concatenate([np.full(len(s), _SHARES[name] / len(s)) for name, s in sets.items()])
    shares /= shares.sum()
    table = np.vstack([np.column_stack([*features.values()]) for features, _ in lists])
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
    return dict(zip(lists[0][0], fitted / scale))


def fit_found(given: argparse.Namespace) -> dict[str, float]:
    """Logistic regression, of questions put to their own corpus against those put to another."""
    rows, own = [], []
    for name in SETS:
        each = QuestionSet.open(given, name)
        for corpus in (name, *unrelated(name)):
            workspace = workspace_of(given, corpus)
            questions = spread(each.halves.tuning, _OWN if corpus == name else _FOREIGN)
            for _, found, documents in ranked(workspace, each.lang, questions):
                rows.append(evidence(workspace.built, each.lang, found, documents))
                own.append(corpus == name)
    table = np.array([[*row.values()] for row in rows])
    weights = LogisticRegression(fit_intercept=False, max_iter=1000).fit(table, own).coef_[0]
    fitted = dict(zip(rows[0], weights))
    fitted["bias"] -= np.quantile((table @ weights)[~np.array(own)], 1 - _MISTAKEN)
    return fitted


def main() -> None:
    given = options(__doc__)
    # `rank` reads this same table, so the second fit sees the first one's order.
    tables = language_data(WEIGHTS)
    tables["ranking"] = fit_ranking({name: examples(given, name) for name in _SHARES})
    tables["found"] = fit_found(given)
    write_tables(WEIGHTS, _ABOUT, tables)


if __name__ == "__main__":
    main()
