"""The OpenAPI description of `POST /api/COMMAND`."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any, get_args, get_origin

from textmine.api import Command
from textmine.web.answers import Answers
from textmine.web.responses import JSON, JSON_LINES, NOTICES

_FAILURE = {
    "description": "A failure's cause and remedy.",
    "content": {
        JSON: {
            "schema": {
                "type": "object",
                "properties": {"error": {"type": "string"}, "hint": {"type": "string"}},
                "required": ["error", "hint"],
            }
        }
    },
}
_NOTICES = {"description": "Any notices, as a JSON list.", "schema": {"type": "string"}}


def description(answers: Answers) -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {"title": "textmine", "version": version("textmine")},
        "security": [] if answers.public else [{"token": []}],
        "paths": {
            f"/api/{command.name.replace(' ', '/')}": {"post": _operation(command, schema)}
            for command, schema in answers.offered()
        },
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Failure": _FAILURE},
        },
    }


def _operation(command: Command, schema: dict[str, Any]) -> dict[str, Any]:
    forms = (command.returns, *get_args(command.returns))
    each = any(get_origin(form) is Iterator for form in forms)
    kinds = [JSON] * (get_origin(command.returns) is not Iterator) + [JSON_LINES] * each
    result = {
        "description": f"What --json prints{', a line for each document' * each}.",
        "headers": {NOTICES: _NOTICES},
        "content": {
            **{kind: {"schema": {"type": "object"}} for kind in kinds},
            "text/html": {"schema": {"type": "string"}},
        },
    }
    return {
        "operationId": command.method,
        "summary": command.summary,
        "description": command.doc,
        "tags": [command.section],
        "requestBody": {
            "required": bool(schema["required"]),
            "content": {JSON: {"schema": schema}},
        },
        "responses": {"200": result, "default": {"$ref": "#/components/responses/Failure"}},
    }
