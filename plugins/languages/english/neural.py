"""The accurate tier: a token-classification model from Hugging Face, over our own tokens."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from textmine.api import ModelError
from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.models import load_transformer
from textmine.toolkit.rules import where

# Sentences of like length run together, up to this many word pieces at once.
_BATCH_PIECES = 2048
# A name is kept if its type has this mean probability over its words.
_LEAST_PROBABILITY = 0.9


class Transformer:
    """Tags such as "B-ORG", "I-ORG" and "O". A word has the tag of its first piece."""

    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_transformer(name, "AutoModelForTokenClassification")
        self._labels = self._model.config.id2label
        if not any(label.endswith("-ORG") for label in self._labels.values()):
            raise ModelError(f"{name} does not tag names", "try dslim/bert-base-NER")

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[str]:
        probabilities = self._probabilities(words, bounds)
        best = [self._labels[label] for label in probabilities.argmax(axis=1).tolist()]
        opening = set(bounds.tolist())
        runs: list[list[int]] = []
        for at in where("O".__ne__, best):
            # A name goes on at any "I-" tag, even if the model has changed its mind about the type.
            if runs and runs[-1][1] == at and at not in opening and best[at][0] == "I":
                runs[-1][1] += 1
            else:
                runs.append([at, at + 1])
        tags = ["O"] * len(words)
        for first, stop in runs:
            votes: dict[str, float] = defaultdict(float)
            for label, probability in enumerate(probabilities[first:stop].mean(axis=0).tolist()):
                votes[self._labels[label][2:]] += probability
            kind = max(votes, key=votes.__getitem__)
            if votes[kind] >= _LEAST_PROBABILITY:
                tags[first:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - first - 1)
        return tags

    def _probabilities(self, words: Sequence[str], bounds: Ints) -> Matrix:
        """Each word's probability of each label."""
        import torch

        starts = bounds.tolist()
        encoded = self._tokenizer(
            [list(words[a:b]) for a, b in pairwise(starts)],
            is_split_into_words=True,
            truncation=True,
            max_length=self._model.config.max_position_embeddings - 2,
            return_overflowing_tokens=True,
        )
        ids, tagged = encoded["input_ids"], set()
        found = np.zeros((len(words), len(self._labels)), np.float32)
        waiting = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        while waiting:
            size = max(_BATCH_PIECES // len(ids[waiting[0]]), 1)
            rows, waiting = waiting[:size], waiting[size:]
            batch = self._tokenizer.pad({"input_ids": [ids[r] for r in rows]}, return_tensors="pt")
            with torch.inference_mode():
                scores = self._model(**batch).logits.softmax(dim=-1).numpy()
            for row, pieces in zip(rows, scores):
                start = starts[encoded["overflow_to_sample_mapping"][row]]
                for word, piece in zip(encoded.word_ids(row), pieces):
                    if word is not None and start + word not in tagged:
                        tagged.add(start + word)
                        found[start + word] = piece
        return found


transformer = cache(Transformer)
