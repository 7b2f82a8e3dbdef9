"""Let `dslim/bert-base-NER` label the sentences that have most to teach about names.

It needs the `training` extra. A run that was stopped goes on where it ended.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

TEACHER = "dslim/bert-base-NER"
# "Pride and Prejudice" is in the fiction test set.
NOVELS = ("Austen/Sense_and_Sensibility", "Bronte/Wuthering_Heights", "Dickens/Hard_Times")
# For each source, how many sentences are labelled, and how new their capitalised words must be.
_QUOTAS = {"wikipedia": (50_000, 0.1), "speeches": (4_500, 0.03), "novels": (3_500, 0.002)}
_SENTENCE_END = re.compile(
    r"(?<=[a-z\d)]{2}[.!?])(?<!Mrs\.)(?<!Gen\.|Rev\.|Sen\.|Gov\.|Col\.)\s+(?=[\"'A-Z])"
    r"|(?<=[.!?][\"'])\s+(?=[\"'][A-Z])|\n"
)
_CAPITALISED = re.compile(r"(?<= )[A-Z][\w&]+")
_PART, _BATCH_PIECES = 1000, 500


def _records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def sentences(data: Path, source: str, unwrap: bool = False) -> list[str]:
    """Those of a moderate length, in a fixed random order. Unless told, a line's end ends one."""
    if source == "novels":
        paths = (data / f"en/novels/{novel}.txt.gz" for novel in NOVELS)
        texts = [gzip.decompress(path.read_bytes()).decode() for path in paths]
        texts = [re.sub(r"(?<=[\w,;]) *\r?\n(?=\w)", " ", t) if unwrap else t for t in texts]
    else:
        parts = sorted(data.glob("en/wikipedia/*" if source == "wikipedia" else "en/speeches.*"))
        texts = [record["text"][:30_000] for part in parts for record in _records(part)]
    every = (sentence.strip() for text in texts for sentence in _SENTENCE_END.split(text))
    found = list(dict.fromkeys(sentence for sentence in every if 8 < len(sentence) < 200))
    random.Random(0).shuffle(found)
    return found


def _informative(candidates: Iterable[str], least: float) -> Iterator[str]:
    """Sentences that are dense in capitalised words which the earlier ones seldom had."""
    seen: Counter[str] = Counter()
    for sentence in candidates:
        words = _CAPITALISED.findall(sentence)
        if sum(1 / (1 + seen[word]) for word in words) > least * (sentence.count(" ") + 4):
            seen.update(words)
            yield sentence


def _chosen(data: Path) -> list[tuple[str, str]]:
    gum = _records(data / "train/en-entities-gum.jsonl.gz")
    chosen = [("gum", r["text"]) for r in gum if _CAPITALISED.search(r["text"]) or r["entities"]]
    for source, (quota, least) in _QUOTAS.items():
        best = _informative(sentences(data, source), least)
        chosen += [(source, sentence) for _, sentence in zip(range(quota), best)]
    random.Random(0).shuffle(chosen)
    return chosen


def _quantise(path: Path) -> None:
    """With 8-bit weights the teacher is twice as fast, and changes one name's word in fifty."""
    import onnx
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from transformers import AutoModelForTokenClassification

    model = AutoModelForTokenClassification.from_pretrained(TEACHER, attn_implementation="eager")
    ids = torch.ones((2, 8), dtype=torch.long)
    with tempfile.TemporaryDirectory() as folder:
        plain, fused = f"{folder}/plain.onnx", f"{folder}/fused.onnx"
        torch.onnx.export(
            model.eval(),
            (ids, ids.tril(6)),
            plain,
            input_names=["ids", "mask"],
            output_names=["logits"],
            dynamic_axes={name: {0: "b", 1: "n"} for name in ("ids", "mask", "logits")},
            dynamo=False,
            opset_version=17,
        )
        optimize_model(plain, "bert", 12, 768, opt_level=0).save_model_to_file(fused)
        quantize_dynamic(
            fused,
            path,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )


def _labelled(session: Any, pieces: Any, texts: list[list[str]]) -> list[Any]:
    """For each word, the probability of each of the teacher's labels, in hundredths."""
    encoded = pieces(texts, is_split_into_words=True, truncation=True)
    by_length = defaultdict(list)
    for row, ids in enumerate(encoded["input_ids"]):
        by_length[len(ids)].append(row)
    found: list[Any] = [None] * len(texts)
    for length, rows in by_length.items():
        for batch in np.array_split(rows, -(-len(rows) * length // _BATCH_PIECES)):
            if not len(batch):
                continue
            ids = np.array([encoded["input_ids"][row] for row in batch])
            odds = np.exp(session.run(None, {"ids": ids, "mask": np.ones_like(ids)})[0])
            for row, shares in zip(batch.tolist(), odds / odds.sum(axis=2, keepdims=True)):
                words = encoded.word_ids(row)
                firsts = [words.index(at) if at in words else 0 for at in range(len(texts[row]))]
                found[row] = np.rint(100 * shares[firsts]).astype(int).tolist()
    return found


def main() -> None:
    import onnxruntime
    import spacy
    from transformers import AutoTokenizer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("work", type=Path, help="a folder for the labels")
    given = parser.parse_args()
    given.work.mkdir(exist_ok=True)
    if not (model := given.work / "teacher.onnx").exists():
        _quantise(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    pieces, split = AutoTokenizer.from_pretrained(TEACHER), spacy.blank("en").tokenizer
    chosen = _chosen(given.data)
    print(Counter(source for source, _ in chosen), flush=True)
    for first in range(0, len(chosen), _PART):
        if not (path := given.work / f"labels-{first // _PART:03}.json").exists():
            sources, texts = zip(*chosen[first : first + _PART])
            words = [[token.text for token in split(" ".join(text.split()))] for text in texts]
            path.write_text(json.dumps([*zip(sources, words, _labelled(session, pieces, words))]))
            print(f"{first + len(texts):,} of {len(chosen):,} sentences", flush=True)


if __name__ == "__main__":
    main()
