"""Commands as methods. `methods.pyi` gives the built-in ones their types."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from textmine.host import Host


class Methods:
    host: Host
    run: Callable[..., Any]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        for known in () if name == "host" else self.host.names("command"):
            if re.sub("[ -]", "_", known) == name:
                command = self.host.command(known)
                method = partial(self.run, command.name)
                method.__doc__ = f"{command.name} {command.usage}\n\n{command.doc}"
                return method
        raise AttributeError(f"a workspace has no attribute or command {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(command.method for command in self.host.commands.values())]
