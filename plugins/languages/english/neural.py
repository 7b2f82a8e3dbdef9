"""The accurate tier: a token-classification model from Hugging Face, over our own tokens."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from textmine.api import ModelError
from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.rules import where

# Sentences of like length run together, up to this many word pieces at once.
_BATCH_PIECES = 2048
# A name is kept if its type has this mean probability over its words.
_SURE = 0.9


class Transformer:
    """Tags such as "B-ORG", "I-ORG" and "O". A word has the tag of its first piece."""

    def __init__(self, name: str) -> None:
        try:
            import torch  # noqa: F401
            import transformers
        except ImportError as error:
            raise ModelError(
                f"{name} needs {error.name}, which is not installed",
                "install the extra: pip install 'textmine[neural]'",
            ) from error
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self._model = transformers.AutoModelForTokenClassification.from_pretrained(
                name, use_safetensors=True
            ).eval()
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(
                f"cannot load {name}: {cause}",
                "check the name and the network, or name a folder that holds the model",
            ) from error
        self._labels = self._model.config.id2label
        if not any(label.endswith("-ORG") for label in self._labels.values()):
            raise ModelError(f"{name} does not tag names", "try dslim/bert-base-NER")

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[str]:
        chances = self.chances(words, bounds)
        best = [self._labels[label] for label in chances.argmax(axis=1).tolist()]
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
            for label, chance in enumerate(chances[first:stop].mean(axis=0).tolist()):
                votes[self._labels[label][2:]] += chance
            kind = max(votes, key=votes.__getitem__)
            if votes[kind] >= _SURE:
                tags[first:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - first - 1)
        return tags

    def chances(self, words: Sequence[str], bounds: Ints) -> Matrix:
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
