"""With no key, and a user other than the daemon's. tests/real/test_systemd.py has real users."""

import os
import tempfile
from pathlib import Path

import pytest

from pdfmill.system.disk.permissions import User
from pdfmill.web import guests
from tests.support.batches import SEPARATOR, make_batch
from tests.support.box import PLUGINS
from tests.support.mill import Mill
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve

STRANGER = 4242
PARTS = ("result", "pages/1", "passages", "source", "pages/1/image")


@pytest.fixture
def mill(monkeypatch, events):
    """Not under `tmp_path`, which is closed to other users."""
    monkeypatch.syspath_prepend(PLUGINS)
    before = os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as root:
        os.chmod(root, 0o755)
        mill = Mill(Path(root), events)
        yield mill
        mill.stop()
    os.umask(before)


@pytest.fixture
def become(monkeypatch):
    def become(*groups, uid=STRANGER):
        monkeypatch.setattr(guests, "user_of", lambda *_: uid)
        monkeypatch.setattr(User, "of", lambda uid: User(uid, frozenset(groups)))

    return become


def arrive(mill, name, content, mode):
    (file := mill.root / name).write_bytes(content)
    file.chmod(mode)
    file.rename(mill.input / name)


def test_a_guest_gets_the_public_documents_and_no_trace_of_the_private_ones(mill, become):
    site = serve(mill)
    for name, mode in (("public", 0o644), ("secret", 0o600)):
        arrive(mill, f"{name}.pdf", make_pdf(label=name), mode)
        arrive(mill, f"{name}-bad.pdf", b"No PDF.\n%%EOF\n", mode)
    events = mill.wait_for("DOC_DONE", 2) + mill.wait_for("DOC_FAILED", 2)
    ids = {event["doc"]: event["id"] for event in events}
    become()

    for part in PARTS:
        assert site.get(f"/v1/documents/{ids['public.pdf']}/{part}").ok
        assert refusal(site.get(f"/v1/documents/{ids['secret.pdf']}/{part}")) == (403, "forbidden")
    assert site.get(f"/page/reviews/{ids['secret.pdf']}/1").status_code == 403
    for route in ("/v1/documents", "/v1/status", "/v1/changes"):
        assert "public" in site.get(route).text
        assert "secret" not in site.get(route).text
    assert site.get("/v1/documents", q="secr").json()["total"] == 0
    assert refusal(site.upload(make_pdf())) == (403, "forbidden")
    for deed in ("retry", "dismiss"):
        assert site.post(f"/v1/documents/{ids['public-bad.pdf']}/{deed}").status_code == 403


def test_one_who_may_only_drop_files_can_upload_and_dismiss_but_reads_no_result(mill, become):
    site = serve(mill)
    mill.outputs.chmod(0o700)
    mill.input.chmod(0o775)
    become(os.getegid())
    assert refusal(site.upload(make_pdf(), wait=60)) == (403, "forbidden")
    assert mill.files("completed") == ["a.pdf"]
    assert site.post(f"{site.convert(b'No PDF', 'bad.pdf')}/dismiss").ok


@pytest.mark.parametrize("uid", [STRANGER, None], ids=["no rights", "unknown"])
def test_one_who_can_reach_no_folder_gets_only_what_names_nothing(mill, become, uid):
    site = serve(mill)
    mill.root.chmod(0o700)
    become(uid=uid)
    for route in ("/v1/documents", "/v1/status", "/v1/changes", "/page/trends"):
        assert refusal(site.get(route)) == (403, "forbidden")
    assert all(site.get(route).ok for route in ("/", "/healthz", "/metrics"))


def test_a_guests_loader_gets_the_pages_of_a_part_that_is_being_moved(mill, become, monkeypatch):
    site = serve(mill, split="PATCHT")
    mill.input.chmod(0o777)
    become()
    monkeypatch.setattr(guests.Guest, "sees", lambda *_: False)  # As while it has a hidden name.
    answer = site.request("PUT", "/process", data=make_batch("a", SEPARATOR, "b"))
    assert len(answer.json()) == 2


def test_the_key_opens_everything_to_any_user(mill, become):
    site = serve(mill, http_key="sesame")
    become()
    assert site.upload(make_pdf(), headers={"X-Api-Key": "sesame"}, wait=60).ok
