import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from pdfmill.events import log
from tests.support.pdfs import make_pdf
from tests.support.site import serve
from tests.support.waiting import wait_for

MANUAL = Path(__file__).parents[3] / "docs/web.md"


def scrape(site):
    families = text_string_to_metric_families(site.get("/metrics").text)
    return {
        " ".join([sample.name.removeprefix("pdfmill_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def test_the_metrics_follow_the_work(mill):
    site = serve(mill, max_inflight=1, chunk_pages=2)
    assert scrape(site)["failures_total not_pdf"] == 0
    for content in (make_pdf(3), make_pdf(3), b"not a PDF"):
        site.convert(content)
    mill.wait_for("DOC_FAILED")
    mill.hold()
    for label in "abc":
        site.upload(make_pdf(label=label))
    mill.wait_for("SUBMIT", 3)
    log.warning("THROTTLE", state="on")
    log.info("THROTTLE", state="off")
    log.warning("CONTAINER_RESTART")
    expected = {
        "documents_total success": 2,
        "cache_hits_total": 1,
        "pages_total": 3,
        "chunk_seconds_count": 2,
        "document_seconds_count": 1,
        "failures_total not_pdf": 1,
        "failed_documents": 1,
        "queued_documents": 2,
        "running_chunks": 1,
        "throttles_total": 1,
        "container_restarts_total": 1,
        "paused engine": 0,
        "ready": 1,
    }
    wait_for(lambda: scrape(site)["running_chunks"])
    values = scrape(site)
    assert {name: values[name] for name in expected} == expected
    assert 0 < values["memory_used_bytes stub"] < values["memory_limit_bytes stub"]


def test_the_manual_names_every_metric_and_no_other(mill):
    site = serve(mill)
    site.convert(make_pdf())
    served = re.findall(r"^# TYPE (pdfmill_\w+)", site.get("/metrics").text, re.MULTILINE)
    assert set(re.findall(r"pdfmill_\w+", MANUAL.read_text())) == set(served)
