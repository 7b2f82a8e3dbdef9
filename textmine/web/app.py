"""The server's routes."""

import json
from collections.abc import Collection
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from textmine.api import Effect, UsageError, require
from textmine.artifacts.fields import label_of
from textmine.web import page, uploads
from textmine.web.answers import Answers
from textmine.web.background import Background
from textmine.web.gate import Gate
from textmine.web.openapi import description
from textmine.web.responses import (
    HttpError,
    error_response,
    html_response,
    json_response,
    reply_response,
    wants_html,
)

MOST_BYTES, MOST_PUBLIC_BYTES, MOST_UPLOADED_BYTES = 16_000_000, 64_000, 1_000_000_000
MOST_FILES = 20_000
_LONGEST_COMPLETED, _LONGEST_NAME = 1000, 200


def application(
    answers: Answers, background: Background, token: str | None, hosts: Collection[str]
) -> ASGIApp:
    def most_bytes(path: str) -> int:
        if answers.public:
            return MOST_PUBLIC_BYTES
        return MOST_UPLOADED_BYTES if path == "/upload" else MOST_BYTES

    def failed(request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException | ClientDisconnect):
            status, cause = getattr(error, "status_code", 400), getattr(error, "detail", "cut off")
            hint = "a command is POST /api/COMMAND, and GET /openapi.json lists them"
            error = HttpError(status, f"{request.method} {request.url.path[:100]}: {cause}", hint)
        return error_response(request, answers.told(error))

    def explaining(app: ASGIApp) -> ASGIApp:
        async def explained(scope: Scope, receive: Receive, send: Send) -> None:
            try:
                await app(scope, receive, send)
            except Exception as error:
                await failed(Request(scope), error)(scope, receive, send)

        return explained

    own = _Routes(answers, background)
    routes = [
        Route("/api/{name:path}", own.command, methods=["POST"]),
        Route("/openapi.json", lambda request: json_response(description(answers))),
        Route("/bot", own.bot, methods=["POST"]),
        Route("/complete", own.complete),
        Route("/upload", own.upload, methods=["POST"]),
        Route("/label", own.label, methods=["POST"]),
        Route("/progress", lambda request: json_response(background.progress())),
        *page.routes(answers),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: failed})
    app.add_middleware(explaining)
    return Gate(app, token, hosts, most_bytes)


class _Routes:
    def __init__(self, answers: Answers, background: Background) -> None:
        self._answers, self._background = answers, background

    async def command(self, request: Request) -> Response:
        name, arguments = request.path_params["name"][:_LONGEST_NAME], await _object(request)
        where = request.query_params.getlist("where")
        return await run_in_threadpool(
            lambda: reply_response(request, self._answers.run(name, arguments, where))
        )

    async def bot(self, request: Request) -> Response:
        body = await _object(request)
        line, conversation, where = (body.pop(n, None) for n in ("line", "conversation", "where"))
        where = _listed(where)
        conversation = "" if conversation is None else str(conversation)
        texts = all(isinstance(text, str) for text in (line, *where))
        if body or not texts or len(conversation) > _LONGEST_NAME:
            raise UsageError(
                'the bot takes a "line", and perhaps a short "conversation" and a list "where"',
                'as in {"line": "what is like cats?", "conversation": "1", "where": ["year=2020"]}',
            )

        def answer() -> Response:
            reply = self._answers.reply(line, conversation, where)
            return html_response(reply) if wants_html(request) else json_response(reply)

        return await run_in_threadpool(answer)

    def complete(self, request: Request) -> Response:
        line = request.query_params.get("line", "")
        found = self._answers.completions(line) if len(line) <= _LONGEST_COMPLETED else []
        return json_response({"completions": found})

    async def upload(self, request: Request) -> Response:
        self._require_owner("uploading")
        async with request.form(max_files=MOST_FILES) as form:
            parts = (part for _, part in form.multi_items() if isinstance(part, UploadFile))
            files = [(part.filename or "", part.file) for part in parts]
            folder = await run_in_threadpool(uploads.keep, self._answers.workspace, files)
        self._background.add(folder)
        return json_response(await run_in_threadpool(self._background.progress), 202)

    async def label(self, request: Request) -> Response:
        self._require_owner("labelling")
        body = await _object(request)
        id, names = body.get("id", ""), _listed(body.get("label"))
        short = all(isinstance(name, str) and len(name) <= _LONGEST_NAME for name in names)
        if body.keys() != {"id", "label"} or not (isinstance(id, str) and short):
            raise UsageError(
                'labelling takes an "id" and a "label"',
                f"a label is a class of up to {_LONGEST_NAME} characters, a list of them, or null",
            )
        await run_in_threadpool(lambda: self._answers.workspace.built.locate(id))
        self._background.label({id: label_of(names)})
        return json_response(await run_in_threadpool(self._background.progress), 202)

    def _require_owner(self, subject: str) -> None:
        with self._answers.acting():
            require(Effect.CHANGES_WORKSPACE, subject)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


async def _object(request: Request) -> dict[str, Any]:
    hint = 'send a JSON object of arguments by name, as in {"word": "river"}'
    try:
        body = json.loads(await request.body() or "{}")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the body is not JSON: {error}", hint) from None
    if not isinstance(body, dict):
        raise UsageError("the body is not a JSON object", hint)
    return body
