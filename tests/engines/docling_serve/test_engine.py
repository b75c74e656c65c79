"""What is sent, what is made of the result, and who is blamed."""

import contextlib
from dataclasses import replace
from pathlib import Path

import pytest

from pdfmill.errors import AttemptError, ConfigError, EngineCrashError, UnavailableError
from tests.support.docling_contract import expected, job_for, texts
from tests.support.fake_docling import RESULT, SUBMIT
from tests.support.waiting import wait_for


def spoil(server, change):
    """Change each task but the known-good sample's."""
    server.on_task = lambda task: task.says("sample sheet") and change(task)


def test_only_the_chunks_own_pages_are_uploaded(server, engine, tmp_path):
    assert texts(engine.convert(job_for(tmp_path, (3, 9), 12))) == expected(3, 9)
    (task,) = server.submitted
    assert list(task.texts.values()) == list(expected(3, 9).values())
    assert "page_range" not in task.fields


def test_the_next_chunk_is_cut_ahead_and_let_go_if_it_never_comes(engine, clock, tmp_path):
    def parts():
        """The open files that have no name, and hold a whole PDF."""
        found = set()
        for file in Path("/proc/self/fd").iterdir():
            with contextlib.suppress(OSError):
                is_nameless = file.is_file() and not file.stat().st_nlink
                found |= {file} if is_nameless and b"%%EOF" in file.read_bytes() else set()
        return found

    before = parts()
    job, withdrawn = (job_for(tmp_path, pages, 4) for pages in ((1, 2), (3, 4)))
    engine.expect(job.request)
    engine.expect(withdrawn.request)
    wait_for(lambda: len(parts() - before) == 2, "both to be cut")
    assert texts(engine.convert(job)) == expected(1, 2)
    assert len(parts() - before) == 1
    clock.sleep(3, clock.closed)
    engine.expect(None)
    wait_for(lambda: parts() <= before, "the parts to be closed")


def test_the_whole_file_is_sent_when_cutting_fails(server, engine, tmp_path, events):
    job = job_for(tmp_path, (2, 3), 4)
    pdf = job.request.path.read_bytes()
    job.request.path.write_bytes(pdf := pdf[: pdf.rindex(b"startxref")])
    assert texts(engine.convert(job)) == expected(2, 3)
    (task,) = server.submitted
    assert (task.pdf, task.fields["page_range"]) == (pdf, ["2", "3"])
    assert len(events.named("CUT_FAILED")) == 1


def test_settings_become_form_fields(server, open_engine, tmp_path):
    passed_on = {"do_formula_enrichment": True, "ocr_custom_config": {"kind": "x"}}
    engine = open_engine(docling_option=passed_on)
    (page,) = engine.convert(job_for(tmp_path, ocr="force", languages=("en", "fr")))
    engine.convert(job_for(tmp_path, ocr="off", images=True))
    forced, off = (task.fields for task in server.submitted)
    assert page.ocr
    assert engine.reads_formulas
    assert (forced["do_ocr"], forced["force_ocr"], off["do_ocr"]) == (["true"], ["true"], ["false"])
    assert (forced["ocr_lang"], "ocr_lang" in off) == (["iso:en", "iso:fr"], False)
    assert forced["image_export_mode"] + off["image_export_mode"] == ["placeholder", "embedded"]
    assert forced["ocr_custom_config"] == ['{"kind": "x"}']


def test_the_timeout_takes_few_values_since_each_reloads_the_models(server, engine, tmp_path):
    for timeout in (600, 660, 1140, 1200, 1260):
        engine.convert(job_for(tmp_path, timeout=timeout))
    sent = [float(task.fields["document_timeout"][0]) for task in server.submitted]
    assert sent == [600, 1200, 1200, 1200, 2400]


def test_an_option_that_a_setting_owns_is_refused(open_engine):
    with pytest.raises(ConfigError, match=r"cannot set force_ocr\. Use --ocr"):
        open_engine(docling_option={"force_ocr": True})


@pytest.mark.parametrize(
    ("scores", "ocr"),
    [
        ({"pages": {"1": {"ocr_score": 0.9, "parse_score": None}}, "parse_score": 1}, True),
        ({"pages": {"1": {"ocr_score": 0.9, "parse_score": 1.0}}}, False),
        ({"ocr_score": 0.9, "parse_score": None}, True),
        (None, False),
    ],
)
def test_the_servers_scores_tell_a_scan_from_a_page_with_a_logo(
    server, engine, tmp_path, scores, ocr
):
    spoil(server, lambda task: task.result.update(confidence=scores))
    (page,) = engine.convert(job_for(tmp_path))
    assert (page.ocr, page.confidence) == ((True, 0.9) if ocr else (False, None))


TIMED_OUT = [{"error_message": "document timeout exceeded"}] * 2


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"status": "partial_success"}, "engine_error", "partial_success"),
        ({"status": "partial_success", "errors": TIMED_OUT}, "timed_out", "says: [^;]*exceeded"),
        ({"status": "skipped"}, "engine_error", "skipped"),
        ({"failure": {"message": "Exceeds service limits"}}, "engine_error", "service limits"),
        ({"document": {"json_content": None}}, "engine_error", "unknown shape"),
        ({"document": {"json_content": {"pages": {}}}}, "engine_error", "left out 1 of 1"),
    ],
)
def test_anything_short_of_a_whole_success_fails_the_attempt(
    server, engine, tmp_path, change, code, words
):
    spoil(server, lambda task: task.result.update(change))
    with pytest.raises(AttemptError, match=words) as raised:
        engine.convert(job_for(tmp_path))
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Internal processing error.", AttemptError),
        ("Worker heartbeat expired: worker pod likely killed mid-job", EngineCrashError),
        ("CUDA out of memory", EngineCrashError),
    ],
)
def test_a_failed_task_is_a_crash_if_its_worker_died(server, engine, tmp_path, said, kind):
    spoil(server, lambda task: setattr(task, "error", said))
    with pytest.raises(kind, match=said):
        engine.convert(job_for(tmp_path))


def test_a_server_that_fails_everything_pauses_until_it_is_mended(server, engine, tmp_path):
    engine.identify()
    assert not server.submitted
    server.on_task = lambda task: setattr(task, "error", "Internal processing error.")
    for call in (lambda: engine.convert(job_for(tmp_path)), engine.identify):
        with pytest.raises(ConfigError, match="known-good sample too"):
            call()
    server.on_task = lambda task: None
    engine.identify()
    engine.identify()
    assert len(server.submitted) == 4


@pytest.mark.parametrize("reply", [(413, b"<html>"), (422, {"detail": "No"}), (500, b""), "drop"])
def test_an_upload_that_alone_is_refused_fails_its_attempt(server, engine, tmp_path, reply):
    job = job_for(tmp_path, range(1, 11), 10)
    server.on_call = lambda call: call.size > 4000 and reply
    with pytest.raises(AttemptError):
        engine.convert(job)


def test_a_result_that_can_never_be_fetched_fails_its_attempt(server, engine, tmp_path):
    server.on_call = lambda call: (
        call.path.endswith(RESULT + (server.submitted[0].id if server.submitted else ""))
        and (500, b"")
    )
    with pytest.raises(AttemptError):
        engine.convert(job_for(tmp_path))


@pytest.mark.parametrize("status", [429, 500, 502, 503])
def test_a_server_that_takes_nothing_spends_no_attempt(server, engine, tmp_path, status):
    server.on_call = lambda call: call.path == SUBMIT and (status, b"")
    with pytest.raises(UnavailableError) as raised:
        engine.convert(job_for(tmp_path))
    assert not isinstance(raised.value, EngineCrashError)


def test_a_stored_task_from_other_settings_is_not_used(server, engine, tmp_path):
    engine.convert(job_for(tmp_path, ocr="off"))
    engine.convert(replace(job_for(tmp_path, ocr="force"), token=server.submitted[0].id))
    assert [task.fields["force_ocr"] for task in server.submitted] == [["false"], ["true"]]


def test_an_upgrade_while_idle_changes_the_fingerprint(server, engine, clock, tmp_path):
    before = engine.identify()
    server.version = "1.39.0"
    clock.sleep(61, clock.closed)
    with pytest.raises(UnavailableError, match="changed its version"):
        engine.convert(job_for(tmp_path))
    assert engine.identify().fingerprint != before.fingerprint
    assert texts(engine.convert(job_for(tmp_path))) == expected(1)


def test_a_server_that_hides_its_version_and_has_no_ready_route_will_do(server, engine):
    server.on_call = lambda call: {"/version": (403, {}), "/ready": (404, {})}.get(call.path)
    assert engine.identify().version == "unknown"


@pytest.mark.parametrize("reply", [(404, b""), (200, b"<html>Welcome</html>")])
def test_some_other_web_server_is_a_wrong_url(server, engine, reply):
    server.on_call = lambda call: reply
    with pytest.raises(ConfigError, match="not as docling-serve"):
        engine.identify()
