"""What every request passes first: its Host, its Origin, the token, and the size of its body."""

import asyncio
import ipaddress
import secrets
from collections.abc import Callable, Collection
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textmine.web.responses import HttpError, error_response

MOST_REQUESTS, _STALLED_SECONDS = 256, 60
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# A route may set its own in place of any of these.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Gate:
    """With no `token`, anyone may pass. `hosts` are the server's names, besides loopback's."""

    def __init__(
        self,
        app: ASGIApp,
        token: str | None,
        hosts: Collection[str],
        most_bytes: Callable[[str], int],
    ) -> None:
        self._app, self._token, self._most_bytes = app, token, most_bytes
        self._hosts = {*_LOOPBACK, *map(str.lower, hosts)}
        # A browser sends a host's cookies to each of its ports, so every server names its own.
        self._cookie, self._session = f"textmine-{secrets.token_hex(4)}", secrets.token_urlsafe(32)
        self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, app = Request(scope), self._app
        try:
            self._check_address(request)
            app = self._signed_in(request) or app
            receive = self._bounded(request, receive)
            if self._open >= MOST_REQUESTS:
                raise HttpError(503, f"{MOST_REQUESTS} requests are under way", "try again soon")
        except HttpError as error:
            app = refusal = error_response(request, error)
            if error.status == 401:
                refusal.headers["WWW-Authenticate"] = "Bearer"
        self._open += 1
        try:
            await app(scope, receive, with_headers)
        finally:
            self._open -= 1

    def _check_address(self, request: Request) -> None:
        """Another site's page must not reach the server, even by pointing its own name here."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._is_ours(host):
            raise HttpError(
                403,
                f'this server does not answer to the name "{host[:100]}"',
                "use the address that it printed, or start it with --allow-host NAME",
            )
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HttpError(
                403,
                "the request comes from another site's page",
                "open the server's own page, or call it from a program",
            )

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or "@" in host or parts.port == 0:
                return False
            # One that listens on every address is reached by any, and no site can own a number.
            return parts.hostname in self._hosts or bool(
                self._hosts & {"0.0.0.0", "::"} and ipaddress.ip_address(parts.hostname or "")
            )
        except ValueError:
            return False

    def _signed_in(self, request: Request) -> Response | None:
        """A browser that opens the address with the token is sent on without it, with a cookie."""
        if self._token is None:
            return None
        opening = request.method == "GET" and request.scope["path"] == "/"
        if opening and _same(request.query_params.get("token"), self._token):
            rest = request.url.remove_query_params("token").query
            response = RedirectResponse(f"/?{rest}" if rest else "/", 303)
            response.set_cookie(self._cookie, self._session, httponly=True)
            return response
        if header := request.headers.get("authorization"):
            scheme, _, token = header.partition(" ")
            known = scheme.lower() == "bearer" and _same(token.strip(), self._token)
        else:
            known = _same(request.cookies.get(self._cookie), self._session)
        if not known:
            raise HttpError(
                401,
                "the token is wrong or missing",
                "open the address that `textmine serve` printed, or send its token as "
                "Authorization: Bearer TOKEN",
            )
        return None

    def _bounded(self, request: Request, receive: Receive) -> Receive:
        most, size, more = self._most_bytes(request.scope["path"]), 0, True
        error = HttpError(413, f"the request is larger than {most:,} bytes", "send less at a time")
        if int(request.headers.get("content-length", 0)) > most:
            raise error

        async def bounded() -> Message:
            nonlocal size, more
            try:
                async with asyncio.timeout(_STALLED_SECONDS if more else None):
                    message = await receive()
            except TimeoutError:
                raise HttpError(408, "the request's body has stalled", "send it again") from None
            size, more = size + len(message.get("body", b"")), message.get("more_body", False)
            if size > most:
                raise error
            return message

        return bounded


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())
