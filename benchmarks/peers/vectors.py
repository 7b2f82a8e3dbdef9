"""vectors.py train|similar|puzzles ...: gensim's own way with each job."""

import sys


def train(file: str, out: str, dim: str, workers: str) -> None:
    from gensim.models import Word2Vec

    model = Word2Vec(corpus_file=file, sg=1, vector_size=int(dim), workers=int(workers), epochs=5)
    model.wv.save_word2vec_format(out, binary=True)


def similar(saved: str, word: str) -> None:
    from gensim.models import KeyedVectors

    print(KeyedVectors.load(saved, mmap="r").most_similar(word))


def puzzles(saved: str, file: str) -> None:
    from gensim.models import KeyedVectors

    vectors, right = KeyedVectors.load(saved, mmap="r"), 0
    with open(file, encoding="utf-8") as lines:
        for *clues, solution in (line.rstrip("\n").split("\t") for line in lines):
            if known := [clue for clue in clues if clue in vectors]:
                right += vectors.most_similar(known)[0][0] == solution
    print(right)


if __name__ == "__main__":
    {"train": train, "similar": similar, "puzzles": puzzles}[sys.argv[1]](*sys.argv[2:])
