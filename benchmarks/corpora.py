"""Large corpora, made from the public ones by repetition with changed words."""

import csv
import json
import random
import re
from collections import defaultdict
from pathlib import Path

from .data import records

_MESSAGE_WORDS = 10


def messages(data: Path, path: Path, number: int, seed: int = 0) -> Path:
    """A table of labelled messages: runs of `ag-news` with two words from others of their class."""
    chance, by_label = random.Random(seed), defaultdict(list)
    for part in ("train", "test"):
        for record in records(data / f"en/ag-news/{part}.jsonl.gz"):
            if len(words := record["text"].split()) > _MESSAGE_WORDS:
                by_label[record["label"]].append(words)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text", "label"])
        for id in range(number):
            label = chance.choice(list(by_label))
            words = chance.choice(by_label[label])
            start = chance.randrange(len(words) - _MESSAGE_WORDS + 1)
            words = words[start : start + _MESSAGE_WORDS]
            for place in chance.sample(range(_MESSAGE_WORDS), 2):
                words[place] = chance.choice(chance.choice(by_label[label]))
            table.writerow([f"m{id}", " ".join(words), label])
    return path


def repeated_wikipedia(data: Path, path: Path, words: int, seed: int = 0) -> Path:
    """So many words of articles. In each later copy of one, a tenth of its long words are others.

    One in twenty of those is new to the corpus, so that the vocabulary goes on growing.
    """
    chance, long_word = random.Random(seed), re.compile(r"\b[a-z]{5,}\b")
    articles = [a for part in sorted(data.glob("en/wikipedia/*.jsonl.gz")) for a in records(part)]
    stock = long_word.findall(" ".join(article["text"] for article in articles[::10]))

    def changed(found: re.Match[str]) -> str:
        if (draw := chance.random()) >= 0.1:
            return found[0]
        return chance.choice(stock) if draw >= 0.005 else found[0][:3] + chance.choice(stock)[-3:]

    with path.open("w", encoding="utf-8") as file:
        number = 0
        while words > 0:
            text = articles[number % len(articles)]["text"]
            text = long_word.sub(changed, text) if number >= len(articles) else text
            file.write(json.dumps({"id": f"a{number}", "text": text}) + "\n")
            number, words = number + 1, words - len(text.split())
    return path
