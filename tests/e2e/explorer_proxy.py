"""A proxy before the explorer, as a notebook server's is: it serves under a prefix. It can hang."""

import contextlib
import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/user/someone/proxy"


class Handler(BaseHTTPRequestHandler):
    server: "Proxy"

    def do_GET(self) -> None:
        self.server.flowing.wait()
        if not self.path.startswith(f"{PREFIX}/"):
            self.send_error(404)
            return

        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        explorer = http.client.HTTPConnection("127.0.0.1", self.server.target)
        with contextlib.closing(explorer), contextlib.suppress(OSError):
            explorer.request(self.command, self.path.removeprefix(PREFIX), body, dict(self.headers))
            reply = explorer.getresponse()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.read())

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass


class Proxy(ThreadingHTTPServer):
    def __init__(self, target: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.target = target
        self.address = f"http://127.0.0.1:{self.server_port}{PREFIX}/"
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever).start()

    def server_close(self) -> None:
        self.flowing.set()
        self.shutdown()
        super().server_close()
