"""The little of Docker's API that pdfmill reads, on a socket of the test's own."""

import contextlib
import json
import re
import socket
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingUnixStreamServer
from urllib.parse import parse_qs, urlsplit

GIB = 2**30


class Container:
    def __init__(self, id, used, limit=10 * GIB):
        self.id, self.used, self.limit = id, used, limit
        self.running, self.starts, self.crashes = True, 1, 0
        self.unreported_kills = 0

    def restart(self, *, crashed=False, out_of_memory=False):
        self.starts += 1
        self.crashes += crashed or out_of_memory
        self.unreported_kills += out_of_memory
        self.used = GIB

    def inspect(self):
        return {
            "Id": self.id,
            "RestartCount": self.crashes,
            "State": {"Running": self.running, "StartedAt": f"start-{self.starts}"},
            "HostConfig": {"Memory": self.limit},
        }

    def stats(self):
        memory = {"usage": self.used + GIB, "limit": self.limit, "stats": {"inactive_file": GIB}}
        return {"memory_stats": memory}


class FakeDocker:
    def __init__(self):
        self.containers = {}
        self.calls = []

    def add(self, name, used):
        self.containers[name] = Container(f"id{len(self.calls)}-{name}", used)
        return self.containers[name]

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()  # A socket's path must be short.
        self.host = f"unix://{self._folder.name}/d.sock"
        self._server = ThreadingUnixStreamServer(self.host.removeprefix("unix://"), _Handler)
        self._server.daemon_threads, self._server.fake = True, self
        self._server.connections = []
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in self._server.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._folder.cleanup()

    def reply_to(self, url):
        path = re.sub(r"^/v[\d.]+/", "/", url.path)
        if path == "/version":
            return 200, {"ApiVersion": "1.41"}
        known = self.containers | {one.id: one for one in self.containers.values()}
        if path == "/events":
            (name,) = json.loads(parse_qs(url.query)["filters"][0])["container"]
            if name not in known or not known[name].unreported_kills:
                return 200, None
            known[name].unreported_kills = 0
            return 200, {"Action": "oom"}
        _, _, name, what = path.split("/")
        if name not in known:
            return 404, {"message": f"No such container: {name}"}
        return 200, known[name].stats() if what == "stats" else known[name].inspect()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.connections.append(self.connection)
        self.server.fake.calls.append(self.path)
        status, content = self.server.fake.reply_to(urlsplit(self.path))
        body = json.dumps(content).encode() if content else b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
