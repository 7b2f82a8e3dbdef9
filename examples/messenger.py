"""The bot behind a messenger's webhook. Each chat keeps its own follow-ups and games.

python examples/messenger.py 8080
curl 127.0.0.1:8080 -H 'Content-Type: application/json' -d '{"chat": 1, "text": "similar cat"}'
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import textmine

LONGEST_MESSAGE = 10_000


def serve(bot: textmine.Bot, port: int) -> HTTPServer:
    class Webhook(BaseHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            try:
                size = int(self.headers.get("Content-Length", 0))
                message = json.loads(self.rfile.read(min(max(size, 0), LONGEST_MESSAGE)))
                chat, text = str(message["chat"]), str(message["text"])
            except (ValueError, KeyError, TypeError):
                self.send_error(400, 'send {"chat": ..., "text": ...}')
                return
            answer = json.dumps({"chat": chat, "text": bot.reply(text, conversation=chat).text})
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(answer.encode())

    return HTTPServer(("127.0.0.1", port), Webhook)


if __name__ == "__main__":
    serve(textmine.Bot(textmine.open(), public=True), int(sys.argv[1])).serve_forever()
