"""Building large corpora of articles and of messages, and then changing them and asking them."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import textmine

from .corpora import messages, repeated_wikipedia
from .data import arguments, print_table, records, wikipedia_tenth
from .processes import TEXTMINE, Cost, apart, cost, get_ready, in_turns

Row = list[object]
TEXT = "The central bank raised rates on Monday, Anna Price told reporters in London."
# So many documents are labelled. In the page, each is read for so many seconds.
ANSWERS, READING = 20, 1


def row(job: str, spent: Cost) -> Row:
    return [job, f"{spent.seconds:.2f}", f"{spent.cpu_seconds:.1f}", spent.megabytes]


def timed(workspace: Path, job: str, *lines: list[object]) -> Row:
    """The median of the lines."""
    each = iter(lines)
    (spent,) = in_turns(lambda: cost(TEXTMINE, *next(each), "-w", workspace), runs=len(lines))
    return row(job, spent)


def labelled(workspace: Path) -> tuple[list[str], list[str]]:
    """Six labelled English documents from all over a workspace, and two of its classes."""
    built = textmine.open(workspace).built
    ids = [entry.id for entry in built.entries("en") if entry.label]
    return ids[:: len(ids) // 6][:6], list(built.languages["en"].labels)[:2]


def unlabel(workspace: Path) -> None:
    """Take the labels of one English document in a hundred, so that there are some to ask about."""
    opened = textmine.open(workspace)
    opened.change(labels=dict.fromkeys(opened.built.entries("en")[::100].cells("id")))


def answering(workspace: Path) -> list[float]:
    """The seconds from each line to the next document, in a bot that asks for labels."""
    bot, seconds = textmine.Bot(textmine.open(workspace)), []
    for line in ["/label --next --lang en", *("12"[n % 2] for n in range(ANSWERS))]:
        start = time.perf_counter()
        reply = bot.reply(line)
        if reply.error or not reply.result.documents:
            sys.exit(f"{line}: {reply.error or 'no document was offered'}")
        list(reply.view())
        seconds.append(time.perf_counter() - start)
    return seconds


def paging(workspace: Path) -> list[float]:
    """The seconds from each label to the next text, by the requests that the page makes."""
    opened, direct, seconds = textmine.open(workspace), build_opener(ProxyHandler({})), []
    ids = [each.id for each in opened.label(next=True, top=ANSWERS + 1, lang="en").documents]
    label = next(iter(opened.built.languages["en"].labels))
    with opened.serve(port=0) as server:
        headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}

        def ask(path: str, body: bytes | None = None, **query: object) -> None:
            url = f"{server.url.rstrip('/')}/{path}?{urlencode(query)}"
            direct.open(Request(url, body, headers)).read()

        def side_panels(id: str) -> None:
            for panel in (1, 2, 3):
                ask("page", id=id, panel=panel)

        for id, following in pairwise(ids):
            side_panels(id)
            time.sleep(READING)
            start = time.perf_counter()
            ask("label", json.dumps({"id": id, "label": label}).encode())
            ask("page", id=following)
            ask("page", id=following, panel=0)
            seconds.append(time.perf_counter() - start)
    return seconds


def changes(name: str, data: Path, workspace: Path) -> Iterator[Row]:
    ten, (ids, classes) = workspace.with_name("ten.jsonl"), apart(labelled, workspace)
    news = records(data / "en/r8/test.jsonl.gz")[:10]
    ten.write_text("".join(json.dumps({"text": item["text"]}) + "\n" for item in news))
    jobs = {
        "`status`": [["status"]] * 3,
        "`label`": [["label", id, classes[n % 2], "--add"] for n, id in enumerate(ids[:3])],
        "`remove`": [["remove", id] for id in ids[3:]],
        "add ten documents": [["build", ten]],
    }
    for job, lines in jobs.items():
        yield timed(workspace, f"{name}: {job}", *lines)
    apart(unlabel, workspace)
    first, *later = apart(answering, workspace)
    yield [f"{name}: the first document to label, in a bot", f"{first:.2f}", "", ""]
    yield [f"{name}: the next, the slowest of {len(later)}", f"{max(later):.2f}", "", ""]
    slowest = max(apart(paging, workspace))
    yield [f"{name}: the next in the page, the slowest of {ANSWERS}", f"{slowest:.2f}", "", ""]


def large(data: Path, folder: Path) -> Iterator[Row]:
    workspace = folder / "large"
    news = data / "en/ag-news/train.jsonl.gz", data / "ru/news/train.jsonl.gz"
    if not workspace.exists():
        parts = sorted((data / "en/wikipedia").glob("*.jsonl.gz"))
        yield timed(workspace, "Large: `build`", ["build", *parts, *news])
    english = "--lang", "en"
    jobs = {
        "`graph stats`, the first time": [["graph", "stats", *english]],
        "`graph stats`, again": [["graph", "stats", *english]] * 3,
        "`graph colours`, the first time": [["graph", "colours", *english]],
        "`graph colours`, again": [["graph", "colours", *english]] * 3,
        "`export`": [["export", "--out", folder / "export"]],
        "`report`": [["report", "--out", folder / "report.html"]],
        "`classify --stored`": [["classify", "--stored"]],
        "`evaluate classifier`": [["evaluate", "classifier"]],
        **{
            f"`{name} --text`": [[name, "--text", TEXT]] * 5
            for name in ("annotate", "terms", "classify", "portrait", "related")
        },
    }
    for job, lines in jobs.items():
        yield timed(workspace, f"Large: {job}", *lines)
    yield from changes("Large", data, workspace)


def of_messages(number: int, data: Path, folder: Path) -> Iterator[Row]:
    name, workspace = f"{number:,} messages", folder / f"messages-{number}"
    table = apart(messages, data, folder / "messages.csv", number)
    yield timed(workspace, f"{name}: `build`", ["build", table])
    yield from changes(name, data, workspace)


def of_words(millions: int, data: Path, folder: Path) -> Iterator[Row]:
    articles = apart(repeated_wikipedia, data, folder / "articles.jsonl", millions * 1_000_000)
    name, workspace = f"{millions}M words", folder / f"words-{millions}"
    yield timed(workspace, f"{name}: `build`", ["build", articles])
    yield timed(workspace, f"{name}: `status`", *[["status"]] * 3)
    yield timed(workspace, f"{name}: `search`", *[["search", "rivers that flood"]] * 3)


def workers(data: Path, folder: Path) -> Iterator[Row]:
    tenth = apart(wikipedia_tenth, data, folder)
    annotate = partial(cost, TEXTMINE, "annotate", tenth, "--json", "--workers")
    costs = in_turns(partial(annotate, 1), partial(annotate, 2), runs=3)
    for job, spent in zip(("one worker", "two workers"), costs):
        yield row(f"`annotate`, 1.6M words, {job}", spent)


JOBS = {
    "large": large,
    "100k": partial(of_messages, 100_000),
    "1M": partial(of_messages, 1_000_000),
    "10M": partial(of_words, 10),
    "100M": partial(of_words, 100),
    "workers": workers,
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the workspaces")
    given = parser.parse_args()
    get_ready()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        body = (found for job in given.only for found in JOBS[job](given.data, folder))
        print_table(["Job", "Seconds", "CPU seconds", "MB"], body)


if __name__ == "__main__":
    main()
