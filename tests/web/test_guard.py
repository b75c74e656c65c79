import re

import pytest
from pydantic import SecretStr

from pdfmill.errors import ConfigError
from pdfmill.web.keys import keys_of
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve

KEY = "open-sesame"


def test_with_a_key_all_but_health_and_the_shell_need_it(mill):
    site = serve(mill, http_key=KEY)
    right = {"X-Api-Key": KEY}
    document = site.upload(make_pdf(), "secret-name.pdf", right, wait=60).headers["Location"]
    described = site.get("/v1/openapi.json", right).json()["paths"]
    routes = [(method, path) for path, methods in described.items() for method in methods]
    routes += [("get", f"/page/{path}") for path in ("trends", "kinds", "reviews/{id}/{n}")]
    for method, route in routes:
        path = route.format(id=document.rpartition("/")[2], n=1)
        if path not in ("/healthz", "/readyz"):
            assert refusal(site.request(method, path)) == (401, "unauthorized")
        if method == "get":
            # There is no table, no index and no searchable copy.
            is_absent = path.endswith(("/tables/1", "/search", "/searchable"))
            assert site.get(path, right).status_code == (404 if is_absent else 200)
    for wrong in ("", KEY[:-1], KEY + "s", "é"):
        assert site.upload(make_pdf(), headers={"X-Api-Key": wrong}).status_code == 401
    assert site.get("/v1/status", key=KEY).status_code == 401
    assert site.get("/metrics", {"Authorization": f"Bearer {KEY}"}).ok
    for path in ("/", "/static/main.js", "/healthz", "/readyz"):
        answer = site.get(path)
        assert answer.ok
        assert "secret-name" not in answer.text
    assert len(mill.events.named("DOC_QUEUED")) == 1
    assert KEY not in str(mill.events)


def test_without_a_key_only_local_host_names_are_answered(mill):
    site = serve(mill)
    for host in ("localhost:8080", "LOCALHOST", "127.0.0.1:1", "[::1]:8080"):
        assert site.get("/v1/status", {"Host": host}).ok
    for host in ("other.example", "localhost.other.example:80", "127.0.0.1.other.example", ""):
        assert refusal(site.get("/v1/status", {"Host": host})) == (403, "forbidden")


def test_with_a_key_a_proxy_may_use_any_host_name(mill):
    site = serve(mill, http_key=KEY)
    assert site.get("/v1/status", {"Host": "pdf.example", "X-Api-Key": KEY}).ok
    proxied = {"Origin": "https://pdf.example", "Sec-Fetch-Site": "same-origin", "X-Api-Key": KEY}
    assert site.upload(make_pdf(), headers=proxied).status_code == 202


def test_another_site_can_link_to_the_page_but_neither_post_nor_read(mill):
    site = serve(mill)
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert refusal(site.upload(make_pdf(), headers=headers)) == (403, "forbidden")
        assert refusal(site.get("/v1/status", headers)) == (403, "forbidden")
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert site.get("/", link).ok
    assert site.upload(make_pdf(), headers=link).status_code == 403
    assert mill.files("input") == []
    assert site.upload(make_pdf(), headers={"Origin": site.url}).status_code == 202


def test_every_answer_carries_the_strict_policy(mill):
    site = serve(mill)
    for answer in (site.get("/"), site.get("/v1/status"), site.get("/missing")):
        policy = answer.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert not re.search(r"unsafe|\*|https?:|data:", policy)
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert "Access-Control-Allow-Origin" not in answer.headers


def test_a_blank_key_is_none_and_one_that_no_header_can_hold_is_refused(mill):
    assert keys_of(mill.settings(http_key=SecretStr(" \n"))) == ()
    assert keys_of(mill.settings(http_key=f"{KEY}\n"))[0].value == SecretStr(KEY)
    with pytest.raises(ConfigError, match="ASCII"):
        keys_of(mill.settings(http_key="clé"))
