"""A reader: the abstracts in a RIS file, as Zotero and Scopus export them.

textmine build library.ris --plugin examples/bibliography.py
"""

from collections import defaultdict
from collections.abc import Iterator

from textmine.api import File, Record, reader


@reader(".ris")
def bibliography(file: File) -> Iterator[Record]:
    """One document a paper. Each line is a tag, a dash and a value, and "ER" ends the paper."""
    tags = defaultdict(list)
    for number, line in enumerate(file.lines(), 1):
        tag, _, value = line.partition("  -")
        tags[tag].append(value.strip())
        if tag == "ER":
            fields = {"title": " ".join(tags["TI"]), "author": tags["AU"]}
            yield Record(" ".join(tags["AB"]), "".join(tags["DO"]), line=number, fields=fields)
            tags.clear()
