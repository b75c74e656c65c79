"""A web server on loopback that answers as a test tells it to."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FakeHost:
    """`pages` maps a path to its bytes, a status, or a function of the request that answers it.

    A list gives its items in turn, and then its last for good.
    """

    def __init__(self, tls=None):
        self.pages = {}
        self.asked = []
        self.posted = []
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Request)
        self._server.socket.listen(128)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.asked.append(self.path)
        page = site.pages.get(self.path, 404)
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        with contextlib.suppress(ConnectionError):
            if callable(page):
                page(self)
            elif isinstance(page, int):
                self.answer(status=page)
            else:
                self.answer(page)

    def do_POST(self):
        self.server.site.posted.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET()

    def answer(self, body=b"", status=200, **headers):
        """A header that is None is left out."""
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def hang(self):
        self.server.site.closed.wait()

    def log_message(self, *_):
        pass
