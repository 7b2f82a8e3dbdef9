"""The stock vectors that the base vectors are made from, as a user of gensim would load them."""

from typing import Any


def stock_vectors(lang: str) -> Any:
    """KeyedVectors with a lower-case key for each vector."""
    from gensim.models import KeyedVectors

    if lang == "ru":
        from natasha import NewsEmbedding

        navec = NewsEmbedding()
        words, matrix = navec.vocab.words[:-2], navec.pq.unpack()[:-2]
    else:
        from spacy.vocab import Vocab

        from textmine.plugins.languages.english.packages import VECTORS

        vocab = Vocab().from_disk(VECTORS.fetch() / "vocab")
        rows: dict[str, int] = {}
        for key, row in vocab.vectors.key2row.items():
            rows.setdefault(vocab.strings[key].lower(), row)
        words, matrix = list(rows), vocab.vectors.data[list(rows.values())]
    keyed = KeyedVectors(matrix.shape[1])
    keyed.add_vectors(words, matrix)
    return keyed
