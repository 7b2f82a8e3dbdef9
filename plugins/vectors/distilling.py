"""Base vectors for a language that has none, from a multilingual sentence encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from textmine.api import Language, announce, progress
from textmine.toolkit.arrays import Matrix
from textmine.toolkit.models import load_transformer
from textmine.toolkit.spelling import fold

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 256
_WORDFREQ_CODES = {"sr": "sh", "hr": "sh", "bs": "sh"}


def common_lemmas(language: Language, corpus: Iterable[str], most: int) -> list[str]:
    """The language's commonest lemmas by wordfreq, and then the corpus's terms."""
    from wordfreq import get_frequency_dict

    try:
        written = get_frequency_dict(_WORDFREQ_CODES.get(language.code, language.code))
    except LookupError:
        written = {}
    shares: Counter[str] = Counter()
    for form, share in written.items():
        if len(form) > 1 and form.isalpha() and language.writes(form):
            shares[next(iter(language.lemmas(form)), form)] += share  # type: ignore[assignment]
    lemmas: dict[str, str] = {}
    for lemma in (*(lemma for lemma, _ in shares.most_common()), *corpus):
        lemmas.setdefault(fold(lemma), lemma)
    return list(lemmas.values())[:most]


def encode(words: Sequence[str], model: str, workers: int) -> Matrix:
    """Each word's mean token state, as the sentence encoder pools a sentence."""
    announce(f"loading {model}; it is fetched from Hugging Face on first use")
    tokenizer, network = load_transformer(model, "AutoModel", safetensors_only=False)
    import torch

    torch.set_num_threads(workers)
    pieces = tokenizer(list(words), truncation=True, max_length=32)["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(words), network.config.hidden_size), np.float32)
    with torch.inference_mode(), progress("distilling", len(words)) as advance:
        # Words of one length go together, so that nothing is padded.
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, -(-len(alike) // _BATCH)):
                states = network(torch.tensor([pieces[row] for row in rows])).last_hidden_state
                vectors[rows] = states.mean(dim=1).numpy()
                advance(len(rows))
    return vectors
