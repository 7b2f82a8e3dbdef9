"""A word's tag as Universal Dependencies has it: the language's own tag, and features."""

import tomllib
from functools import cache
from pathlib import Path

_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_INFLECTED_ALIKE = ({"NOUN", "PROPN"}, {"VERB", "AUX"})


@cache
def xpos_and_features(lang: str, pos: str, tag: str) -> tuple[str, str]:
    """Such as ("NNS", "Number=Plur")."""
    xpos, _, features = tag.partition("|")
    if xpos in _UPOS.split() and xpos != pos:
        # The dictionary has overruled the tagger, whose features are of another part of speech.
        xpos, features = pos, features if {xpos, pos} in _INFLECTED_ALIKE else ""
    features = features or _implied_features(lang).get(pos, {}).get(xpos, "")
    return xpos, "|".join(sorted(features.split("|"), key=str.lower))


@cache
def _implied_features(lang: str) -> dict[str, dict[str, str]]:
    path = Path(__file__).with_name(f"features.{lang}.toml")
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
