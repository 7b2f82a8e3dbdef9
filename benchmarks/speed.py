"""Build time and memory, and the first answer beside gensim's."""

import sys
import tempfile
from pathlib import Path

import textmine

from .data import arguments, print_table
from .processes import TEXTMINE, cost

PEER = """
import sys
from gensim.models import KeyedVectors
print(KeyedVectors.load(sys.argv[1], mmap="r").most_similar("oil"))
"""


def main() -> None:
    data = arguments(__doc__).parse_args().data
    textmine.open().models_fetch()
    with tempfile.TemporaryDirectory() as folder:
        workspace, vectors = Path(folder, "workspace"), Path(folder, "vectors")
        inputs = data / "ru/news/test.jsonl.gz", data / "en/ag-news/train.jsonl.gz"
        costs = {
            "first build": cost(TEXTMINE, "build", *inputs, "-w", workspace),
            "second build": cost(TEXTMINE, "build", *inputs, "-w", workspace),
            "first answer": cost(TEXTMINE, "similar", "oil", "-w", workspace, runs=9),
        }
        from gensim.models import KeyedVectors

        base = textmine.open().built.space("en").base
        keyed = KeyedVectors(base.vectors.shape[1])
        keyed.add_vectors(list(base.terms), base.vectors)
        keyed.save(str(vectors))
        costs["first answer, gensim"] = cost(sys.executable, "-c", PEER, vectors, runs=9)
    print_table(["Job", "Seconds", "MB"], [(k, c.seconds, c.megabytes) for k, c in costs.items()])


if __name__ == "__main__":
    main()
