"""Entities that have values: dates, money, measures, contacts, addresses, laws and bank details."""

from collections.abc import Sequence

from textmine.api import Document, Layer, annotator
from textmine.toolkit.joined import Joined

from .codes import region_code
from .scanning import scan


@annotator(provides="values", requires=("tokens", "sentences"))
def values(documents: Sequence[Document], *, region: str = "") -> Sequence[Layer]:
    """Find dates, money, measures, phones, addresses, laws, bank details and passports.

    `region`, such as "GB", is the country of phone numbers that name none.
    """
    return scan(Joined.of(documents), region_code(region))
