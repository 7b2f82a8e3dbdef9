"""A turn that a terminal answers with one key."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from textmine.api.results import Turn
from textmine.output.views import VIEW_ONLY


@dataclass(frozen=True)
class KeyedTurn(Turn):
    """One of a run of questions. Without `move`, it is shown as plain data.

    `keys` has the line that each key stands for. After one that ends in a space, the user types
    the rest. The answers are stored at the first pause, unless `defer` was called: whoever does so
    must call `save` before anything else is asked. `save` gives the last turn.
    """

    keys: Mapping[str, str] = field(metadata=VIEW_ONLY, repr=False)
    defer: Callable[[], None] = field(metadata=VIEW_ONLY, repr=False)
    save: Callable[[], Turn] = field(metadata=VIEW_ONLY, repr=False)
