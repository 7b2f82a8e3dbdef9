"""Raised text. A note mark is dropped, a power stays raised, and 1st is written on the line."""

import re

from .metadata import rules

# Readers enclose raised text in these noncharacters. A link that looks like a mark opens with LINK.
UP, LINK, DOWN = "\ufdd0", "\ufdd1", "\ufdd2"
_PLAIN, _HIGH = "0123456789−-–+=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺⁼⁽⁾ⁿⁱ"
_RAISED = f"([{UP}{LINK}])([^{UP}{LINK}{DOWN}]*+){DOWN}|(?<![⁻⁺])[¹²³⁴-⁹][⁰¹²³⁴-⁹]*+(?![⁻⁺])"


def without_note_marks(text: str) -> str:
    """The text as it would be typed, so that nothing raised fuses with its word."""
    return re.sub(f"[{UP}{LINK}{DOWN}]", "", re.sub(_RAISED, _typed, text.replace(DOWN + UP, "")))


def _typed(match: re.Match[str]) -> str:
    whole, patterns = match[2] if match[1] else match[0], rules("raised")
    text, before = whole.strip(), match.string[max(0, match.start() - 20) : match.start()]
    after = match.string[match.end() : match.end() + 4]
    plain = text.translate(str.maketrans(_HIGH[:10], _PLAIN[:10]))
    apart = match[1] == LINK and "[" not in text and not re.search(r"[\w.,;:!?»”\")]$", before)
    if apart or not text or re.search(patterns["ending"], f"{before}^{text}"):
        return whole
    starts = not before[-1:].isalnum() and re.match(patterns["start"], after)
    based = re.search(patterns["base"], before) and not re.search(patterns["no_base"], before)
    power = (
        match[1] != LINK and plain.isalnum() and (based or re.match(patterns["operator"], after))
    )
    # Linked marks are gone by now, and may leave what stood between them.
    mark = len(text) < 100 and re.fullmatch(patterns["mark"] + r"| [][(),;–\s]+", plain)
    if mark and not (power or starts):
        return " " * (whole[-1].isspace() or after[:1].isalnum())
    if set(text) <= {*_PLAIN, *_HIGH}:
        return whole.translate(str.maketrans(_PLAIN, _HIGH))
    return f"^{whole}" if power else {"TM": "™", "®": "®"}.get(whole, f" {whole}")
