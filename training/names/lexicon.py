"""What spaCy's large model knows of each word, whatever its case."""

import json
from collections import defaultdict

import numpy as np

from textmine.plugins.languages.english.packages import VECTORS
from textmine.plugins.languages.english.recogniser import COMMONEST
from textmine.toolkit.arrays import Matrix, unit

_WORDS = 160_000
_UNSEEN_RANK = 1_000_000


def lexicon() -> tuple[list[str], Matrix]:
    """Words, and after a row of zeros, each one's vector and how common its spellings are."""
    import srsly
    from spacy.strings import hash_string

    folder = VECTORS.fetch() / "vocab"
    strings = {hash_string(s): s for s in json.loads((folder / "strings.json").read_bytes())}
    # A word's ranks in lower case, with a capital, and in capitals. They share one vector.
    ranks: dict[str, list[int]] = defaultdict(lambda: [_UNSEEN_RANK] * 3)
    rows: dict[str, int] = {}
    for rank, (key, row) in enumerate(srsly.read_msgpack(folder / "key2row").items()):
        form = strings.get(key, " ")
        plain = form.replace(".", "").replace("&", "").replace("'", "").isalpha() and len(form) < 20
        if plain or (rank < 20_000 and not form.isspace()):
            word = form.lower()
            case = 0 if form == word else 2 if form.isupper() else 1
            ranks[word][case] = min(ranks[word][case], rank)
            rows.setdefault(word, row)
    words = list(rows)[:_WORDS]
    words[COMMONEST:] = sorted(words[COMMONEST:])  # They compress better so.
    vectors = unit(np.load(folder / "vectors")[[rows[word] for word in words]]) * 12
    logs = np.log(np.array([ranks[word] for word in words]) + 100) - 11.5
    known = np.hstack([vectors, logs, 2 * np.diff(logs), logs.min(axis=1, keepdims=True)])
    return words, np.pad(known, ((1, 0), (0, 0))).astype(np.float32)
