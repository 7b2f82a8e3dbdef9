"""Replies and failures as HTTP responses: JSON or, where it is asked for, HTML."""

import json
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from textmine.chat import Reply
from textmine.errors import (
    ModelError,
    PluginError,
    TextmineError,
    UnknownWordError,
    UsageError,
    WorkspaceError,
)
from textmine.output import render
from textmine.output.effects import RefusedError
from textmine.web.answers import NotFoundError, as_json_lines

JSON, JSON_LINES, NOTICES = "application/json", "application/x-ndjson", "Textmine-Notices"
_MOST_NOTICE_BYTES = 4000


class HttpError(TextmineError):
    """A failure of the request itself."""

    def __init__(self, status: int, message: str, hint: str) -> None:
        super().__init__(message, hint)
        self.status = status


def status_of(error: TextmineError) -> int:
    # What is kept from a stranger, or was no error of ours, has the status of its cause.
    cause = error.__cause__ if type(error) is TextmineError and error.__cause__ else error
    match cause:
        case HttpError():
            return cause.status
        case RefusedError():
            return 403
        case NotFoundError():
            return 404
        case UsageError():
            return 400
        case WorkspaceError(private=True):  # The others are of a document or a language.
            return 409
        case ModelError():
            return 503
    return 422 if isinstance(cause, TextmineError) and not isinstance(cause, PluginError) else 500


def wants_html(request: Request) -> bool:
    return request.headers.get("accept", "").startswith("text/html")


def json_response(value: Any, status: int = 200) -> Response:
    return Response(render.to_json(value) + "\n", status, media_type=JSON)


def html_response(reply: Reply, status: int = 200) -> Response:
    return Response(render.to_html(reply).encode(errors="replace"), status, media_type="text/html")


def reply_response(request: Request, reply: Reply) -> Response:
    """A command's result as `--json` prints it, or its failure. Notices go in a header."""
    status = status_of(reply.error) if reply.error else 200
    if wants_html(request):
        return html_response(reply, status)
    if error := reply.error:
        meant = {"suggestions": error.suggestions} if isinstance(error, UnknownWordError) else {}
        response = json_response({"error": error.message, "hint": error.hint, **meant}, status)
    else:
        kind = JSON_LINES if isinstance(reply.result, list) else JSON
        response = Response(as_json_lines(reply), media_type=kind)
    if notes := [note[:500] for note in reply.notes[:20]]:
        while len(json.dumps(notes)) > _MOST_NOTICE_BYTES and len(notes) > 1:
            notes.pop()
        response.headers[NOTICES] = json.dumps(notes)
    return response


def error_response(request: Request, error: TextmineError) -> Response:
    return reply_response(request, Reply(None, error=error))
