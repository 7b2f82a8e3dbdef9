"""The REPL in a real pseudo-terminal, read through a terminal emulator."""

import os
import signal
import time
from functools import partial

import pexpect
import pyte
import pytest

from .conftest import TEXTMINE, write

SLOW = '''
import time
from textmine.api import command, progress

@command()
def slow() -> str:
    """Take a minute."""
    with progress("pondering"):
        time.sleep(60)
'''


class Terminal:
    def __init__(self, *arguments):
        environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
        words = [str(argument) for argument in arguments]
        # A suite run in the background would pass on its deafness to Ctrl-C.
        hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        self.child = pexpect.spawn(
            TEXTMINE, words, env=environment, dimensions=(90, 100), preexec_fn=hear, use_poll=True
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(100, 90)
        self.screen.write_process_input = self.child.send
        self.stream = pyte.ByteStream(self.screen)

    def see(self, text):
        deadline = time.monotonic() + 60
        while text not in (shown := "\n".join(line.rstrip() for line in self.screen.display)):
            assert time.monotonic() < deadline, shown
            try:
                self.stream.feed(self.child.read_nonblocking(1 << 16, timeout=0.1))
            except pexpect.TIMEOUT:
                continue
        return shown

    def type(self, keys):
        self.see("/help · Ctrl-D leaves")
        self.child.send(keys.encode())

    def leave(self, keys="\x04"):
        self.type(keys)
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def terminal():
    started = []
    yield lambda *arguments: started.append(Terminal(*arguments)) or started[-1]
    for one in started:
        one.child.close(force=True)


def test_a_chat_with_status_completion_and_history(terminal, samples):
    chat = terminal("chat", "-w", samples.path)
    chat.see("documents: 70 en, 100 ru")
    chat.type("/anal\t")
    chat.see("› /analogy")
    chat.type(" man king woman\r")
    chat.see("queen")
    chat.type("что похоже на кошку?\r")
    chat.see("собака")
    assert chat.leave() == 0

    later = terminal("chat")
    later.see("base vectors")
    later.type("\x1b[A")
    later.see("› что похоже на кошку?")
    assert later.leave("\x15/quit\r") == 0


def test_ctrl_c_cancels_the_question_and_not_the_chat(terminal):
    chat = terminal("chat", "--plugin", write("slow.py", SLOW))
    chat.type("half a li\x03/slow\r")
    chat.see("pondering")
    chat.child.sendintr()
    chat.see("cancelled")
    chat.type("/similar cat\r")
    chat.see("kitten")
    assert chat.leave() == 0


def test_the_demo_opens_the_bot(terminal):
    chat = terminal("demo", "--lang", "ru", "-w", "demo")
    chat.see("≠ опера")
    chat.see("documents: 100 ru")
    assert chat.leave() == 0
