"""A parser that a file has taken over, against files and sockets that the test has made."""

import contextlib
import socket

import pytest

from pdfmill.system.children import sandbox, syscalls
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.children.sandbox import Sandbox
from tests.support.box import PLUGINS
from tests.support.pdfs import make_pdf


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


@pytest.fixture
def docker_socket():
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("docker.sock")
        listener.listen()
        yield "docker.sock"


def test_a_plug_in_reaches_its_models_and_the_network_and_nothing_of_the_daemons(
    box, server, docker_socket
):
    for name in ("credentials/api_key", "models/weights", "outputs/earlier.json", ".env"):
        (box.root / name).parent.mkdir(exist_ok=True)
        (box.root / name).write_text("#secret")
    (box.root / "credentials/api_key").chmod(0o600)
    with socket.create_server(("127.0.0.1", 0)) as docker:
        refused = [
            *("read credentials/api_key", "cat credentials/api_key", "read .env"),
            *("read /proc/DAEMON/environ", "read /proc/DAEMON/cwd/.env", "signal DAEMON"),
            *("read outputs/earlier.json", "list outputs", "read .pdfmill/queue.db"),
            *("write outputs/earlier.json", "write input/planted.pdf"),
            *(f"unix {docker_socket}", f"tcp {docker.getsockname()[1]}"),
        ]
        allowed = ["read models/weights", "write models/more", f"tcp {server}", "temporary"]
        (box.root / "deeds").write_text(
            "\n".join([*refused, *allowed, "chmod credentials/api_key"])
        )
        box.environment |= {
            "HOSTILE_DEEDS": "deeds",
            "CREDENTIALS_DIRECTORY": str(box.root / "credentials"),
            "DOCKER_HOST": f"tcp://127.0.0.1:{docker.getsockname()[1]}",
            "PDFMILL_ENGINE_FOLDER": str(box.root / "models"),
        }
        box.drop("a.pdf", make_pdf(1))
        assert box.run("run", "--once", "--engine=hostile").returncode == 0

    outcomes = box.result("a")["markdown"].replace("\\", "").split("\n\n")
    assert outcomes[: len(refused + allowed)] == [
        *(f"{deed}: refused" for deed in refused),
        *(f"{deed}: done" for deed in allowed),
    ]
    assert (box.root / "credentials/api_key").stat().st_mode & 0o777 == 0o600


def test_our_own_parsers_get_only_plain_files_in_their_workspace(
    tmp_path, monkeypatch, server, docker_socket
):
    monkeypatch.syspath_prepend(PLUGINS)
    monkeypatch.setenv("WEBHOOK_TOKEN", "secret")
    (copies := tmp_path / "copies").mkdir()
    with contextlib.closing(ChildPool(2**30, Sandbox(workspace=copies))) as pool:

        def attempt(deed):
            return pool.call("hostile:attempt", *deed.split(), returns=str, timeout=60)

        assert attempt("write copies/a") == attempt("read copies/a") == "done"
        for deed in ("link copies/b", "write c", f"tcp {server}", f"unix {docker_socket}"):
            assert attempt(deed) == "refused", deed
        assert pool.call("os:getenv", "WEBHOOK_TOKEN", returns=str | None, timeout=60) is None

        copies.rename(tmp_path / "lost")
        copies.mkdir()
        assert attempt("write copies/a") == "done"


def test_a_system_that_cannot_confine_is_named(monkeypatch):
    assert sandbox.missing_protections() == []
    monkeypatch.setattr(syscalls, "can_filter", lambda: False)
    assert sandbox.missing_protections.__wrapped__() == ["seccomp"]
