"""Learning classes from a few examples or many, and from the unlabelled documents around them."""

from collections.abc import Iterator

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, blocks, unit
from textmine.toolkit.incremental import carried, renumbering

from .features import DENSE, WEIGHTS, strengths_of
from .fits import Fits, by_fit, svm_strengths
from .svm import svm
from .tables import Sparse, Tables

_LEARNER = WEIGHTS["learner"]
# The strength of tags where they say nothing of the classes, and where they tell them.
_TAGS = (0.2, 2.2)
# Where classes go by tone, this share of its variance lies between them.
_TONE_SHARE = 0.4
_ROUNDS = 8
# The SVMs are solved in runs that have at most so many scores.
_MOST_SCORES = 12_000_000
# The dense block of more examples than this is worth not copying.
_MOST_COPIED = 50_000


def learn(
    tables: Tables, rows: Ints, members: Mask, seen: Mask, pool: Matrix, penalty: float = 1.0
) -> Fits:
    """A fit for each row of `seen`, which says what it learns from among the examples.

    The examples are these `rows` of the tables, and `members` has each one's classes. `pool` is
    the dense block of unlabelled documents.
    """
    used: Ints = np.flatnonzero(seen.any(axis=0))
    if len(used) > max(_MOST_COPIED, len(tables) / 2):  # The others stay, and no fit sees them.
        used = renumbering(rows, len(tables))
    else:
        tables = tables.take(rows[used])
    members, seen, places = members[used], seen[:, used] & (used >= 0), renumbering(used, len(rows))
    dense, count, tone = tables.dense, members.shape[1], DENSE["tone"].start
    sizes = np.array([np.count_nonzero(members[own], axis=0) for own in seen], np.float32)
    each = np.count_nonzero(seen, axis=1) / count
    votes = (each / (each + _LEARNER["equal_vote_examples"])).astype(np.float32)
    tones = np.array([tone_trust(dense[own, tone], members[own], pool[:, tone]) for own in seen])
    agreements = [_agreement(tables.style["tags"][own], members[own]) for own in seen]
    tags = np.interp(np.square(agreements), [0, 1], _TAGS).astype(np.float32)

    ridge = np.stack([*_ridges(dense, members, seen, pool, penalty, votes, tones)])
    solved, total = [], len(seen) * count
    for columns in np.array_split(
        np.arange(total), min(total, 1 + members.size * len(seen) // _MOST_SCORES)
    ):
        fits = columns // count
        strengths = svm_strengths(dense, tones[fits], tags[fits])
        direct, dual = svm(tables, strengths, *losses(members, seen, sizes, penalty, columns))
        solved.append({**direct, "dual": carried(dual, places)})
    share = votes[:, None, None] / 2  # A margin spans 2, and a ridge's targets 1.
    found = {v: by_fit(np.hstack([s[v] for s in solved]), len(seen)) * share for v in solved[0]}
    dual = found.pop("dual")
    return Fits({**found, "dense": found["dense"] + ridge}, dual, ridge, votes, tones, tags)


def losses(
    members: Mask, seen: Mask, sizes: Matrix, penalty: float, columns: Ints
) -> tuple[Matrix, Matrix]:
    """The signs and costs in these columns of `as_columns`. `sizes` has each fit's classes'."""
    fits, classes = np.divmod(columns, members.shape[1])
    balance = sizes.mean(axis=1, keepdims=True) / sizes.clip(1)
    against = balance[:, ::-1] if members.shape[1] == 2 else np.ones_like(balance)
    inside, one = np.ascontiguousarray(members[:, classes]), np.float32(1)
    costs = np.where(inside, balance[fits, classes], against[fits, classes]) / np.float32(penalty)
    costs *= seen[fits].T
    return np.where(inside, one, -one), costs


def _ridges(
    dense: Matrix,
    members: Mask,
    seen: Mask,
    pool: Matrix,
    penalty: float,
    votes: Vector,
    tones: Vector,
) -> Iterator[Matrix]:
    """Each fit's ridge regression, times the share of the vote that its SVM leaves."""
    count, among = members.shape[1], np.logical_or.reduce(seen)
    every = _normal_equations(dense, members, among)
    for own, vote, trust in zip(seen, votes, tones):
        strengths = strengths_of(dense, "ridge_views", trust)
        products = every - _normal_equations(dense, members, among & ~own)
        products = products.astype(np.float32) * strengths[:, None]
        gram, sums = products[:, :-count] * strengths, products[:, -count:]
        first = _solved(gram, sums, _LEARNER["first_penalty"] * penalty)
        # Self-training gives each text one class, and so would unlearn the second labels.
        if vote < 0.9 and members[own].sum() < 1.1 * own.sum():
            first = _self_trained(pool * strengths, gram, sums, first, penalty)
        yield first * strengths[:, None] * (1 - vote)


def _normal_equations(dense: Matrix, members: Mask, among: Mask) -> Matrix:
    """Some examples' Gram matrix, and beside it their products with the targets."""
    rows, count = np.flatnonzero(among), members.shape[1]
    found = np.zeros((dense.shape[1], dense.shape[1] + count))
    for block in blocks(len(rows)):
        known, targets = dense[rows[block]], members[rows[block]] - np.float32(1 / count)
        found += np.c_[known.T @ known, known.T @ targets]
    return found


def _agreement(tags: Sparse, members: Mask) -> float:
    """Cohen's kappa of the classes of examples that share a @handle or a #tag."""
    sizes = members.sum(axis=0)
    own = float((tags.data**2).sum())
    alike, every = ((tags.T @ members) ** 2).sum() - own, (tags.sum(axis=0) ** 2).sum() - own
    chance = (sizes * (sizes - 1)).sum() / max(sizes.sum() ** 2 - sizes.sum(), 1)
    return float(np.clip((alike - chance * every) / ((1 - chance) * every + 4), 0, 1))


def tone_trust(tones: Vector, members: Mask, pool: Vector) -> float:
    """The probability that the classes differ in tone, by the Bayes factor of a one-way ANOVA."""
    every = np.r_[tones, pool]
    scores, sizes = (tones - every.mean()) / (every.std() + 0.05), members.sum(axis=0)
    between, within = _TONE_SHARE, 1 - _TONE_SHARE
    spread, squares = within + sizes * between, scores**2 @ members
    apart = (squares - between * (scores @ members) ** 2 / spread) / within
    odds = (squares - apart - (sizes - 1) * np.log(within) - np.log(spread)).sum() / 2
    # Classes that go by tone are few.
    odds -= max(len(sizes) - 3, 0)
    return float(1 + np.tanh(odds / 2)) / 2


def learn_names(pool: Matrix, names: Matrix) -> Matrix:
    """Dense weights for classes that have no examples: only the centre of each name's portrait."""
    strengths = strengths_of(pool, "ridge_views", 0)
    table, first = pool * strengths, np.zeros((len(strengths), len(names)), np.float32)
    first[DENSE["centre"]] = 2 * (names - names.mean(axis=0)).T / WEIGHTS["ridge_views"]["centre"]
    # Some names lie nearer than others to every text, which says nothing of any one text.
    mean = unit(table.mean(axis=0))
    first -= np.outer(mean, mean @ first)
    nothing = np.zeros((len(strengths), len(strengths)), np.float32)
    return _self_trained(table, nothing, 0 * first, first, 1.0) * strengths[:, None]


def _solved(gram: Matrix, sums: Matrix, penalty: float) -> Matrix:
    from scipy.linalg import cho_factor, cho_solve

    # Rounding grows with the number of rows, and must not outweigh the penalty.
    ridge = max(penalty, 1e-6 * float(gram.trace())) * np.eye(len(gram), dtype=np.float32)
    return cho_solve(cho_factor(gram + ridge, check_finite=False), sums, check_finite=False)


def _self_trained(
    pool: Matrix, gram: Matrix, sums: Matrix, first: Matrix, penalty: float
) -> Matrix:
    """Learn from a growing share of the surest guesses. The first model anchors the classes.

    `gram` and `sums` are the normal equations of the true examples.
    """
    count = first.shape[1]
    if len(pool) < 5 * count:
        return first
    # Together the pseudo-labels weigh as much as so many true ones a class.
    mass = min(_LEARNER["pseudo_labels"] * count, 0.5 * len(pool))
    scores, sure, sure_gram = pool @ first, np.zeros(len(pool), bool), np.zeros_like(gram)
    anchored, pull = scores, _LEARNER["anchor"] / (scores.std() + 1e-9)
    for share in np.linspace(0.1, 0.9, _ROUNDS):
        guesses, was, sure = scores.argmax(axis=1), sure, np.zeros(len(pool), bool)
        runner, winner = np.partition(scores, -2, axis=1)[:, -2:].T
        for label in range(count):
            rows = np.flatnonzero((guesses == label) & (winner > runner))
            sure[rows[np.argsort((runner - winner)[rows])[: int(share * len(rows))]]] = True
        joined, left = pool[sure & ~was], pool[was & ~sure]
        sure_gram += joined.T @ joined
        sure_gram -= left.T @ left
        targets = (np.eye(count, dtype=np.float32)[guesses] - np.float32(1 / count)) * sure[:, None]
        vote = np.float32(mass / max(sure.sum(), mass))
        learnt = _solved(gram + vote * sure_gram, sums + vote * (targets.T @ pool).T, penalty)
        scores = pool @ learnt
        deviation = scores.std() + 1e-9
        scores = scores / deviation + pull * anchored
    return (learnt + deviation * pull * first) / (1 + _LEARNER["anchor"])
