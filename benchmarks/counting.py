"""Whether `count` agrees with pandas over `export`, and how fast a bot counts."""

import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import textmine

from .data import arguments, print_table

# Each set's fields to select and group by, a number to average, and the start of some words.
SETS = {
    "en/speeches.jsonl.gz": (["party", "year"], "year", "terror"),
    "en/tweets.csv.gz": (["airline", "sentiment", "reason"], "words", "delay"),
    "ru/financial-news.csv.gz": (["source", "month"], "score", "нефт"),
    "ru/reviews.csv.gz": (["bank", "rating"], "rating", "кредит"),
}
TRIALS, REPEATS = 100, 5


def agreements(workspace: textmine.Workspace, fields: list[str], number: str, stem: str) -> int:
    """In how many random selections every group's figures are those of pandas."""
    with tempfile.TemporaryDirectory() as folder:
        workspace.export(out=Path(folder), format="csv")
        frame = pd.read_csv(Path(folder, "documents.csv"), keep_default_na=False, na_values=[""])
    if "month" in fields:
        frame["month"] = frame["date"].str[:7]
    # The mentions are counted in the texts, with no help from the index. A link has no words.
    texts = frame["text"].str.replace(r"\S+://\S+", " ", regex=True)
    frame["mentions"] = texts.str.count(rf"(?<![^\W_]){stem}", flags=re.IGNORECASE)
    draw, agreed = random.Random(0), 0
    for _ in range(TRIALS):
        where, part = [], frame
        for name in draw.sample([*fields, number], draw.randint(0, 2)):
            if values := part[name].dropna().tolist():
                value, ordered = draw.choice(values), pd.api.types.is_numeric_dtype(part[name])
                where.append(f"{name}{'>=' if ordered else '='}{value}")
                part = part[part[name] >= value if ordered else part[name] == value]
        by, terms = draw.choice(fields), draw.choice([[], [f"{stem}*"]])
        rows = workspace.count(*terms, where=where, by=by, mean=number).rows
        found = {row.group: (row.documents, row.mentions or 0, row.mean) for row in rows}
        held = part[part["mentions"] > 0] if terms else part.assign(mentions=0)
        expected = {
            None if pd.isna(name) else name: (len(of), of["mentions"].sum(), of[number].mean())
            for name, of in held.groupby(by, dropna=False)
        }
        agreed += _same({name: row for name, row in found.items() if row[0]}, expected)
    return agreed


def _same(found: dict[Any, Any], expected: dict[Any, Any]) -> bool:
    return found.keys() == expected.keys() and all(
        np.allclose(np.array(found[name], float), expected[name], equal_nan=True) for name in found
    )


def checks(data: Path, folder: Path) -> Iterator[list[object]]:
    for name, plan in SETS.items():
        workspace = textmine.build(data / name, workspace=folder / name.replace("/", "-"))
        yield [name, f"{agreements(workspace, *plan)} of {TRIALS}"]


def timings(path: Path, where: str, by: str) -> Iterator[list[object]]:
    """Of its commonest term, its hundredth, a wildcard, and a phrase of two function words."""
    workspace = textmine.open(path)
    bot, lang = textmine.Bot(workspace), workspace.built.language()
    terms = workspace.built.lexicon(lang).terms
    queries = terms[0], terms[100], f"{terms[100][:3]}*", "и в" if lang == "ru" else "of the"
    lines = [f'/{name} "{query}"' for name in ("count", "concordance") for query in queries]
    for line in [*lines, f'/count "{terms[100]}" --by {by}', "/keywords", f"/keywords --by {by}"]:
        seconds = []
        for _ in range(REPEATS + 1):
            started = time.perf_counter()
            reply = bot.reply(f'{line} --where "{where}"')
            seconds.append(time.perf_counter() - started)
            if reply.error:
                raise SystemExit(f"{line}: {reply.error}")
        yield [f"`{line}`", round(1000 * seconds[0]), round(1000 * statistics.median(seconds[1:]))]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--time", type=Path, help="time a bot on this workspace instead")
    parser.add_argument("--where", default="words>10", help="the timed questions' condition")
    parser.add_argument("--by", default="label", help="the field that they group by")
    parser.add_argument("--keep", type=Path, help="a folder to keep the four workspaces in")
    given = parser.parse_args()
    if given.time:
        rows = timings(given.time, given.where, given.by)
        print_table(["Question", "First, ms", "Then, ms"], rows)
        return
    with tempfile.TemporaryDirectory() as folder:
        rows = checks(given.data, given.keep or Path(folder))
        print_table(["Set", "Selections that agree"], rows)


if __name__ == "__main__":
    main()
