"""Russian names in fiction, split by chapter, and each novel's most mentioned people to judge."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.search import Halves, is_held_out, split

from . import stock_annotation as stock
from .data import arguments, print_table, records
from .entities import Row, f1, ours, overlap_f1, spans

_TYPES = ("PERSON", "ORG", "PLACE")
_NOVEL = "ru/novels/Достоевский/Преступление_и_наказание.txt.gz"
_PEOPLE = 15


def _text(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def chapter_halves(data: Path) -> Halves:
    """The paragraphs have no chapters, so these are found by their first words in the novel."""

    def opening(text: str) -> str:
        return re.sub("[^а-я]", "", text[:200].lower().replace("ё", "е"))[:25]

    firsts = set(map(opening, re.split(r"(?m)^\s*[IVX]+\s*$", _text(data / _NOVEL))[1:]))
    halves, chapter = Halves([], []), 0
    for paragraph in records(data / "ru/entities-fiction.jsonl.gz"):
        chapter += opening(paragraph["text"]) in firsts
        (halves.held_out if is_held_out(str(chapter)) else halves.tuning).append(paragraph)
    return halves


def names(data: Path) -> Iterator[Row]:
    news = split(records(data / "ru/entities.jsonl"), lambda record: record["id"])
    for title, halves in [("fiction", chapter_halves(data)), ("news", news)]:
        texts = [document["text"] for document in halves.held_out]
        gold, *found = (
            spans(documents, _TYPES)
            for documents in (halves.held_out, stock.annotate(texts, "ru"), ours(texts, "ru"))
        )
        yield f"Exact F1, Russian {title}, {len(gold):,} names", *(f1(some, gold) for some in found)
        yield f"Overlap F1, Russian {title}", *(overlap_f1(some, gold) for some in found)


def people(data: Path) -> Iterator[Row]:
    for path in sorted(data.glob("*/novels/*/*.txt.gz")):
        (found,) = ours([_text(path)], path.parts[-4])
        for name, forms in _commonest(found["entities"]):
            told = ", ".join(f"{form} {count}" for form, count in forms.most_common())
            yield path.name.removesuffix(".txt.gz"), name, told


def _commonest(entities: list[dict[str, Any]]) -> list[tuple[str, Counter[str]]]:
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for each in entities:
        if each["type"] == "PERSON":
            forms[each["name"]][" ".join(filter(None, (each["title"], each["normal"])))] += 1
    return sorted(forms.items(), key=lambda pair: -pair[1].total())[:_PEOPLE]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--people", action="store_true", help="list the novels' people instead")
    given = parser.parse_args()
    if given.people:
        print_table(["Novel", "Name", "Mentions"], people(given.data))
    else:
        print_table(["Measure", "natasha", "textmine"], names(given.data))


if __name__ == "__main__":
    main()
