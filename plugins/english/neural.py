"""The accurate tier: a token-classification model from Hugging Face, over our own tokens."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from textmine.analysis.arrays import Ints
from textmine.errors import ModelError

# Sentences of like length run together, up to this many word pieces at once.
_BATCH_PIECES = 2048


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
        import torch

        starts = bounds.tolist()
        encoded = self._tokenizer(
            [list(words[a:b]) for a, b in pairwise(starts)],
            is_split_into_words=True,
            truncation=True,
            max_length=self._model.config.max_position_embeddings - 2,
            return_overflowing_tokens=True,
        )
        ids, tags, tagged = encoded["input_ids"], ["O"] * len(words), set()
        waiting = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        while waiting:
            size = max(_BATCH_PIECES // len(ids[waiting[0]]), 1)
            rows, waiting = waiting[:size], waiting[size:]
            batch = self._tokenizer.pad({"input_ids": [ids[r] for r in rows]}, return_tensors="pt")
            with torch.inference_mode():
                best = self._model(**batch).logits.argmax(dim=-1).tolist()
            for row, labels in zip(rows, best):
                start = starts[encoded["overflow_to_sample_mapping"][row]]
                for word, label in zip(encoded.word_ids(row), labels):
                    if word is not None and start + word not in tagged:
                        tagged.add(start + word)
                        tags[start + word] = self._labels[label]
        for start in starts[:-1]:  # No name runs on from the sentence before.
            tags[start] = tags[start].replace("I-", "B-")
        return tags


transformer = cache(Transformer)
