"""What a corpus teaches: words replaced by invented ones, and the demo under two seeds."""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

import textmine
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.spelling import fold

from .data import arguments, print_table, records

CORPORA = {"en": "en/r8/train.jsonl.gz", "ru": "ru/news/test.jsonl.gz"}
INVENTED = {
    "en": [
        "".join(parts)
        for parts in product(["zor", "quen", "vash", "krel"], "aiou", ["mbik", "ndax"])
    ],
    "ru": [
        "".join(parts)
        for parts in product(["зюр", "квен", "вюш", "крюл"], "аиоу", ["мбик", "ндук"])
    ],
}
BANDS = [(5, 10), (20, 40), (40, 400)]
EACH = 10


def replaced(data: Path, lang: str, folder: Path) -> Iterator[list[object]]:
    """For nouns of each count: how much of the real word's top 10 the invented one's has."""
    texts = [record["text"] for record in records(data / CORPORA[lang])[:500]]
    real = textmine.build([{"text": text} for text in texts], workspace=folder / lang, lang=lang)
    own = real.built.space(lang).own
    counts, nouns = own.counts, own.parts == NOUN
    random, names = np.random.default_rng(0), iter(INVENTED[lang])
    plain = np.array([term.isalpha() and term.islower() and len(term) > 3 for term in own.terms])
    chosen = {
        own.terms[row]: (band, next(names))
        for band in BANDS
        for row in random.choice(
            np.flatnonzero(plain & nouns & (counts >= band[0]) & (counts < band[1])),
            EACH,
            replace=False,
        )
    }
    changed = []
    for document in real.built.corpus(lang).documents():
        pieces, done = [], 0
        for word in document["morphology"]:
            if word.lemma in chosen:
                pieces += [document.text[done : word.start], chosen[word.lemma][1]]
                done = word.end
        changed.append({"text": "".join([*pieces, document.text[done:]])})
    taught = textmine.build(changed, workspace=folder / f"{lang}-changed", lang=lang)
    shared: dict[tuple[int, int], list[int]] = {band: [] for band in BANDS}
    for word, (band, invented) in chosen.items():
        found = {
            fold(term).replace(invented, fold(word)) for term in taught.similar(invented).terms
        }
        shared[band].append(len(found & set(map(fold, real.similar(word).terms))))
    for (least, most), sizes in shared.items():
        yield [
            lang,
            f"{least} to {most}",
            f"{np.count_nonzero(sizes)} of {EACH}",
            f"{np.mean(sizes):.1f}",
        ]


def two_seeds(folder: Path) -> float:
    """The mean share of the top 10 that two seeds agree on, over the 200 commonest terms."""
    first, second = (textmine.open(folder / f"seed-{seed}") for seed in (1, 2))
    first.demo(seed=1), second.demo(seed=2)
    terms = list(first.built.space("en").own.terms)[:200]
    return float(
        np.mean([len({*first.similar(t).terms} & {*second.similar(t).terms}) for t in terms]) / 10
    )


def main() -> None:
    data = arguments(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        body = (row for lang in CORPORA for row in replaced(data, lang, Path(scratch)))
        print_table(["Language", "Occurrences", "Share a word", "Mean shared"], body)
        print(f"\nTwo seeds share {two_seeds(Path(scratch)):.1%} of the top 10.")


if __name__ == "__main__":
    main()
