"""natasha's taggers and their vocabulary as plain arrays, which load far sooner than its own."""

from functools import cache
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.hash_table import HashTable
from textmine.toolkit.models import Derived


@cache
def embedding() -> Any:
    from natasha import NewsEmbedding

    return NewsEmbedding()


def _extract() -> Artifact:
    """The arrays of each tagger have its name, "tags" or "names", as a prefix."""
    from natasha import NewsMorphTagger, NewsNERTagger

    navec = embedding()
    found = {
        **HashTable.pack("words", navec.vocab.word_ids),
        "counts": np.array(navec.vocab.counts),
        "indexes": navec.pq.indexes,
        "codes": navec.pq.codes,
    }
    for name, tagger in ("tags", NewsMorphTagger), ("names", NewsNERTagger):
        infer = tagger(navec).infer
        found["shapes"] = infer.encoder.shapes_vocab.items
        found |= {f"{name}.{part}": value for part, value in _parts(infer).items()}
    return found


def _parts(infer: Any) -> dict[str, Any]:
    model = infer.model
    parts = {
        "labels": infer.decoder.tags_vocab.items,
        "shapes": model.emb.shape.weight.array,
        "output": model.head.proj.weight.array,
        "output_bias": model.head.proj.bias.array,
    }
    if crf := getattr(model.head, "crf", None):
        parts["transitions"] = crf.transitions.array
    for depth, layer in enumerate(model.encoder.layers):
        gain = layer.norm.weight.array / layer.norm.std.array
        parts[f"filters{depth}"] = layer.conv.weight.array.transpose(2, 1, 0)
        parts[f"bias{depth}"] = layer.conv.bias.array
        parts[f"gain{depth}"] = gain
        parts[f"shift{depth}"] = layer.norm.bias.array - layer.norm.mean.array * gain
    return parts


TAGGERS = Derived("ru-taggers-2", "Russian taggers, unpacked from natasha's", _extract)
