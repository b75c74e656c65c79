"""Languages, formulas and described pictures: what needs models that a server may lack."""

import json

import pytest

from pdfmill.errors import ConfigError
from tests.support.docling_contract import job_for
from tests.support.fake_docling import SUBMIT

ENDPOINT = {
    "describe_pictures": True,
    "describe_url": "http://model.invalid/v1",
    "describe_model": "tiny",
    "describe_key": "s3cret",
}


def fail_all(server):
    server.on_task = lambda task: setattr(task, "error", "Internal processing error.")


@pytest.mark.parametrize(
    ("docling", "preset", "sent"),
    [
        ("2.127.0", {}, ["iso:en", "iso:ja"]),
        ("2.126.0", {"ocr_preset": "rapidocr"}, ["en", "ja"]),
        ("2.126.0", {"ocr_preset": "tesseract"}, ["eng", "jpn"]),
    ],
)
def test_languages_are_spelt_as_the_server_wants(server, open_engine, docling, preset, sent):
    server.docling_version = docling
    open_engine(ocr_lang="eng,ja", docling_option=preset).identify()
    assert [task.fields["ocr_lang"] for task in server.submitted] == [sent]


def test_a_language_that_an_old_server_would_ignore_is_refused(server, open_engine):
    server.docling_version = "2.118.0"
    open_engine(ocr_lang="fr").identify()
    with pytest.raises(ConfigError, match="would ignore 'ru'"):
        open_engine(ocr_lang="en,ru").identify()


def test_a_language_that_the_server_lacks_is_refused_before_any_document(server, open_engine):
    def fail_at_ocr(task):
        task.error = task.fields["force_ocr"] == ["true"] and "Failed to download a model"

    server.on_task = fail_at_ocr
    open_engine(ocr_lang="ru", ocr="off").identify()
    with pytest.raises(ConfigError, match="no model for that --ocr-lang"):
        open_engine(ocr_lang="ru").identify()


@pytest.mark.parametrize(
    ("settings", "cure"),
    [
        ({"docling_option": {"do_formula_enrichment": True}}, "Formula.*image lacks.*download"),
        ({"describe_pictures": True}, "image lacks.*download smolvlm"),
        (ENDPOINT, "ENABLE_REMOTE_SERVICES"),
    ],
)
def test_the_error_names_what_the_server_may_lack(server, open_engine, tmp_path, settings, cure):
    fail_all(server)
    with pytest.raises(ConfigError, match=cure):
        open_engine(**settings).convert(job_for(tmp_path))


def test_describing_is_off_by_default_and_all_but_the_key_is_in_the_fingerprint(
    server, open_engine, tmp_path
):
    def fingerprint(**settings):
        return open_engine(**settings).identify().fingerprint

    open_engine(**ENDPOINT | {"describe_pictures": False}).convert(job_for(tmp_path))
    assert not any("picture" in name for name in server.submitted[0].fields)
    kinds = ({}, {"describe_pictures": True}, ENDPOINT, ENDPOINT | {"describe_model": "other"})
    assert len({fingerprint(**settings) for settings in kinds}) == len(kinds)
    assert fingerprint(**ENDPOINT) == fingerprint(**ENDPOINT | {"describe_key": "renewed"})


def test_the_endpoint_is_passed_on_with_the_users_own_prompt(server, open_engine):
    own = {"picture_description_api": {"prompt": "List the figures."}}
    open_engine(**ENDPOINT, docling_option=own).identify()
    [sent] = server.submitted[0].fields["picture_description_api"]
    assert json.loads(sent) == {
        "url": "http://model.invalid/v1/chat/completions",
        "params": {"model": "tiny"},
        "headers": {"Authorization": "Bearer s3cret"},
        "prompt": "List the figures.",
        "timeout": 120,
    }


def test_the_endpoints_key_is_never_repeated(server, open_engine):
    server.answer(SUBMIT, (422, {"detail": "bad header Bearer s3cret"}))
    with pytest.raises(ConfigError, match="bad header Bearer …"):
        open_engine(**ENDPOINT).identify()


def test_a_model_with_no_endpoint_is_refused(open_engine):
    with pytest.raises(ConfigError, match="--describe-url, which is not set"):
        open_engine(describe_pictures=True, describe_model="tiny")


def test_an_endpoint_that_is_away_pauses_the_work_until_it_is_back(server, open_engine, tmp_path):
    engine = open_engine(**ENDPOINT)
    server.on_task = lambda task: task.describe("")
    for call in (lambda: engine.convert(job_for(tmp_path)), engine.identify):
        with pytest.raises(ConfigError, match=r"no description.*PDFMILL_DESCRIBE_KEY"):
            call()
    server.on_task = lambda task: task.describe("A hill.")
    engine.identify()
    assert "A hill." in engine.convert(job_for(tmp_path))[0].blocks[-1].text


@pytest.mark.parametrize(("second", "written"), [("A chart.", "A chart."), ("", "no description")])
def test_a_picture_that_alone_gets_no_description_is_tried_again_and_fails_nothing(
    server, open_engine, tmp_path, second, written
):
    answers = iter(["", "The sample's hill.", second])
    server.on_task = lambda task: task.describe(next(answers))
    [page] = open_engine(**ENDPOINT).convert(job_for(tmp_path))
    assert written in page.blocks[-1].text


@pytest.mark.parametrize(("chosen", "sent"), [({}, "standard"), ({"pipeline": "vlm"}, "vlm")])
def test_the_pipeline_is_always_named(server, open_engine, chosen, sent):
    open_engine(ocr_lang="en", docling_option=chosen).identify()
    assert [task.fields.get("pipeline") for task in server.submitted] == [[sent]]
