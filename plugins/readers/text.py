"""Plain text."""

from collections.abc import Iterator

from textmine.api import LONGEST_DOCUMENT, File, Record, reader


@reader("", ".txt", ".text", ".md", ".markdown", ".rst", ".cor")
def text(file: File) -> Iterator[Record]:
    """One document a file, or one a line."""
    if file.source.lines:
        for number, line in enumerate(file.lines(), 1):
            yield Record(line.rstrip("\r\n"), line=number)
    else:
        yield Record(file.text().read(LONGEST_DOCUMENT + 1))
