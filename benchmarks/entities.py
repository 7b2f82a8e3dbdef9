"""Names, lemmas, dates, money and links, beside natasha's and spaCy's own pipelines.

Only `names` and `transformer`, which are of English, are on unseen data. The rules were developed
against the sets of the other parts, which can show that a change did harm but not how good the
rules are.
"""

import json
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import Any

import textmine
from training.search import Halves, split

from . import stock_annotation as stock
from .data import arguments, print_table, records

Row = Sequence[object]
_GOLD = {"PER": "PERSON", "ORG": "ORG", "LOC": "PLACE"}
_CONTENT = ("NOUN", "VERB", "ADJ")
WEB, FICTION, TWEETS = "en/entities", "en/entities-fiction", "train/en-entities-btc"
TRANSFORMER = '[stages.en-names]\nmodel = "dslim/bert-base-NER"\n'


def ours(texts: Iterable[str], lang: str, settings: str = "") -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "textmine.toml").write_text(settings)
        (folder / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
        found = textmine.open(folder).annotate(folder / "a.jsonl", lang=lang, workers=1)
        return [annotation.as_dict() for annotation in found]


def spans(documents: Iterable[dict[str, Any]], types: Iterable[str]) -> set[Any]:
    return {
        (place, entity["start"], entity["end"], kind)
        for place, document in enumerate(documents)
        for entity in document["entities"]
        if (kind := _GOLD.get(entity["type"], entity["type"])) in types
    }


def f1(found: set[Any], gold: set[Any]) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))


def overlap_f1(found: set[Any], gold: set[Any]) -> float:
    """A span counts if it overlaps one of its type: sets differ on whether "Mr" is in a name."""

    def share_met(some: set[Any], others: set[Any]) -> float:
        covered = {(n, at, kind) for n, start, end, kind in others for at in range(start, end)}
        return mean(any((n, at, kind) in covered for at in range(a, b)) for n, a, b, kind in some)

    return harmonic_mean([share_met(found, gold), share_met(gold, found)])


def _document(record: dict[str, Any]) -> str:
    return record["id"].rpartition("-")[0]


def name_halves(data: Path, name: str) -> Halves:
    """Tweets are split by text, and the others by document."""
    (path,) = data.glob(f"{name}.jsonl*")
    return split(records(path), itemgetter("text") if name == TWEETS else _document)


def whole_documents(sentences: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    documents = []
    for _, own in groupby(sentences, _document):
        text, entities = "", []
        for sentence in own:
            for entity in sentence["entities"]:
                entities.append(entity | {at: entity[at] + len(text) for at in ("start", "end")})
            text += sentence["text"] + "\n\n"
        documents.append({"text": text, "entities": entities})
    return documents


def _name_rows(title: str, held_out: Sequence[dict[str, Any]], settings: str = "") -> Iterator[Row]:
    texts = [document["text"] for document in held_out]
    gold, *found = every = [
        spans(documents, _GOLD.values())
        for documents in (held_out, stock.annotate(texts, "en"), ours(texts, "en", settings))
    ]
    yield f"Exact F1, {title}, {len(gold):,} names", *(f1(some, gold) for some in found)
    yield f"Overlap F1, {title}", *(overlap_f1(some, gold) for some in found)
    if title == "tweets":
        gold, *found = (
            {(n, a, b, kind) for n, a, b, kind in some if "@" not in texts[n][max(a - 2, 0) : b]}
            for some in every
        )
        yield f"Exact F1, handles aside, {len(gold):,} names", *(f1(some, gold) for some in found)


def names(data: Path) -> Iterator[Row]:
    fiction = name_halves(data, FICTION).held_out
    yield from _name_rows("web", name_halves(data, WEB).held_out)
    yield from _name_rows("tweets", name_halves(data, TWEETS).held_out)
    yield from _name_rows("fiction by the sentence", fiction)
    yield from _name_rows("fiction by the document", whole_documents(fiction))


def transformer(data: Path) -> Iterator[Row]:
    return _name_rows("web, by a transformer", name_halves(data, WEB).held_out, TRANSFORMER)


def treebank(path: Path) -> tuple[list[str], list[tuple[int, int, int, str, str]]]:
    """The sentences, and each noun, verb and adjective as (sentence, start, end, lemma, pos)."""
    texts, words, end = [], [], 0
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# text = "):
            texts.append(line.removeprefix("# text = "))
            end = 0
        elif re.match(r"\d+\t", line):
            _, form, lemma, pos, *_ = line.split("\t")
            if (start := texts[-1].find(form, end)) >= 0:
                end = start + len(form)
                if pos in _CONTENT:
                    words.append((len(texts) - 1, start, end, lemma, pos))
    return texts, words


def lemma_errors(found: Sequence[dict[str, Any]], words: Iterable[Any]) -> list[Any]:
    """Case, ё and stress do not count. A word that is not one token is an error."""
    lemmas = {
        (place, token["start"], token["end"]): token["lemma"]
        for place, document in enumerate(found)
        for token in document["tokens"]
    }
    return [word for word in words if _plain(lemmas.get(word[:3], "")) != _plain(word[3])]


def _plain(lemma: str) -> str:
    return lemma.lower().replace("ё", "е").replace("\u0301", "")


def lemmas(data: Path) -> Iterator[Row]:
    for path in sorted(data.glob("*/lemmas*.conllu")):
        lang, (texts, words) = path.parent.name, treebank(path)
        errors = (
            len(lemma_errors(found, words))
            for found in (stock.annotate(texts, lang), ours(texts, lang))
        )
        yield f"Lemma errors in {len(words):,} words, {lang}/{path.stem}", *errors


def values(data: Path) -> Iterator[Row]:
    gold = records(data / "ru/relations.jsonl")
    texts = [document["text"] for document in gold]
    both = stock.annotate(texts, "ru", values=True), ours(texts, "ru")
    for kind in ("DATE", "MONEY"):
        yield f"{kind} span F1, ru", *(f1(spans(d, [kind]), spans(gold, [kind])) for d in both)
        # The gold spans take in a preposition, which neither tool does.
        bare = [_without_prepositions(found, texts, kind) for found in (*both, gold)]
        yield f"{kind} span F1, prepositions aside", f1(bare[0], bare[2]), f1(bare[1], bare[2])


def _without_prepositions(found: Any, texts: Sequence[str], kind: str) -> set[Any]:
    opening = re.compile(r"(?i)((в|во|с|со|к|на|до|по|за|от|из|после|около|более|свыше)\s+)*")
    return {
        (place, opening.match(texts[place], start).end(), end)
        for place, start, end, _ in spans(found, [kind])
    }


def judged_links(gold: dict[str, Any], found: dict[str, Any]) -> tuple[list[Any], dict[Any, bool]]:
    """Whether each distinct link that was found is right, and whether each gold one was found.

    A person is any of their mentions. Positions and organisations match if they overlap, since
    the gold spans nest: both "president" and "president of France".
    """
    by_id = {entity["id"]: entity for entity in gold["entities"]}
    same = {id: entity.get("wikidata") or id for id, entity in by_id.items()}
    for relation in gold["relations"]:
        if relation["type"] in ("ALTERNATIVE_NAME", "ABBREVIATION"):
            old, new = same[relation["tail"]], same[relation["head"]]
            same = {id: new if group == old else group for id, group in same.items()}

    def groups(span: dict[str, Any]) -> set[str]:
        inside = (e for e in by_id.values() if e["start"] < span["end"] > span["start"] < e["end"])
        return {same[entity["id"]] for entity in inside}

    wanted = {
        (relation["type"], same[relation["head"]], same[relation["tail"]]): False
        for relation in gold["relations"]
        if relation["type"] in ("WORKS_AS", "WORKPLACE")
        and by_id[relation["head"]]["type"] == "PERSON"
    }
    verdicts = {}
    for link in found["links"]:
        kind = {"holds_position": "WORKS_AS", "works_at": "WORKPLACE"}.get(link["type"])
        head, tail = found["entities"][link["head"]], found["entities"][link["tail"]]
        if kind and head["type"] == "PERSON":
            hits = wanted.keys() & {(kind, a, b) for a in groups(head) for b in groups(tail)}
            wanted.update(dict.fromkeys(hits, True))
            key = kind, head["name"], tail["normal"]
            verdicts[key] = verdicts.get(key) or bool(hits)
    return list(verdicts.items()), wanted


def links(data: Path) -> Iterator[Row]:
    gold = records(data / "ru/relations.jsonl")
    judged = list(map(judged_links, gold, ours((document["text"] for document in gold), "ru")))
    for title, kinds in [
        ("Person-position-organisation", ("WORKS_AS", "WORKPLACE")),
        ("Person-position", ("WORKS_AS",)),
        ("Person-organisation", ("WORKPLACE",)),
    ]:
        right = [ok for verdicts, _ in judged for key, ok in verdicts if key[0] in kinds]
        met = [ok for _, wanted in judged for key, ok in wanted.items() if key[0] in kinds]
        yield f"{title} links, precision", "none", sum(right) / len(right)
        yield f"{title} links, recall", "none", sum(met) / len(met)


PARTS: dict[str, Callable[[Path], Iterator[Row]]] = {
    part.__name__: part for part in (names, lemmas, values, links, transformer)
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=["names"])
    given = parser.parse_args()
    rows = (row for name in given.only for row in PARTS[name](given.data))
    print_table(["Measure", "Stock", "textmine"], rows)


if __name__ == "__main__":
    main()
