"""A server on loopback that speaks OpenAI's chat API, and answers as a test tells it to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SILENCE = object()


class Raw(NamedTuple):
    """A whole response. With the status 0, the connection is closed instead."""

    status: int
    body: str = ""
    headers: tuple = ()


def refusal(status, message, *headers):
    return Raw(status, json.dumps({"error": {"message": message}}), (("retry-after-ms", "1"), *headers))


def completion(text, reason="stop"):
    return Raw(200, json.dumps({"choices": [{"message": {"content": text}, "finish_reason": reason}]}))


class ChatServer(ThreadingHTTPServer):
    """Gives `replies` in turn, and the last one from then on.

    A reply is text, a mapping to send as JSON, `Raw`, `SILENCE`, or a function from the request to one of those.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.keys, self.headers = [""], [], [], []
        self.closing = threading.Event()

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]


def keys_asked(request):
    return list(request["response_format"]["json_schema"]["schema"]["properties"])


def parts(**known):
    """A reply that has every key that was asked for: these, and otherwise nothing."""
    known = {"problem_type": "runtime_error", "severity": "low", "resolution_type": "code_fix"} | known
    return lambda request: {key: known.get(key, "") for key in keys_asked(request)}


@contextlib.contextmanager
def serving(monkeypatch):
    """A running server, configured as the user's model `tiny`."""
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HARDWON_MODEL", "tiny")
        monkeypatch.setenv("HARDWON_MODEL_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append(request)
        server.keys.append(self.headers["authorization"])
        server.headers += map(str.lower, self.headers)
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        reply = reply(request) if callable(reply) else reply
        if reply is SILENCE:
            server.closing.wait()
            return
        if not isinstance(reply, Raw):
            reply = completion(reply if isinstance(reply, str) else json.dumps(reply))
        if reply.status:
            self.send_response(reply.status)
            for name, value in {"content-type": "application/json", **dict(reply.headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body.encode())

    def log_message(self, *args):
        pass
