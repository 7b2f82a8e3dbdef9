"""Sentence probabilities from a causal language model. It needs the `neural` extra."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

import numpy as np

from textmine.api import Effect, UsageError, language_data, progress, require
from textmine.toolkit.arrays import Vector
from textmine.toolkit.models import load_transformer

from .seeds import HERE

ModelName = Annotated[
    str | None, "The language model, by name or folder. In English, GPT-2.", Effect.READS_FILES
]
_TOKENS_A_BATCH = 1000


def model_for(lang: str, name: str | None) -> str:
    if name is None and lang != "en":
        raise UsageError("GPT-2 knows only English", "name a causal language model with --model")
    return name or "openai-community/gpt2"


@cache
def _loaded(name: str) -> tuple[Any, Any]:
    with progress(f"Loading {name}, which is downloaded the first time"):
        return load_transformer(name, "AutoModelForCausalLM")


def log_probabilities(name: str, sentences: Sequence[str]) -> Vector:
    require(Effect.TAKES_LONG, "a language model")
    tokenizer, model = _loaded(name)
    import torch

    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    rows = [[start, *row] for row in tokenizer(list(sentences), add_special_tokens=False).input_ids]
    lengths = np.array([len(row) for row in rows])
    if lengths.max() > getattr(model.config, "max_position_embeddings", 1024):
        raise UsageError(f"a sentence is too long for {name}", "give a shorter one")
    found = np.zeros(len(rows))
    # Rows of one length go together, and so need no padding.
    for length in np.unique(lengths):
        places = np.flatnonzero(lengths == length)
        for batch in np.array_split(
            places, min(len(places), 1 + len(places) * length // _TOKENS_A_BATCH)
        ):
            tokens = torch.tensor([rows[place] for place in batch])
            with torch.inference_mode():
                scores = model(tokens).logits[:, :-1].log_softmax(-1)
            found[batch] = scores.gather(2, tokens[:, 1:, None]).sum((1, 2)).numpy()
    return found


def is_a(lang: str, name: str | None, pairs: Sequence[tuple[str, str]]) -> Vector:
    """For each (x, y), the log odds of "an x is a y" against "a y is an x"."""
    model = model_for(lang, name)
    rules = language_data(HERE / lang / "rules.toml")["is_a"]

    def noun(word: str) -> str:
        return rules["before_vowel" if word[0].lower() in "aeiou" else "otherwise"] + word

    said = [
        rules["sentence"].format(noun(x), noun(y)) for x, y in [*pairs, *(p[::-1] for p in pairs)]
    ]
    forward, backward = np.split(log_probabilities(model, [s[0].upper() + s[1:] for s in said]), 2)
    return forward - backward
