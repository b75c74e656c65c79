"""`[folders.NAME]`: settings for a subfolder and all below it."""

import json

import pytest

from pdfmill.commands.doctor.engines import check_engines
from pdfmill.commands.doctor.folders import check_folders
from pdfmill.commands.redo import queue_again
from pdfmill.errors import ConfigError
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve


def test_the_deepest_folder_wins_and_inherits_the_rest(mill):
    mill.configure(r"""
        ocr_lang = "en"
        [folders.'accounts\de\']
        ocr-lang = "de"
        [folders.accounts]
        ocr_lang = ["fr"]
        formats = "json,md"
        priority = ["urgent/**", "*.tif"]
    """)
    settings = mill.settings()
    german = settings.of("accounts/de/2025/a.pdf")
    assert (german.ocr_lang, german.formats) == (("de",), ("json", "md"))
    assert german.priority == ("accounts/urgent/**", "*.tif")
    assert settings.of("accounts/de.pdf").ocr_lang == ("fr",)
    assert settings.of("accounts-old/a.pdf") is settings


@pytest.mark.parametrize(
    ("toml", "why"),
    [
        ("[folders.hr]\nlisten = '127.0.0.1:1'", r"listen in \[folders.hr\].* the whole box"),
        ("[folders.hr]\nhttp_key_file = 'a'", "the whole box"),
        ("[folders.hr]\nocr = 'yes'", r"'yes' for ocr in \[folders.hr\]"),
        ("[folders.hr]\nocr_lnag = 'de'", "Did you mean ocr_lang"),
        ("[folders.hr.de]\nocr = 'off'", '"hr/NAME"'),
        ("[folders.'../hr']", "within the input folder"),
        ("[folders.hr]\n[folders.'hr/']", "no other table"),
        ("folders = ['hr']", "as a table"),
        ("[folders.hr]\nengine = 'nothing'", r"In \[folders.hr\]: Unknown engine"),
        ("[folders.hr]\npassword_file = 'lost'", "Cannot read .*lost"),
    ],
)
def test_a_wrong_table_is_refused_with_its_place(mill, toml, why):
    mill.configure(toml)
    with pytest.raises(ConfigError, match=why):
        mill.once()


def test_the_same_bytes_are_converted_with_each_folders_settings(mill):
    mill.configure("""
        [folders.de]
        ocr_lang = "de"
        formats = ["json", "md"]
        on_done = "tee -a told"
        [folders.own]
        engine = "builtin"
    """)
    for name in ("a.pdf", "de/a.pdf", "own/a.pdf"):
        mill.drop(name, make_pdf())
    assert mill.once().ok == 3
    assert sorted(request.languages for request in mill.engine.requests) == [(), ("de",)]
    assert mill.files("outputs") == ["a.json", "de/a.json", "de/a.md", "own/a.json"]
    assert [mill.result(stem)["engine"]["name"] for stem in ("a", "own/a")] == ["stub", "builtin"]
    assert json.loads((mill.root / "told").read_text())["doc"] == "de/a.pdf"

    said = pdfmill("status", "de/a.pdf").stdout
    assert 'folder = "de"' in said
    assert 'ocr_lang = ["de"]' in said
    assert "tee" not in said

    mill.configure("[folders.de]\nocr_lang = 'fr'\n[folders.own]\nengine = 'builtin'")
    with mill.open(once=True) as service:
        current = service.engines.fingerprints()
        outdated = queue_again(service.queue, service.settings, [], unless_made_by=current)
        assert [choice.document.path for choice in outdated] == ["de/a.pdf"]
    mill.once()
    assert mill.engine.requests[-1].languages == ("fr",)


def test_one_folders_password_does_not_open_anothers_file_even_from_the_cache(mill):
    (mill.root / "passwords").write_text("sesame\n")
    mill.configure("[folders.hr]\npassword_file = 'passwords'")
    for name in ("hr/a.pdf", "sales/a.pdf"):
        mill.drop(name, make_pdf(encrypt="sesame"))
        mill.once()
    assert mill.files("outputs") == ["hr/a.json"]
    assert mill.events.named("DOC_FAILED")[0]["code"] == "needs_password"


def test_kinds_priority_and_uploads_follow_the_folder(mill):
    mill.configure("[folders.scans]\naccept = 'pdf,images'\npriority = '*'\nmax_size = '20kB'")
    mill.hold()
    mill.drop("a.png", b"picture")
    site = serve(mill)
    assert mill.wait_for("FILE_SKIPPED")[0]["file"] == "a.png"
    document = site.upload(b"picture", "a.png", folder="scans/new").json()
    assert (document["doc"], document["urgent"]) == ("scans/new/a.png", True)
    assert refusal(site.upload(bytes(30_000), folder="scans")) == (413, "too_large")

    (mill.input / "link").symlink_to(mill.outputs)
    for folder in ("../outputs", "link", "a.png", ".hidden"):
        assert refusal(site.upload(make_pdf(), folder=folder)) == (400, "bad_request")


def test_the_doctor_names_the_folder_at_fault(mill):
    mill.configure("[folders.hr]\nengine = 'builtin'\nocr_lang = 'klingon'")
    findings = [*check_folders(mill.settings()), *check_engines(mill.settings(engine="builtin"))]
    said = " ".join(each.text for each in findings if each.level != "ok")
    assert f"There is no folder {mill.input / 'hr'}" in said
    assert "In [folders.hr]" in said
