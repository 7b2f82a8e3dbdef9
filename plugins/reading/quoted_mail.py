"""Telling what a letter's sender wrote from what it quotes."""

import re

from .messages import wording

_LONGEST_SIGNATURE, _LONGEST_LINE = 12, 500
_QUOTATIONS = (
    "//blockquote | //*[contains(@class, 'gmail_quote') or contains(@class, 'yahoo_quoted')]"
)
_QUOTED = re.compile(r" {0,4}>")
_TIME = re.compile(r"\d:\d\d")
_RULE = re.compile(r"[-_=]{5,}")


def without_quotations(markup: str) -> str:
    """HTML with a quotation mark of plain mail in place of each quoted block."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    page = etree.fromstring(markup.encode(errors="replace") + b"<p>", parser)
    blocks = page.xpath(_QUOTATIONS)
    # Gmail puts the answers between quotations inside its own block.
    for block in (b for b in blocks if b.tag == "blockquote" or b.find(".//blockquote") is None):
        block.clear(keep_tail=True)
        block.tag, block.text = "p", ">"
    return etree.tostring(page, encoding="unicode", method="html")


def own_words(text: str, forward: bool) -> tuple[str, str]:
    """The text and the signature. Answers between quotations stay, as does what is forwarded."""
    lines = [line.rstrip() for line in text.split("\n")]
    if forward:
        lines = [re.sub(r"^> ?", "", line) for line in lines]
    kept: list[str] = []
    in_header = False
    for n, line in enumerate(lines):
        if _starts_letter(lines, n):
            if not forward:
                break
            in_header = True
        elif in_header and line and not _is_header(line):
            in_header = False
        if _QUOTED.match(line):
            _drop_attribution(kept)
        elif not forward and (length := _attribution(lines, n)):
            following = next(filter(None, lines[n + length : n + length + 5]), "")
            if not _QUOTED.match(following):  # All the rest is quoted, with no marks.
                break
            lines[n : n + length] = [""] * length
        elif not in_header and not wording("footer").fullmatch(line):
            kept.append(line)
    while kept and (not kept[-1] or _RULE.fullmatch(kept[-1])):
        kept.pop()
    filled = [n for n, line in enumerate(kept) if line][-_LONGEST_SIGNATURE:]
    end = next((n for n in filled if kept[n] == "--"), len(kept))
    body = "\n".join(line for line in kept[:end] if line != "--")
    return re.sub(r"\n{3,}", "\n\n", body).strip(), " ".join(" ".join(kept[end + 1 :]).split())


def _is_header(line: str, kinds: tuple[str, ...] = ("sender", "header")) -> bool:
    name, colon, _ = line[:_LONGEST_LINE].partition(":")
    return bool(colon) and any(wording(kind).fullmatch(name.strip(" *")) for kind in kinds)


def _starts_letter(lines: list[str], n: int) -> bool:
    """Whether another letter starts here: at "Original Message", or at its block of headers."""
    if wording("original").fullmatch(lines[n].strip("- ")):
        return lines[n].lstrip().startswith("-") or lines[n].endswith(":")
    if not _is_header(lines[n], ("sender",)):
        return False
    near = [line for line in lines[n : n + 8] if line]
    # "From: London", "To: Paris" and "Date: Friday" may be a journey.
    return sum(map(_is_header, near)) > 2 and bool(re.search(r"@|\d:\d\d", " ".join(near)))


def _attribution(lines: list[str], n: int) -> int:
    """How many lines "On Tuesday, Dana wrote:" takes, if it starts here."""
    for length in (1, 2):
        some = lines[n : n + length]
        if not (some[0] and some[-1].endswith(":")) or len(said := " ".join(some)) > _LONGEST_LINE:
            continue
        # Its first line has the time, or the line above it would be taken for its start.
        wrapped = length == 1 or (_TIME.search(some[0]) and not _TIME.search(some[1]))
        if wrapped and wording("wrote").fullmatch(said) and re.search(r"@|\d:\d\d|\d{4}", said):
            return length
    return 0


def _drop_attribution(kept: list[str]) -> None:
    """Before a quotation, a line such as "Dana writes:" is a program's."""
    while kept and not kept[-1]:
        kept.pop()
    last = kept[-1] if kept and len(kept[-1]) < _LONGEST_LINE else ""
    if last.endswith(":") and (wording("says").search(last) or re.search(r"@|\d:\d\d", last)):
        kept.pop()
    kept.append("")
