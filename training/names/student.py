"""Teach the recogniser from the teacher's labels, and write its weights. It needs torch."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, count
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.data import arguments
from textmine.plugins.languages.english import recogniser
from textmine.plugins.languages.english.recogniser import DILATIONS, LABELS, LEVELS
from textmine.toolkit.arrays import Matrix, bounds_of, encode, row_ids
from training.search import SEED

from .examples import Example, sources
from .lexicon import lexicon
from .variants import Variants

EPOCHS = 14
_WIDTH, _VECTOR, _SMALL = 128, 32, 24
_BATCH_SENTENCES, _RATE, _DECAY, _DROPOUT = 160, 3e-3, 0.1, 0.1


def _dropout(rows: Tensor) -> Tensor:
    return rows * ((torch.rand_like(rows) > _DROPOUT) / (1 - _DROPOUT))


class Student(nn.Module):
    """`Recogniser` in torch, with the network that shortens the lexicon's vectors."""

    def __init__(self, known: Matrix) -> None:
        super().__init__()
        self.known = torch.from_numpy(known)
        self.shorten = nn.Sequential(
            nn.Linear(known.shape[1], _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _VECTOR), nn.Tanh()
        )
        self.commonest = nn.Embedding(recogniser.COMMONEST, _SMALL)
        self.shapes = nn.Embedding(recogniser.SHAPES, _SMALL)
        self.affixes = nn.Embedding(recogniser.AFFIXES, _SMALL)
        for table in (self.commonest, self.shapes, self.affixes):
            nn.init.normal_(table.weight, std=0.05)
        self.mix = nn.Linear(2 * _VECTOR + 3 * _SMALL, _WIDTH)
        self.word, self.sentence = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.output = nn.Linear(_WIDTH, len(LABELS))

    def _embedded(self, rows: Tensor) -> Tensor:
        entries, places = rows[:, :2].unique(return_inverse=True)
        vectors = self.shorten(self.known[entries])
        # Noise of the size of the rounding that the shipped vectors have, and more.
        vectors = vectors + (torch.rand_like(vectors) - 0.5) * (4 / (LEVELS - 1))
        known = [
            functional.embedding(places, vectors).flatten(1),
            _dropout(self.commonest(rows[:, 2])),
            self.shapes(rows[:, 3]),
            _dropout(self.affixes(rows[:, 4:]).sum(dim=1)),
        ]
        return self.word(self.mix(torch.cat(known, dim=1)).relu())

    def forward(self, rows: Tensor, words: Tensor, bounds: np.ndarray) -> Tensor:
        state = _dropout(self._embedded(rows).index_select(0, words))
        sentence, lengths = torch.from_numpy(row_ids(bounds)).long(), torch.tensor(np.diff(bounds))
        means = torch.zeros(len(lengths), _WIDTH).index_add(0, sentence, state) / lengths[:, None]
        state = state + self.sentence(means).relu().index_select(0, sentence)
        for layer, step in zip(self.layers, DILATIONS):
            same = (sentence[step:] == sentence[:-step])[:, None].float()
            before, here, after = layer.weight.split(_WIDTH, dim=1)
            change = functional.linear(state, here, layer.bias)
            change = change + functional.pad(state[:-step] @ before.T * same, (0, 0, step, 0))
            change = change + functional.pad(state[step:] @ after.T * same, (0, 0, 0, step))
            state = state + change.relu()
        return self.output(_dropout(state))

    @torch.no_grad()
    def save(self, words: Sequence[str], path: Path) -> None:
        levels = ((self.shorten(self.known) + 1) * (LEVELS - 1) / 2).round().byte().numpy()
        weights = {
            name: (array.T if self._is_linear(name) else array).contiguous().half().numpy()
            for name, array in self.state_dict().items()
            if not name.startswith("shorten")
        }
        np.savez_compressed(
            path,
            words=np.frombuffer("\n".join(words).encode(), np.uint8),
            vectors=levels[:, ::2] * LEVELS + levels[:, 1::2],
            **weights,
        )

    def _is_linear(self, name: str) -> bool:
        module, _, part = name.rpartition(".")
        return part == "weight" and isinstance(self.get_submodule(module), nn.Linear)


class _Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised steps. Torch's own needs bfloat16, which few CPUs have."""

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            step = weights.grad.lerp(momentum.lerp_(weights.grad, 0.05), 0.95)
            step /= step.norm() + 1e-12
            for _ in range(4):  # Newton-Schulz iterations
                gram = step @ step.T
                step = torch.addmm(step, -4.775 * gram + 2.0315 * gram @ gram, step, beta=3.4445)
            weights.mul_(1 - group["lr"] * _DECAY).sub_(step, alpha=3 * group["lr"])


def _batches(variants: Variants, epochs: int) -> Iterator[tuple[float, list[Example]]]:
    """Each batch, after the share of the training that is done."""
    for epoch in range(epochs):
        print(f"epoch {epoch + 1} of {epochs}", flush=True)
        examples = variants.epoch()
        for at in range(0, len(examples) - _BATCH_SENTENCES, _BATCH_SENTENCES):
            yield (epoch + at / len(examples)) / epochs, examples[at : at + _BATCH_SENTENCES]


def train(words: Sequence[str], known: Matrix, variants: Variants, epochs: int) -> Student:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    student = Student(known)
    features = cache(partial(recogniser.features, lexicon=dict(zip(words, count(1)))))
    hidden = (student.shorten[0], student.mix, student.word, student.sentence, *student.layers)
    matrices = [layer.weight for layer in hidden]
    rest = [p for p in student.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = (
        _Muon(matrices, {}),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True),
    )
    for done, batch in _batches(variants, epochs):
        forms, codes = encode(list(chain.from_iterable(example.words for example in batch)))
        scores = student(
            torch.from_numpy(np.array(list(map(features, forms)))),
            torch.from_numpy(codes).long(),
            bounds_of([len(example.words) for example in batch]),
        )
        targets = torch.from_numpy(np.vstack([example.targets for example in batch]))
        student.zero_grad()
        functional.cross_entropy(scores, targets).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * min(done / 0.03, 1 - done)
            optimiser.step()
    return student


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path, help="the folder of the teacher's labels")
    given = parser.parse_args()
    words, known = lexicon()
    variants = Variants(sources(given.data, given.work), SEED)
    train(words, known, variants, EPOCHS).save(words, recogniser.WEIGHTS)


if __name__ == "__main__":
    main()
