"""Listening, and stopping."""

import atexit
import secrets
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from textmine.api import Result, Say, TextmineError, View
from textmine.output.effects import REMOTE_OWNER, STRANGER
from textmine.workspace import Workspace

USUAL_PORT = 8470
_GRACE_SECONDS, _WARMED_PANELS = 2, 8
# numpy lets go of the interpreter often, and by default waits 5 ms each time beside a busy thread.
_SWITCH_SECONDS = 0.0002


class Server(Result):
    """A workspace's page and commands over HTTP. It answers from a thread until it is stopped.

    A `public` one is read-only, and its `token` is None. `link` signs a browser in.
    """

    holds_the_process = True

    def __init__(
        self,
        workspace: Workspace,
        host: str = "127.0.0.1",
        port: int | None = None,
        public: bool = False,
        names: Sequence[str] = (),
    ) -> None:
        import uvicorn

        from textmine.web.answers import Answers
        from textmine.web.app import application
        from textmine.web.background import Background

        answers = Answers(workspace, STRANGER if public else REMOTE_OWNER)
        listener = _listener(host, port)
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
        self.token = None if public else secrets.token_urlsafe(32)
        self.link = f"{self.url}/?token={self.token}" if self.token else self.url
        self._answers = answers
        self._background = Background(workspace, self._warm)
        config = uvicorn.Config(
            application(answers, self._background, self.token, [host, *names]),
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="critical",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._warm()
        self._usual_switch = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def as_dict(self) -> dict[str, Any]:
        return {"url": self.url, "token": self.token}

    def view(self) -> list[View]:
        who = "Whoever has this address can" if self.token else "Anyone who reaches it can only"
        what = "read and change" if self.token else "read"
        return [Say(self.link, "title"), Say(f"{who} {what} the workspace. Ctrl-C stops.", "quiet")]

    def wait(self, ready: Callable[[], object] = lambda: None) -> None:
        """Serve until Ctrl-C or SIGTERM. `ready` is called once those would end it cleanly."""
        # A script's background job starts with SIGINT ignored.
        endings = signal.SIGINT, signal.SIGTERM
        before = {end: signal.signal(end, signal.default_int_handler) for end in endings}
        try:
            with suppress(KeyboardInterrupt):
                ready()
                while self._thread.is_alive():
                    time.sleep(0.2)
        finally:
            for end, handler in before.items():
                signal.signal(end, handler)
            self.stop()

    def stop(self) -> None:
        """Stop listening, and store the labels that are waiting."""
        atexit.unregister(self.stop)
        sys.setswitchinterval(self._usual_switch)
        self._server.should_exit = True
        self._thread.join(_GRACE_SECONDS + 1)
        self._background.stop()
        self._warming.join(_GRACE_SECONDS)

    def _warm(self) -> None:
        """The page's first screen is made once in the background, which opens all that it reads."""

        def first_screen() -> None:
            with answers.acting(), suppress(TextmineError):
                screen = answers.workspace.extension("page", "screen").run
                for panel in range(_WARMED_PANELS):
                    if not self._server.should_exit:
                        screen(answers.workspace, f"panel={panel}", answers.public)

        answers = self._answers
        answers.warm()
        self._warming = threading.Thread(target=first_screen, daemon=True)
        self._warming.start()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()


def _listener(host: str, port: int | None) -> socket.socket:
    """With no port named, the usual one or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        if port is None:
            return _listener(host, 0)
        raise TextmineError(
            f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}",
            "name another --port or --host; --port 0 takes a free port",
        ) from None
    # Connections inherit it. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
