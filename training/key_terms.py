"""Fit the weights of key terms by logistic regression, and write them beside the plugin.

The data are the tuning halves of `en/keyphrases.jsonl` (Hulth 2003, from the Inspec Database of The
IET; for research only) and of `ru/keyphrases.jsonl.gz` (collected by M. Nefedov; copyright of
Nezavisimaya Gazeta). Only 26 numbers come of them. Needs the `bench` extra.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
import snowballstemmer
from sklearn.linear_model import LogisticRegression

import textmine
from benchmarks.data import arguments, records
from textmine.api import Source
from textmine.plugins.portraits.key_terms import WEIGHTS, featurized, length_shares

from .search import Halves, split
from .tables import write_tables

SETS = {"en": ("keyphrases.jsonl", "porter"), "ru": ("keyphrases.jsonl.gz", "russian")}


def halves(data: Path, lang: str) -> Halves:
    return split(records(data / lang / SETS[lang][0]), key=lambda document: document["text"])


@cache
def stemmed(phrase: str, lang: str) -> tuple[str, ...]:
    words = re.findall(r"\w+", phrase.lower().replace("ё", "е"))
    return tuple(snowballstemmer.stemmer(SETS[lang][1]).stemWords(words))


def main() -> None:
    data, workspace = arguments(__doc__).parse_args().data, textmine.open()
    blocks, is_key = [], []
    for lang in SETS:
        tuning = halves(data, lang).tuning
        documents = workspace.analyse(Source(tuning), lang, 1)
        for record, (document, found, features) in zip(
            tuning, featurized(workspace, documents), strict=True
        ):
            keys = {stemmed(phrase, lang) for phrase in record["keyphrases"]}
            is_key += [stemmed(candidate.term, lang) in keys for candidate in found]
            shares = length_shares(document)
            blocks.append(np.kron(list(shares.values()), np.column_stack(list(features.values()))))
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    fitted = model.fit(np.vstack(blocks), is_key).coef_.reshape(len(shares), -1)
    tables = {length: dict(zip(features, row)) for length, row in zip(shares, fitted)}
    write_tables(WEIGHTS, "Log odds of a key term. Written by training/key_terms.py.", tables)


if __name__ == "__main__":
    main()
