"""build.py LANG FILE [LANG FILE...]: annotate on two cores, join phrases, train, and classify."""

import os
import sys

from .annotate import ANNOTATORS, read

CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


def lemmas(lang: str, texts: list[str]) -> list[list[str]]:
    return [
        [lemma.lower() for _, _, lemma, pos in found["tokens"] if pos in CONTENT]
        for found in ANNOTATORS[lang](texts)
    ]


def main() -> None:
    from loky import ProcessPoolExecutor

    for lang, path in zip(sys.argv[1::2], sys.argv[2::2]):
        records = read(path)
        chunks = [[r["text"] for r in records[i : i + 50]] for i in range(0, len(records), 50)]
        with ProcessPoolExecutor(2, env={"OPENBLAS_NUM_THREADS": "1"}) as pool:
            documents = [d for part in pool.map(lemmas, [lang] * len(chunks), chunks) for d in part]

        from gensim.models import Phrases, Word2Vec
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.svm import LinearSVC

        phrases = Phrases(documents, min_count=3).freeze()
        documents = [phrases[document] for document in documents]
        Word2Vec(documents, sg=1, min_count=3, workers=os.cpu_count())
        features = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(documents)
        if "label" in records[0]:
            LinearSVC().fit(features, [record["label"] for record in records])


if __name__ == "__main__":
    from benchmarks.peers import build

    build.main()
