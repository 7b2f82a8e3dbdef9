"""Learn the map between the English and Russian base vectors, and which neighbour is a translation.

Data: only plugins/translation/en-ru.tsv, a model-written dictionary, and the two bases.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from textmine import Workspace
from textmine.artifacts.bridge import Bridge
from textmine.artifacts.crossing import SHORTLIST, Crossing
from textmine.plugins.translation.bridges import MAPS, SHIPPED, WEIGHTS, dictionary, turned
from textmine.toolkit.alignment import self_learnt, shared_space
from textmine.toolkit.spelling import fold
from training.search import is_held_out
from training.tables import write_tables

WORDS, ROUNDS = 20_000, 2


def main() -> None:
    workspace = Workspace()
    spaces = {code: workspace.built.space(code, "base") for code in SHIPPED}
    english, russian = (space.base for space in spaces.values())

    def maps(pairs, rounds: int) -> np.ndarray:
        rows = ((english.meaning(a), russian.meaning(b)) for a, b in pairs)
        seeds = np.array([pair for pair in rows if None not in pair])
        grown = self_learnt(english.vectors, russian.vectors, seeds, WORDS, rounds)
        return np.stack(shared_space(english.vectors[grown[:, 0]], russian.vectors[grown[:, 1]]))

    whole = maps(dictionary(), ROUNDS)
    np.save(MAPS, (whole / np.abs(whole).max()).astype(np.float16))

    # The weights are fitted on words that their map has not seen, in both directions.
    unseen = [pair for pair in dictionary() if is_held_out(pair[0]) and is_held_out(pair[0] + " ")]
    half = maps(sorted({*dictionary()} - {*unseen}), 1)
    rows, right = [], []
    for step, pairs, asked in (
        (1, dictionary(), unseen),
        (-1, turned(dictionary()), turned(unseen)),
    ):
        source, target = map(workspace.language, SHIPPED[::step])
        bridge = Bridge(pairs, lambda *_, step=step: tuple(half[::step]), {})
        crossing, space = Crossing(source, target, spaces.__getitem__, bridge), spaces[source.code]
        words = sorted({w for w, _ in asked if " " not in w and fold(w) not in source.stop_words})
        terms = {word: term for word in words if (term := space.find(word))}
        for word, (texts, features) in zip(
            terms, crossing.candidates([*terms.values()], SHORTLIST)
        ):
            listed = {fold(other) for _, other in bridge.entries[fold(word)]}
            rows.append(np.column_stack([*features.values()]))
            right += [fold(text) in listed for text in texts]
    model = LogisticRegression(C=100, fit_intercept=False, max_iter=1000, tol=1e-7)
    weights = dict(zip(features, model.fit(np.concatenate(rows), right).coef_[0]))
    write_tables(WEIGHTS, "Fitted by training/translation.py.", {"translation": weights})


if __name__ == "__main__":
    main()
