"""A client of a daemon that was started with `--listen`."""

import contextlib
import http.client
from urllib.parse import urlsplit

import requests

from pdfmill.system.children.pool import ChildPool
from pdfmill.web import readers
from tests.support.mill import _NoChildren
from tests.support.waiting import wait_for

ANY_PORT = "127.0.0.1:0"
FORM = "multipart/form-data; boundary=edge"
FORM_END = b"\r\n--edge--\r\n"


def form_start(name=b"a.pdf"):
    return b'--edge\r\nContent-Disposition: form-data; name="file"; filename="%s"\r\n\r\n' % name


def serve(mill, *, children=False, **settings):
    """Start the mill on a free port. Without `children`, their work is done in this process."""
    readers.ChildPool = ChildPool if children else _NoChildren
    earlier = len(mill.events.named("LISTENING"))
    mill.start(**{"listen": ANY_PORT, **settings})
    return Site(mill.wait_for("LISTENING", earlier + 1)[-1]["url"])


def refusal(response):
    """The status and code of an error, which must come with a message."""
    assert response.json()["message"]
    return response.status_code, response.json()["code"]


class Site:
    def __init__(self, url):
        self.url = url
        self.address = urlsplit(url).hostname, urlsplit(url).port

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=90, **options)

    def get(self, path, headers=None, **parameters):
        return self.request("GET", path, headers=headers, params=parameters)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def upload(self, content, name="a.pdf", headers=None, **parameters):
        files = {"file": (name, content)}
        return self.post("/v1/documents", files=files, headers=headers, params=parameters)

    def convert(self, content, name="a.pdf"):
        """Upload, and wait until it is done or failed. Returns the document's path."""
        path = self.upload(content, name).headers["Location"]
        self.get(f"{path}/result", wait=60)
        return path

    def wait_until(self, path, **fields):
        """The document, once it has these values."""

        def matching():
            document = self.get(path).json()
            return fields.items() <= document.items() and document

        return wait_for(matching, f"{fields} in {path}")

    def begin(self, method, path, **headers):
        """A connection on which the headers alone have been sent."""
        connection = http.client.HTTPConnection(*self.address, timeout=60)
        connection.putrequest(method, path)
        for name, value in headers.items():
            connection.putheader(name.replace("_", "-"), value)
        connection.endheaders()
        return contextlib.closing(connection)

    def begin_upload(self, length, query=""):
        return self.begin("POST", f"/v1/documents{query}", Content_Type=FORM, Content_Length=length)
