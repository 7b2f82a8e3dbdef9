"""A token-classification model from Hugging Face in the recogniser's place, over our tokens."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from textmine.api import ModelError
from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.models import load_transformer

# Sentences of like length run together, up to this many word pieces at once.
_BATCH_PIECES = 2048


class Transformer:
    """Gives each word's probability of each of the `labels`: those of its first piece."""

    def __init__(self, name: str) -> None:
        # RoBERTa's pieces hold the space before a word, which words given one by one lack.
        self._tokenizer, self._model = load_transformer(
            name, "AutoModelForTokenClassification", add_prefix_space=True
        )
        labels = self._model.config.id2label
        self.labels: Sequence[str] = [labels[at] for at in range(len(labels))]
        if not any(label.endswith("-ORG") for label in self.labels):
            raise ModelError(f"{name} does not tag names", "try dslim/bert-base-NER")

    def __call__(self, words: Sequence[str], bounds: Ints) -> Matrix:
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
        found = np.zeros((len(words), len(self.labels)), np.float32)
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
