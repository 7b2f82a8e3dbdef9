"""Taking what the English stages need out of spaCy's pipeline, as plain arrays and JSON."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.hash_table import HashTable

from .hashing import murmur64
from .morphology import PARTS
from .packages import PIPELINE


def extract() -> Artifact:
    import spacy

    nlp = spacy.load(PIPELINE.fetch(), exclude=["parser", "senter", "ner", "attribute_ruler"])
    return {**_tokenizer(nlp), **_ids(nlp), **_tagger(nlp), **_dictionary(nlp), **_capitals()}


def _tokenizer(nlp: Any) -> Artifact:
    from spacy.attrs import ORTH

    own = nlp.tokenizer
    rules = own.prefix_search, own.suffix_search, own.infix_finditer, own.url_match
    prefix, suffix, infix, url = (rule.__self__.pattern for rule in rules)
    # The same with one "$" for all its alternatives, which is searched several times faster.
    suffix = "(?:{})$".format(re.sub(r"(?<!\\)\$(?=\||$)", "", suffix))
    plain = type(own)(nlp.vocab, {}, *rules[:3], url_match=own.url_match)
    cut_up = ([token.text for token in plain(case)] for case in own.rules if not case.isspace())
    return {
        "patterns": {"prefix": prefix, "suffix": suffix, "infix": infix, "url": url},
        "special_cases": {case: [p[ORTH] for p in pieces] for case, pieces in own.rules.items()},
        "cut_up_cases": [pieces for pieces in cut_up if len(pieces) > 1],
    }


def _ids(nlp: Any) -> Artifact:
    """The ids of strings that are not their hashes, and of norms that are not the lower case."""
    from spacy.attrs import NORM, ORTH
    from spacy.lang.norm_exceptions import BASE_NORMS
    from spacy.strings import get_string_id
    from spacy.symbols import IDS  # type: ignore[import-not-found]

    # The tokenizer gives the halves of "won't" the norms "will" and "not".
    halves = {
        piece[ORTH]: piece[NORM]
        for pieces in nlp.tokenizer.rules.values()
        for piece in pieces
        if NORM in piece and (not piece[ORTH].isalpha() or piece[ORTH] in ("ca", "wo", "nt"))
    }
    norms = {
        get_string_id(form): get_string_id(norm)
        for table in (BASE_NORMS, nlp.vocab.lookups.get_table("lexeme_norm"), halves)
        for form, norm in table.items()
    }
    symbols = dict(zip(murmur64(list(IDS)).tolist(), IDS.values()))
    return {"symbols": _sorted_pairs(symbols), "norms": _sorted_pairs(norms)}


def _sorted_pairs(ids: Mapping[int, int]) -> Any:
    return np.array(sorted(ids.items()), np.uint64).T


def _tagger(nlp: Any) -> Artifact:
    def nodes(model: Any, name: str) -> list[Any]:
        return [node for node in model.walk(order="dfs_pre") if node.name == name]

    def stacked(model: Any, name: str, parameter: str) -> Any:
        return np.stack([node.get_param(parameter) for node in nodes(model, name)])

    tok2vec, tagger = nlp.get_pipe("tok2vec").model, nlp.get_pipe("tagger")
    tables = nodes(tok2vec.layers[0], "hashembed")
    return {
        "seeds": [table.attrs["seed"] for table in tables],
        **{f"table{at}": table.get_param("E") for at, table in enumerate(tables)},
        "mix": stacked(tok2vec.layers[0], "maxout", "W")[0].transpose(1, 2, 0),
        "filters": stacked(tok2vec.layers[1], "maxout", "W").transpose(0, 2, 3, 1),
        # The embedding's come first, and then each layer's.
        "biases": stacked(tok2vec, "maxout", "b").transpose(0, 2, 1),
        "gains": stacked(tok2vec, "layernorm", "G"),
        "shifts": stacked(tok2vec, "layernorm", "b"),
        "output": stacked(tagger.model, "softmax", "W")[0].T,
        "output_bias": stacked(tagger.model, "softmax", "b")[0],
        "tags": list(tagger.labels),
    }


def _dictionary(nlp: Any) -> Artifact:
    from wordfreq import word_frequency

    index, irregular = map(
        nlp.get_pipe("lemmatizer").lookups.get_table, ("lemma_index", "lemma_exc")
    )
    found: dict[str, Any] = {"irregular": {part: irregular[part] for part in PARTS}}
    for part in PARTS:
        uses = {word: round(1e9 * word_frequency(word, "en", "small")) for word in index[part]}
        found |= HashTable.pack(part, uses)
    return found


def _capitals() -> Artifact:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    lemmas = DefaultDictionaryFactory().get_dictionary("en")
    return HashTable.pack("lower_case", {form: lemma.islower() for form, lemma in lemmas.items()})
