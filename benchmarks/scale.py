"""Building all of the Wikipedia sample and a tenth of it, adding to it, and asking it."""

import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .data import arguments, print_table, records, wikipedia_tenth
from .processes import TEXTMINE, cost, in_turns


def measured(data: Path, folder: Path) -> Iterator[list[object]]:
    parts = sorted((data / "en/wikipedia").glob("*.jsonl.gz"))
    tenth, ten = wikipedia_tenth(data, folder), folder / "ten.jsonl"
    news = records(data / "en/r8/test.jsonl.gz")[:10]
    ten.write_text("".join(json.dumps({"text": item["text"]}) + "\n" for item in news))
    jobs = {
        "Build a tenth": ["build", tenth, "-w", folder / "tenth"],
        "Build all": ["build", *parts, "-w", folder / "all"],
        "Add ten documents": ["build", ten, "-w", folder / "all"],
        "First answer": ["similar", "river", "-w", folder / "all"],
    }
    for job, words in jobs.items():
        spent = cost(TEXTMINE, *words)
        yield [job, f"{spent.seconds:.1f}", spent.megabytes]
    annotate = partial(cost, TEXTMINE, "annotate", tenth, "--json", "--workers")
    costs = in_turns(partial(annotate, 1), partial(annotate, 2), runs=3)
    for job, spent in zip(("one worker", "two workers"), costs):
        yield [f"Annotate a tenth, {job}", f"{spent.seconds:.1f}", spent.megabytes]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the workspaces")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        print_table(["Job", "Seconds", "MB"], measured(given.data, folder))


if __name__ == "__main__":
    main()
