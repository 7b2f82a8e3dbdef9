"""An entity type: book numbers, kept only where their check digit is right.

textmine annotate --plugin examples/isbn.py --text "See ISBN 978-0-306-40615-7."
"""

import re
from collections.abc import Iterator

from textmine.api import Document, Span, entity_type


@entity_type("ISBN")
def isbn(document: Document) -> Iterator[Span]:
    """Find thirteen-digit book numbers."""
    for match in re.finditer(r"\b97[89](?:-?\d){10}\b", document.text):
        digits = match.group().replace("-", "")
        if (
            sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits)) % 10
            == 0
        ):
            yield Span(*match.span(), normal=digits, value={"isbn": digits})
