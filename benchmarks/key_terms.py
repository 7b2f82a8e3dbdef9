"""Key terms beside YAKE on the held-out half: F1 of the top ten against key phrases, stemmed."""

import time
from statistics import mean

import yake

import textmine
from training.key_terms import SETS, halves, stemmed

from .data import arguments, print_table


def measured(data, lang):
    documents = halves(data, lang).held_out

    def stems(phrases):
        return {stemmed(phrase, lang) for phrase in phrases}

    def row(method, extract):
        start = time.process_time()
        found = extract()
        seconds = time.process_time() - start
        pairs = [(stems(f), stems(d["keyphrases"])) for f, d in zip(found, documents, strict=True)]
        return lang, method, mean(2 * len(a & b) / (len(a) + len(b)) for a, b in pairs), seconds

    def ours(inputs):
        results = textmine.open().terms(inputs, lang=lang, workers=1)
        return [[item.term for item in result.terms] for result in results]

    yield row("textmine", lambda: ours(documents))
    yield row("textmine, each document alone", lambda: [ours(d)[0] for d in documents])
    for words in (1, 2, 3):
        peer = yake.KeywordExtractor(lan=lang, n=words, top=10).extract_keywords
        yield row(
            f"YAKE, up to {words} words",
            lambda peer=peer: [[phrase for phrase, _ in peer(d["text"])] for d in documents],
        )


def main() -> None:
    data = arguments(__doc__).parse_args().data
    rows = (row for lang in SETS for row in measured(data, lang))
    print_table(["Language", "Method", "F1@10", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
