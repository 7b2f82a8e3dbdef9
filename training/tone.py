"""Extend the sentiment lexicons to other words, and write what is learnt beside the plugin.

Kernel ridge regression spreads the listed valences over the base vectors (navec's and those of
spaCy's `en_core_web_lg`, both under the MIT licence). Ordinal regression on the model-written
texts of `tone_texts/` then corrects them. No other data is used, and nothing is random.
"""

from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

import textmine
from textmine.api import Language, Source
from textmine.artifacts import Tone
from textmine.artifacts.vectors import Vectors
from textmine.plugins.tone.lexicon import (
    LANGUAGES,
    Listing,
    SentimentLexicon,
    learnt_path,
    when_negated,
)
from textmine.plugins.tone.scoring import SHIFTS, Scorer
from textmine.plugins.tone.tokens import Tokens
from textmine.toolkit.arrays import Matrix, blocks
from textmine.toolkit.spelling import fold

# So many of the commonest words get a valence. The first of them are neutral unless listed.
WORDS, COMMON = 40_000, 2_500
# The ridge penalties: of the spreading, of one weight's correction, and of a direction's.
SPREADING, OF_A_WORD, OF_A_DIRECTION = 0.5, 10.0, 40.0
# How sharply a sum of valences decides the class, and the least correction that is kept.
SHARPNESS, LEAST = 2.0, 0.1


# Vectors hold prejudices, so no word this close to a name for a group of people gets a tone.
GROUPS = """
black white asian african arab mexican indian chinese russian jew jewish muslim christian atheist
gay lesbian transgender woman man girl immigrant refugee disabled deaf elderly liberal
conservative русский украинец таджик узбек армянин чеченец цыган еврей негр китаец американец
кавказский украинский мусульманин православный атеист гей лесбиянка женщина мужчина мигрант
беженец инвалид пенсионер либерал
"""
NEAR_A_GROUP = 0.4


def common_words(base: Vectors) -> dict[str, int]:
    """Each one's row, the commonest first. Names have no tone."""
    rows = np.argsort(-base.frequency, kind="stable")[:WORDS]
    groups = base.vectors[[row for row in map(base.find, GROUPS.split()) if row is not None]]
    rows = rows[(base.vectors[rows] @ groups.T).max(axis=1) < NEAR_A_GROUP].tolist()
    return {fold(w): row for row in rows if (w := base.terms[row]).isalpha() and w.islower()}


def spread(lexicon: Listing, base: Vectors) -> dict[str, float]:
    """A valence for each common word that the lexicon lacks."""

    def kernel(rows: Matrix, others: Matrix) -> Matrix:
        cosines = np.maximum(rows @ others.T, 0)
        return cosines * cosines

    words = common_words(base)
    known = dict.fromkeys(list(words.values())[:COMMON], 0.0)
    known |= {words[word]: v for word, v in lexicon.listed.items() if word in words}
    seeds = base.vectors[list(known)]
    gram = kernel(seeds, seeds) + SPREADING * np.eye(len(seeds))
    dual = np.linalg.solve(gram, list(known.values()))
    others = [word for word in words if word not in lexicon.listed]
    vectors = base.vectors[[words[word] for word in others]]
    found = np.concatenate([kernel(vectors[part], seeds) @ dual for part in blocks(len(others))])
    return dict(zip(others, found.tolist()))


def examples(lang: str) -> tuple[Tokens, np.ndarray]:
    """The model-written texts, and their classes as -1, 0 and 1."""
    texts, classes, current = [], [], 0
    path = Path(__file__).with_name("tone_texts") / f"{lang}.txt"
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            current = Tone.CLASSES.index(line.strip("[]")) - 1
        else:
            texts.append({"text": line})
            classes.append(current)
    return Tokens.of(list(textmine.open().analyse(Source(texts), lang, 1))), np.array(classes)


def corrections(
    language: Language, base: Vectors, valences: dict[str, float], tokens: Tokens, classes: Matrix
) -> dict[str, tuple[float, float]]:
    """The valences as the examples correct them. Words with like vectors are corrected alike."""
    content = (word for word in valences if len(word) > 2 and word not in language.stop_words)
    prior = {word: (valences[word], float(when_negated(valences[word]))) for word in content}
    lexicon = Listing(language.code, prior)
    (cues,) = Scorer(tokens, language, SentimentLexicon(lexicon.tables))
    size, words = len(lexicon.entries), common_words(base)
    cells = cues.documents, 2 * cues.entries + cues.negated
    design = sparse.csr_array((cues.factors * cues.shares, cells), (len(classes), 2 * size))
    start = design @ lexicon.tables["weights"].ravel()
    edge = SHIFTS["scale"] * np.arctanh(Tone.NEUTRAL)
    # Function words, and entries that are listed as having no tone, stay as they are.
    free = np.array(
        [lexicon.listed.get(e) != 0 and e not in language.stop_words for e in lexicon.entries]
    )
    design = design @ sparse.diags_array(free.repeat(2) * 1.0)
    vectors = base.vectors[[words.get(entry, 0) for entry in lexicon.entries]].astype(float)
    vectors *= (free & [entry in words for entry in lexicon.entries])[:, None]
    # What a corrected text's sum is a linear function of: one number for each example.
    plain = design[:, ::2] @ vectors
    gram = (design @ design.T).toarray() / OF_A_WORD + plain @ plain.T / OF_A_DIRECTION
    # Each text is on one side of each of the two edges of neutrality.
    sides, edges = np.where([classes >= 0, classes > 0], 1, -1), np.array([[-edge], [edge]])

    def loss(dual: Matrix) -> tuple[float, Matrix]:
        shift = gram @ dual
        margins = SHARPNESS * sides * (start + shift - edges)
        slopes = -SHARPNESS * (sides * expit(-margins)).sum(axis=0)
        return np.logaddexp(0, -margins).sum() + dual @ shift / 2, gram @ slopes + shift

    dual = minimize(loss, np.zeros(len(classes)), jac=True, method="L-BFGS-B", tol=1e-12).x
    change = (design.T @ dual).reshape(size, 2) / OF_A_WORD
    change[:, 0] += vectors @ (plain.T @ dual) / OF_A_DIRECTION
    change += [prior.get(entry, (0, 0)) for entry in lexicon.entries]
    # A rare word's faint valence is noise.
    least = dict.fromkeys(list(words)[:COMMON], LEAST)
    return {
        entry: (round(plain, 1) + 0.0, round(negated, 1) + 0.0)
        for entry, (plain, negated) in sorted(zip(lexicon.entries, change.tolist()))
        if max(abs(plain), abs(negated)) >= least.get(entry, 3 * LEAST)
    }


def main() -> None:
    workspace = textmine.open()
    for lang in LANGUAGES:
        base = workspace.built.space(lang, "base").base
        valences = spread(Listing(lang, {}), base)
        learnt = corrections(workspace.language(lang), base, valences, *examples(lang))
        lines = ["entry\tplain\tnegated", *(f"{e}\t{a:g}\t{b:g}" for e, (a, b) in learnt.items())]
        learnt_path(lang).write_text("\n".join(lines) + "\n", encoding="utf-8")
        print(f"{lang}: {len(learnt):,} entries")


if __name__ == "__main__":
    main()
