"""A stand-in for docling-serve, with faults to order.

The same contract tests run against this and the real server. For a benchmark:

    python -m tests.support.fake_docling --slots 8 --latency 2      # prints its URL
"""

import argparse
import contextlib
import json
import re
import socket
import threading
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pypdfium2

SUBMIT, POLL, RESULT = "/v1/convert/file/async", "/v1/status/poll/", "/v1/result/"
OPTIONS = (
    *("table_mode", "do_formula_enrichment", "ocr_preset", "ocr_custom_config", "pipeline"),
    *("do_picture_description", "picture_description_api"),
)
_PDFIUM = threading.Lock()


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    size: int


@dataclass
class Task:
    filename: str
    pdf: bytes = field(repr=False)
    fields: dict
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    status: str = "pending"
    error: str | None = None
    texts: dict = field(default_factory=dict)
    """The text of each page to convert, by number."""
    result: dict | None = None
    fetched: bool = False

    def says(self, text):
        return any(text in page for page in self.texts.values())

    def describe(self, words):
        """Add a picture to the first page, with this description."""
        document = self.result["document"]["json_content"]
        place = document["texts"][0]["prov"]
        document["pictures"] = [{"prov": place, "meta": {"description": {"text": words}}}]
        document["body"]["children"].append({"$ref": "#/pictures/0"})


class FakeDocling:
    """`on_task(task)` runs on the worker, once the result is made: it may change it, set
    `task.error` to fail the task, or block. `on_call(call)` may return a reply of its own, as
    (status, body) or (status, body, headers), or "drop" to hang up.
    """

    def __init__(self, slots=3, latency=0.0, api_key=None, tls=None):
        self.slots, self.latency, self.api_key, self.tls = slots, latency, api_key, tls
        self.version, self.docling_version = "1.38.2", "2.151.1"
        self.on_task = self.on_call = lambda _: None
        self.calls = []
        self.submitted = []
        """Every task there has been. A restart forgets only `tasks`."""
        self.most_running = 0
        self.port = 0
        self._lock = threading.Lock()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.tasks = {}
        self._released, self._stopped = threading.Event(), threading.Event()
        self._workers = ThreadPoolExecutor(self.slots)
        self._http = _Server(("127.0.0.1", self.port), _Handler)
        self._http.fake, self._http.connections = self, set()
        if self.tls:
            self._http.socket = self.tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_port
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._http.shutdown()
        self._http.server_close()
        for connection in list(self._http.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._workers.shutdown(wait=False, cancel_futures=True)
        self._stopped.set()
        self.release()

    def restart(self):
        with self._lock:
            self.stop()
            self.start()

    def hang(self, _=None):
        """For either hook: block until `release` or a restart."""
        self._released.wait()

    def release(self):
        self._released.set()

    def answer(self, route, *replies):
        """Give these replies to the next calls of a route, and then go back to normal."""
        left = list(replies)
        self.on_call = lambda call: left.pop(0) if left and call.path.startswith(route) else None

    def in_state(self, status):
        return [task for task in list(self.tasks.values()) if task.status == status]

    def reply_to(self, call, body):
        self.calls.append(call)
        if own := self.on_call(call):
            return own
        if call.path in ("/ready", "/health"):
            return 200, {"status": "ok"}
        if call.path == "/version":
            return 200, {
                "docling-serve": self.version,
                "docling": self.docling_version,
                "python": "cpython-311",
            }
        if call.path == "/openapi.json":
            form = {"multipart/form-data": {"schema": {"$ref": "#/components/schemas/Body"}}}
            return 200, {
                "paths": {SUBMIT: {"post": {"requestBody": {"content": form}}}},
                "components": {"schemas": {"Body": {"properties": dict.fromkeys(OPTIONS)}}},
            }
        if self.api_key and call.headers.get("X-Api-Key") != self.api_key:
            return 401, {"detail": "Unauthorized"}
        if call.path == SUBMIT:
            return self._submit(call, body)
        task = self.tasks.get(call.path.rpartition("/")[2])
        if task and call.path.startswith(POLL):
            return 200, _status(task)
        if task and call.path.startswith(RESULT) and task.status == "success":
            task.fetched = True
            return 200, task.result
        return 404, {"detail": "Task not found."}

    def _submit(self, call, body):
        boundary = call.headers["Content-Type"].partition("boundary=")[2]
        fields = defaultdict(list)
        for part in (b"\r\n" + body).split(f"\r\n--{boundary}".encode())[1:-1]:
            head, _, value = part.partition(b"\r\n\r\n")
            name, *filenames = re.findall(r'name="([^"]*)"', head.decode())
            if filenames:
                task = Task(filenames[0], value, fields)
            else:
                fields[name].append(value.decode())
        if fields.get("table_mode", ["fast"])[0] not in ("fast", "accurate"):
            fault = {"loc": ["body", "table_mode"], "msg": "Input should be 'fast' or 'accurate'"}
            return 422, {"detail": [fault]}
        accepted = _status(task)
        with self._lock:
            self.tasks[task.id] = task
            self.submitted.append(task)
            self._workers.submit(self._work, task)
        return 200, accepted

    def _work(self, task):
        task.status = "started"
        self.most_running = max(self.most_running, len(self.in_state("started")))
        task.result = _convert(task)
        self._stopped.wait(self.latency)
        self.on_task(task)
        task.status = "failure" if task.error else "success"


def _status(task):
    return {"task_id": task.id, "task_status": task.status, "error_message": task.error}


def _convert(task):
    """A paragraph for each line of the text layer."""
    document = {"filename": task.filename, "md_content": None, "json_content": None}
    try:
        with _PDFIUM, contextlib.closing(pypdfium2.PdfDocument(task.pdf)) as pdf:
            first, last = map(int, task.fields.get("page_range", (1, len(pdf))))
            pages = {number: pdf[number - 1] for number in range(first, min(last, len(pdf)) + 1)}
            task.texts = {n: page.get_textpage().get_text_range() for n, page in pages.items()}
            sizes = {n: page.get_size() for n, page in pages.items()}
    except pypdfium2.PdfiumError as error:
        errors = [{"error_message": f"could not load document: {error}"}]
        return {"document": document, "status": "failure", "errors": errors}
    texts = []
    for number, text in task.texts.items():
        for row, line in enumerate(text.splitlines()):
            box = {"l": 72, "r": 500, "t": 280 + row, "b": 292 + row, "coord_origin": "TOPLEFT"}
            place = {"page_no": number, "bbox": box, "charspan": [0, len(line)]}
            texts.append({"label": "text", "text": line, "prov": [place]})
    document["json_content"] = {
        "body": {"children": [{"$ref": f"#/texts/{index}"} for index in range(len(texts))]},
        "texts": texts,
        "pages": {str(n): {"size": {"width": w, "height": h}} for n, (w, h) in sizes.items()},
    }
    return {"document": document, "status": "success", "errors": []}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """Clients that hang up are part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, self.path, dict(self.headers), len(body))
        reply = self.server.fake.reply_to(call, body)
        if reply == "drop":
            self.close_connection = True
            return
        status, content, headers = (*reply, {})[:3]
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve a fake docling-serve on a free port.")
    parser.add_argument("--slots", type=int, default=3)
    parser.add_argument("--latency", type=float, default=0.0, help="seconds for each task")
    with FakeDocling(**vars(parser.parse_args())) as fake:
        print(fake.url, flush=True)
        threading.Event().wait()
