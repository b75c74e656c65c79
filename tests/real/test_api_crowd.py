"""More connections at once than the daemon has descriptors."""

import contextlib
import resource
import signal
import socket
import threading

import psutil
import pytest

from tests.support.pdfs import make_pdf
from tests.support.site import ANY_PORT, FORM, Site, form_start

CLIENTS, DESCRIPTORS = 1100, 1024
UPLOAD = f"POST /v1/documents HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM}\r\n".encode()
RETRY = b"POST /v1/documents/0/retry HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
STATUS = b"GET /v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def daemon(box):
    _, most = before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    daemon = box.start("--listen", ANY_PORT, "--engine", "scripted")
    resource.prlimit(daemon.pid, resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
    yield daemon
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


@contextlib.contextmanager
def counting_descriptors(process):
    counts, done = [], threading.Event()

    def count():
        while not done.wait(0.005):
            counts.append(psutil.Process(process.pid).num_fds())

    thread = threading.Thread(target=count)
    thread.start()
    try:
        yield counts
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize(
    "sent",
    [b"", STATUS, UPLOAD + b"Content-Length: 100000\r\n\r\n" + form_start(), RETRY],
    ids=["silent", "asking", "uploading", "retrying"],
)
def test_a_crowd_leaves_the_daemon_its_descriptors_and_files_are_converted(box, daemon, sent):
    site = Site(box.wait_for("LISTENING")[0]["url"])
    with counting_descriptors(daemon) as counts, contextlib.ExitStack() as stack:
        daemon.send_signal(signal.SIGSTOP)  # So that it meets them all at once.
        clients = [
            stack.enter_context(socket.create_connection(site.address, 60)) for _ in range(CLIENTS)
        ]
        for client in clients:
            client.sendall(sent)
        box.drop("during.pdf", make_pdf())
        daemon.send_signal(signal.SIGCONT)
        box.wait_for("DOC_DONE")
        assert site.get("/healthz").ok
        if sent == STATUS:
            assert {client.recv(12) for client in clients} == {b"HTTP/1.1 200"}
    print(f"At most {max(counts)} descriptors")
    assert max(counts) < 0.7 * DESCRIPTORS
    assert site.get("/readyz").ok
    assert not box.events().named("INTERNAL_ERROR") + box.events().named("PAUSED")
