"""The live page's routes. What it shows is up to the plugin that declares the "page" extensions."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from textmine.output.effects import serving
from textmine.web.answers import Answers

_LONGEST_CONVERSATION = 200


def routes(answers: Answers) -> list[BaseRoute]:
    """Each request has passed the checks of Host, Origin and token."""
    workspace = answers.workspace

    def part(name: str, *arguments: Any) -> Any:
        with answers.acting():
            return workspace.extension("page", name).run(*arguments)

    def home(request: Request) -> Response:
        html, policy = part("shell")
        headers = {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
        return HTMLResponse(html, headers=headers)

    def screen(request: Request) -> Response:
        return HTMLResponse(part("screen", workspace, request.url.query, answers.public))

    async def ask(request: Request) -> Response:
        """The body is the line. One that came in a link, and was not `typed`, may only read."""
        line, given = (await request.body()).decode(errors="replace"), request.query_params
        conversation = given.get("conversation", "")[:_LONGEST_CONVERSATION]

        def answer() -> Response:
            with serving(public="typed" not in given):
                reply = answers.reply(line, conversation, given.getlist("where"))
            return HTMLResponse(part("reply", workspace, request.url.query, reply))

        return await run_in_threadpool(answer)

    return [Route("/", home), Route("/page", screen), Route("/page/ask", ask, methods=["POST"])]
