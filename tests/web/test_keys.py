"""`[keys.NAME]`: a key sees only its folders, and only reads unless `write` is set."""

import json
import re
from dataclasses import replace

import pytest

from pdfmill.errors import ConfigError
from pdfmill.model import Notice, Stamp
from pdfmill.store.narrowed import narrowed
from pdfmill.web.app import description
from pdfmill.web.routes import page
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve
from tests.support.waiting import wait_for

KEYS = """
[keys.reader]
key_file = "reader.key"
folders = ["sales"]
[keys.writer]
key_file = "writer.key"
folders = ["sales", "sales/new", "other"]
write = true
[keys.auditor]
key_file = "auditor.key"
folders = ["/"]
"""
DOUBT = Notice(1, "garbled", "It is garbled.")
OPEN = ("/", "/static/{name}", "/healthz", "/readyz")
ROUTES = [
    *((method.upper(), path) for path, each in description()["paths"].items() for method in each),
    *((method, route.path) for route in page.router.routes for method in route.methods),
]


def key(name):
    return {"X-Api-Key": f"{name}-0123"} if name else {}


@pytest.fixture
def site(mill):
    for name in ("reader", "writer", "auditor"):
        (mill.root / f"{name}.key").write_text(f"{name}-0123\r\n", encoding="utf-16")
    mill.configure(KEYS)
    mill.engine.on_convert = lambda job, pages: [replace(pages[0], warnings=(DOUBT,))]
    for folder in ("sales", "sales-secret"):
        mill.drop(f"{folder}/a.pdf", make_pdf(label=folder))
        mill.drop(f"{folder}/bad.pdf", b"No PDF.\n%%EOF\n")
        mill.drop(f"{folder}/skipped.txt", b"")
    site = serve(mill, http_key="master-0123", search=True)
    events = mill.wait_for("DOC_DONE", 2) + mill.wait_for("DOC_FAILED", 2)
    wait_for(lambda: site.get("/v1/search", key("master")).ok)
    site.ids = {event["doc"]: event["id"] for event in events}
    return site


def test_every_route_holds_every_kind_of_key_to_its_rights(mill, site):
    def ask(name, method, route, document_id):
        path = route.format(id=document_id, n=1, name="page.css")
        body = {"files": {"file": ("new.pdf", make_pdf())}} if route == "/v1/documents" else {}
        body = {"data": make_pdf()} if route == "/process" else body
        return site.request(method, path, headers=key(name), **({} if method == "GET" else body))

    own, foreign = site.ids["sales/a.pdf"], site.ids["sales-secret/a.pdf"]
    traces = ["secret", *(id for doc, id in site.ids.items() if "secret" in doc)]
    for method, route in ROUTES:
        assert set(re.findall(r"{(\w+)}", route)) <= {"id", "n", "name"}, "`admit` knows only `id`"
        for name in (None, "wrong"):
            assert ask(name, method, route, own).status_code == (200 if route in OPEN else 401)
        for name in ("reader", "auditor", "writer", "master"):
            answer = ask(name, method, route, own)
            if method == "GET":
                lacks = "No such table" in answer.text or "no searchable copy" in answer.text
                assert answer.ok or lacks, (name, route)
            else:
                assert ("only read" in answer.text) == (name in ("reader", "auditor")), route
                assert answer.status_code == 403 or name in ("writer", "master")
            if name in ("auditor", "master"):
                assert ask(name, "GET", route, foreign).ok == answer.ok or method != "GET"
            elif "{id}" in route:
                hidden, unknown = (ask(name, method, route, id) for id in (foreign, "0" * 16))
                assert (hidden.status_code, hidden.text) == (404, unknown.text), (name, route)
            elif route not in ("/v1/openapi.json", *OPEN):
                assert not any(trace in answer.text for trace in traces), (name, route)
    assert "-0123" not in json.dumps(mill.events, default=str)


def test_a_keys_counts_are_of_its_own_folders(site):
    def get(route, **parameters):
        return site.get(route, key("reader"), **parameters)

    status = get("/v1/status").json()
    totals = [status[part]["total"] for part in ("failed", "not_taken", "doubtful", "queued")]
    assert (status["done"], totals) == (1, [1, 1, 1, 0])
    assert status["throughput"]["last_hour"] == {"documents": 1, "pages": 1}
    assert [get("/v1/documents", q=q).json()["total"] for q in ("", "secret")] == [2, 0]
    assert sum(get("/page/trends").json()["pages"]) == 1
    assert "pdfmill_failed_documents 1.0" in get("/metrics").text
    assert "_total" not in get("/metrics").text
    assert "pdfmill_failed_documents 2.0" in site.get("/metrics", key("auditor")).text


def test_a_key_is_told_of_its_own_deletes_alone(site):
    [put] = map(json.loads, site.get("/v1/changes", key("reader")).text.splitlines())
    assert pdfmill("forget", "--yes", "sales/a.pdf", "sales-secret/a.pdf").returncode == 0
    lines = site.get("/v1/changes", key("reader"), after=put["cursor"]).text.splitlines()
    assert [(each["op"], each["key"]) for each in map(json.loads, lines)] == [
        ("delete", put["key"])
    ]
    erased = f"/v1/documents/{site.ids['sales-secret/a.pdf']}"
    assert [site.get(erased, key(name)).status_code for name in ("reader", "master")] == [404, 410]


def test_an_upload_stays_in_the_keys_folders_learns_nothing_from_the_cache_and_is_logged(
    mill, site
):
    payroll = make_pdf(label="sales-secret")
    assert refusal(site.upload(payroll, headers=key("writer"), folder="sales-secret"))[0] == 403
    document = site.upload(payroll, "b.pdf", key("writer")).json()
    assert (document["doc"], document["urgent"]) == ("sales/b.pdf", False)
    assert not site.get(f"/v1/documents/{document['id']}/result", key("reader"), wait=60).json()[
        "cached"
    ]
    assert [
        (each["key"], each["id"], each["status"]) for each in mill.events.named("KEY_USED")
    ] == [
        ("writer", None, 403),
        ("writer", document["id"], 202),
        ("reader", document["id"], 200),
    ]


def test_a_narrowed_queue_holds_just_the_folders_whatever_their_order(mill):
    folders = ["a", "a-b", "a/c", "b/c", "é", "a b"]
    inside = [f"{folder}/x" for folder in (*folders, "a/d")]
    with mill.open() as service:
        for path in (*inside, "a", "a.b/x", "a0/x", "b/x", "b/cd/x", "A/x", "z/a/x"):
            service.queue.documents.add(path, Stamp(1, 1, 1))
        queue = narrowed(service.settings.state, folders)
        assert [each.path for each in queue.documents.in_state("queued")] == inside
        queue.close()


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ("key_file = 'a.key'", "takes key_file and folders"),
        ("key_file = 'a.key'\nfolders = []", "name some"),
        ("key_file = 'a.key'\nfolders = ['']", "name some"),
        ("key_file = 'a.key'\nfolders = ['..']", "within the input folder"),
        ("key_file = 'a.key'\nfolders = 'a'\nwrite = 'false'", "true or false"),
        ("key_file = 'empty.key'\nfolders = 'a'", "one line of plain ASCII"),
        ("key_file = 'a.key'\nfolders = 'a'\n[keys.b]\nkey_file = 'a.key'\nfolders = 'b'", "same"),
    ],
)
def test_a_wrong_key_is_refused(mill, table, why):
    (mill.root / "a.key").write_text("sesame")
    (mill.root / "empty.key").write_text("\n")
    mill.configure(f"[keys.a]\n{table}")
    with pytest.raises(ConfigError, match=why):
        mill.settings()


def test_a_key_finds_only_its_own_folders(site):
    def found(name):
        hits = site.get("/v1/search", key(name), q="sales secret").json()["hits"]
        return [(hit["source_file"], hit["document"]) for hit in hits]

    wait_for(lambda: len(found("auditor")) == 2)
    assert found("reader") == [("sales/a.pdf", site.ids["sales/a.pdf"])]
