"""How many plain questions reach the right command with the right words."""

import argparse
from pathlib import Path

import textmine
from textmine.toolkit.spelling import fold

from .data import rows

COMMANDS = {"neighbours": "similar", "odd-one-out": "odd", "out-of-scope": None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).with_name("questions.tsv")
    parser.add_argument(
        "file", type=Path, nargs="?", default=default, help="lang, question, intent, words"
    )
    bot, right = textmine.Bot(), 0
    questions = rows(parser.parse_args().file)
    for number, row in enumerate(questions):
        reply = bot.reply(row["question"], conversation=number)
        words = [fold(word) for word in (row["words"] or "").split(",") if word]
        expected = COMMANDS.get(row["intent"], row["intent"]), words
        if (reply.command, [fold(term) for term in reply.terms]) == expected:
            right += 1
        else:
            print(f"{row['question']}  ->  {reply.command} {reply.terms}, not {expected}")
    print(f"{right} of {len(questions)} right")


if __name__ == "__main__":
    main()
