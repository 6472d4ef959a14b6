"""Repositories served over HTTP on the loopback address, by git's own server program or as plain files."""

import base64
import contextlib
import functools
import http.server
import os
import subprocess
import threading


class _Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        login = self.server.login and "Basic " + base64.b64encode(self.server.login.encode()).decode()
        if login and self.headers["Authorization"] != login:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="lessons"')
            self.end_headers()
        elif self.server.plain:
            super().do_GET()
        else:
            self._through_git()

    do_POST = do_GET

    def _through_git(self):
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": self.directory,
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = subprocess.run(["git", "http-backend"], env=os.environ | variables, input=body, capture_output=True)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer.stdout)

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def serving(folder, *, login="", plain=False):
    """A server with its `url`, and the paths of the `requests` that it has had."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Handler, directory=str(folder)))
    server.requests, server.login, server.plain = [], login, plain
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
