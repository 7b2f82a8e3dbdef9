"""The parts of a person's name, in a language that puts the surname last."""

from textmine.toolkit.aliases import PARTICLES, SUFFIXES


def name_parts(name: str, *, is_first: bool = False) -> dict[str, str]:
    """A word on its own is a surname, unless it is known as a first name."""
    words = name.replace(",", " ").split()
    parts = {}
    if len(words) > 1 and words[-1].lower().rstrip(".") in SUFFIXES:
        parts["suffix"] = words.pop()
    if len(words) == 1 and is_first:
        return {"first": words[0], **parts}
    last = len(words) - 1
    while last > 0 and words[last - 1].lower() in PARTICLES:
        last -= 1
    given = words[:last]
    found = {"first": given[:1], "middle": given[1:], "last": words[last:]}
    return {role: " ".join(part) for role, part in found.items() if part} | parts
