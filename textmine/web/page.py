"""The live page."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from textmine.web.answers import Answers
from textmine.web.responses import html_response


def routes(answers: Answers) -> list[BaseRoute]:
    """The page's own routes. Each request has passed the checks of Host, Origin and token.

    `answers.run(name, arguments, where)` gives a command's `Reply`, with the caller's rights, and
    `answers.public` says whether those are a stranger's. A `TextmineError` becomes a response.
    """

    def home(request: Request) -> Response:
        return html_response(answers.reply("/help", None))

    return [Route("/", home)]
