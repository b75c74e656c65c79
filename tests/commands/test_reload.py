"""Reading the settings again while the daemon runs."""

import pytest
from typer.testing import CliRunner

from pdfmill.cli import application
from pdfmill.errors import UnavailableError
from pdfmill.store.database import NoQueueError
from tests.support.pdfs import make_pdf
from tests.support.site import serve
from tests.support.waiting import wait_for


def test_a_reload_in_a_backlog_loses_nothing_and_work_under_way_finishes_as_it_began(mill):
    go = mill.hold()
    names = [f"hr/{number:02}" for number in range(12)]
    for name in names:
        mill.drop(f"{name}.pdf", make_pdf(label=name))
    service = mill.start()
    mill.wait_for("DOC_QUEUED", len(names))
    wait_for(lambda: len(mill.engine.requests) == 2 and len(service.dispatcher.runs) > 2)
    under_way = [attempt.document.path[:-4] for attempt in service.dispatcher.running]

    said = mill.reload(
        "history = 5000\n[folders.hr]\nocr_lang = 'de'\nformats = 'md'\non_done = 'tee -a told'"
    )
    assert (said["changed"], said["needs_restart"]) == (["folders"], ["history"])
    go.set()

    assert sorted(each["doc"][:-4] for each in mill.wait_for("DOC_DONE", len(names))) == names
    assert len(mill.engine.requests) == len(names)
    with_text = {name[:-3] for name in mill.files("outputs") if name.endswith(".md")}
    assert names[-1] in with_text
    assert with_text.isdisjoint(under_way)
    assert sum(each.languages == ("de",) for each in mill.engine.requests) == len(with_text)
    wait_for((mill.root / "told").exists)


def test_a_file_under_way_finishes_though_it_is_now_ignored(mill):
    go = mill.hold()
    mill.drop("a.pdf", make_pdf())
    service = mill.start()
    mill.wait_for("SUBMIT")
    mill.reload("ignore = 'a.pdf'")
    service.intake.look(0)
    go.set()
    assert mill.wait_for("DOC_DONE")


def test_a_bad_file_changes_nothing_and_says_why(mill):
    service = mill.start()
    before = service.live_settings.now
    for toml, why in (
        ("ocr = ", "not valid TOML"),
        ("[folders.a]\nengine = 'x'", "Unknown engine"),
    ):
        said = mill.reload(f"formats = 'md'\n{toml}")
        assert (said["event"], why in said["reason"]) == ("RELOAD_FAILED", True)
        assert service.live_settings.now is service.engines.usual.settings is before


def test_a_folders_absent_engine_holds_up_no_other_and_its_pause_ends_with_its_table(mill):
    def away():
        raise UnavailableError("It is away.")

    service = mill.start()
    wait_for(lambda: service.snapshot().ready)
    mill.engine.on_identify = away
    mill.reload("[folders.de]\nocr_lang = 'de'")
    mill.wait_for("PAUSED")
    mill.drop("a.pdf", make_pdf())
    mill.wait_for("DOC_DONE")
    mill.reload("")
    wait_for(lambda: service.snapshot().ready)


def test_a_revoked_key_stops_in_mid_wait_and_the_last_one_opens_no_door(mill):
    (mill.root / "hr.key").write_text("sesame")
    mill.configure("[keys.hr]\nkey_file = 'hr.key'\nfolders = ['hr']")
    site, key = serve(mill), {"X-Api-Key": "sesame"}
    with site.begin("GET", "/v1/changes?wait=60", X_Api_Key="sesame") as waiting:
        assert site.get("/v1/status", key).ok
        mill.reload("")
        mill.drop("hr/a.pdf", make_pdf())
        assert waiting.getresponse().status == 401
    assert [site.get("/v1/status", each).status_code for each in (key, {})] == [401, 401]


def test_where_no_daemon_has_run_it_says_how_to_start_one(mill):
    with pytest.raises(NoQueueError, match="`pdfmill run` starts one"):
        CliRunner().invoke(application("reload"), ["reload"], catch_exceptions=False)
