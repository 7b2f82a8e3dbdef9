"""Put an analyst's questions to the bot, print its replies, and total the verdicts on file.

A question that starts with + follows up the one before. The verdicts are model-labelled, from
reading the replies of the first run; `line` is what each question was then taken for.
"""

import gzip
import tempfile
from collections import Counter
from contextlib import chdir
from itertools import groupby
from pathlib import Path

import textmine

from .data import arguments, print_table, rows

VERDICTS = ("useful", "wrong", "refused")
HALVED = "ru/news/test.jsonl.gz"  # Its articles are long, so every second one is enough.


def source(data: Path, corpus: str, scratch: Path) -> Path:
    """The file to build for `corpus`."""
    if corpus != HALVED:
        return data / corpus
    lines = gzip.decompress((data / corpus).read_bytes()).splitlines(keepends=True)
    (scratch / "news.jsonl").write_bytes(b"".join(lines[::2]))
    return scratch / "news.jsonl"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--workspaces", type=Path, help="a folder in which to keep the builds")
    given, shares = parser.parse_args(), []
    questions = rows(Path(__file__).with_suffix(".tsv"))
    data, kept = given.data.resolve(), given.workspaces and given.workspaces.resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):  # Some questions export.
        for corpus, group in groupby(questions, lambda row: row["corpus"]):
            folder = (kept or Path(scratch)) / Path(corpus).parts[1].partition(".")[0]
            built = textmine.build(source(data, corpus, Path(scratch)), workspace=folder)
            bot = textmine.Bot(built)
            asked, conversation = list(group), 0
            for row in asked:
                conversation += not row["question"].startswith("+")
                reply = bot.reply(row["question"].lstrip("+"), conversation)
                same = (reply.line or "") == row["line"]
                note = row["verdict"] if same else "not read so when it was labelled"
                print(f"› {row['question']}  ({note})\n{reply.text}\n")
            verdicts = Counter(row["verdict"] for row in asked)
            shares.append([corpus, len(asked), *(verdicts[verdict] for verdict in VERDICTS)])
    print_table(["First run", "questions", *VERDICTS], shares)


if __name__ == "__main__":
    main()
