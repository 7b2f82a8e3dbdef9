"""Put an analyst's questions to the bot, print its replies, and total the verdicts on file.

A question that starts with + follows up the one before. The verdicts are model-labelled, from
reading the replies of the first run; `line` is what each question was then taken for.
"""

import tempfile
from collections import Counter
from contextlib import chdir
from itertools import groupby
from pathlib import Path

import textmine

from .data import arguments, print_table, rows

VERDICTS = ("useful", "wrong", "refused")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--workspaces", type=Path, help="a folder in which to keep the builds")
    given, shares = parser.parse_args(), []
    questions = rows(Path(__file__).with_suffix(".tsv"))
    data, kept = given.data.resolve(), given.workspaces and given.workspaces.resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):  # Some questions export.
        for corpus, group in groupby(questions, lambda row: row["corpus"]):
            folder = (kept or Path(scratch)) / Path(corpus).name.partition(".")[0]
            bot = textmine.Bot(textmine.build(data / corpus, workspace=folder))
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
