"""Enough of S3's protocol for the real client to meet refusals that are hard to stage."""

import base64
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit


class FakeS3:
    """One bucket. `objects` maps each key to its versions, oldest first.

    `denied` holds actions as policies name them. `faults` maps a key to a status and an error
    code, or to a function that answers the request for it.
    """

    def __init__(self, tls=None):
        self.objects, self.faults, self.denied = {}, {}, set()
        self.is_versioned = self.is_locked = False
        self.honours_conditions = True
        self.parts = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        self._server.store = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def put(self, key, content):
        self.objects.setdefault(key, []).append(content)

    def under(self, prefix):
        keys = (key for key in self.objects if key.startswith(prefix))
        return {key.removeprefix(prefix): self.objects[key][-1] for key in keys}


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        url, self.store = urlsplit(self.path), self.server.store
        self.key = unquote(url.path).lstrip("/").partition("/")[2]
        self.query = {k: v for k, [v] in parse_qs(url.query, keep_blank_values=True).items()}
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        action, respond = self._route()
        fault = (403, "AccessDenied") if action in self.store.denied else None
        if not (fault := fault or self.store.faults.get(self.key)):
            respond()
        elif callable(fault):
            fault(self)
        else:
            self.refuse(*fault)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve

    def answer(self, body=b"", status=200, length=None):
        self.send_response(status)
        self.send_header("Content-Length", length or len(body))
        self.send_header("ETag", '"-"')
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def refuse(self, status, code):
        self.answer(f"<Error><Code>{code}</Code></Error>".encode(), status)

    def log_message(self, *_):
        pass

    def _route(self):
        if self.command in ("PUT", "POST"):
            return "PutObject", self._put
        if self.command == "DELETE":
            return "DeleteObject", self._delete
        if self.key:
            return "GetObjectVersion" if "versionId" in self.query else "GetObject", self._get
        if "versioning" in self.query:
            status = b"<Status>Enabled</Status>" * self.store.is_versioned
            return "GetBucketVersioning", lambda: self.answer(b"<V>%b</V>" % status)
        return "ListBucketVersions" if "versions" in self.query else "ListBucket", self._list

    def _list(self):
        tag, items = "Version" if "versions" in self.query else "Contents", []
        for key in sorted(k for k in self.store.objects if k.startswith(self.query["prefix"])):
            versions = [*enumerate(self.store.objects[key])][::-1]
            for number, content in versions if tag == "Version" else versions[:1]:
                items.append(
                    f"<{tag}><Key>{key}</Key><Size>{len(content)}</Size><ETag>{number}</ETag>"
                    f"<LastModified>2020-01-01T00:00:{number:02}Z</LastModified>"
                    f"<IsLatest>{str(number == versions[0][0]).lower()}</IsLatest>"
                    f"<VersionId>{number}</VersionId></{tag}>"
                )
        self.answer(f"<List>{''.join(items)}</List>".encode())

    def _get(self):
        if versions := self.store.objects.get(self.key):
            self.answer(versions[int(self.query.get("versionId", -1))])
        elif "ListBucket" in self.store.denied:
            self.refuse(403, "AccessDenied")
        else:
            self.refuse(404, "NoSuchKey")

    def _put(self):
        store, md5 = self.store, base64.b64encode(hashlib.md5(self.body).digest()).decode()
        is_conditional = store.honours_conditions and "If-None-Match" in self.headers
        if "uploads" in self.query:
            store.parts = []
            self.answer(b"<Upload><UploadId>1</UploadId></Upload>")
        elif self.command == "PUT" and store.is_locked and self.headers["Content-MD5"] != md5:
            self.refuse(400, "InvalidRequest")
        elif "partNumber" in self.query:
            store.parts.append(self.body)
            self.answer()
        elif is_conditional and self.key in store.objects:
            self.refuse(412, "PreconditionFailed")
        else:
            store.put(self.key, b"".join(store.parts) if "uploadId" in self.query else self.body)
            self.answer(b"<Done/>")

    def _delete(self):
        if "uploadId" not in self.query:
            self.store.objects.pop(self.key, None)
        self.answer(status=204)
