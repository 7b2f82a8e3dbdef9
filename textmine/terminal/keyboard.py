"""Keys one at a time. None that is typed ahead is lost, as it would be between two prompts."""

import asyncio
from collections import deque
from contextlib import ExitStack
from typing import Self

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

from textmine.output.render import printable


class Keyboard(ExitStack):
    """While it is entered, Ctrl-C is a key like any other, and comes after those before it."""

    def __enter__(self) -> Self:
        self._input, self._pressed = create_input(), deque[str]()
        self.enter_context(self._input.raw_mode())
        return self

    def key(self) -> str | None:
        """A character or prompt_toolkit's name of a key, or None for Ctrl-C, Ctrl-D or the end."""
        while not (self._pressed or self._input.closed):
            asyncio.run(self._readable())
            presses = self._input.read_keys() + self._input.flush_keys()
            self._pressed.extend(press.key for press in presses)
        key = self._pressed.popleft() if self._pressed else None
        return None if key in (Keys.ControlC, Keys.ControlD) else key

    async def _readable(self) -> None:
        ready = asyncio.Event()
        with self._input.attach(ready.set):
            await ready.wait()

    def line(self, prompt: str) -> str | None:
        """What is typed up to Enter. Escape makes it empty, and it is None as a key is."""
        typed = ""
        try:
            while True:
                print(f"\r\x1b[K{prompt}{printable(typed)}", end="", flush=True)
                key = self.key()
                if key is None or key == Keys.Escape:
                    return key and ""
                if key in (Keys.ControlM, Keys.ControlJ):
                    return typed.strip()
                typed = typed[:-1] if key == Keys.Backspace else typed + key * (len(key) == 1)
        finally:
            print("\r\x1b[K", end="", flush=True)
