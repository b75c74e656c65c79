import json
import logging
import os
import shutil
from pathlib import Path

import pytest

from pdfmill.events import log
from pdfmill.service.report.output import logging_to


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_log_rotates_within_its_size(tmp_path):
    with logging_to(tmp_path / "logs/extract.log", size=10_000):
        for number in range(500):
            log.info("DOC_QUEUED", doc=f"{number}.pdf")
    assert sum(file.stat().st_size for file in (tmp_path / "logs").iterdir()) <= 10_000
    assert lines(tmp_path / "logs/extract.log")[-1]["doc"] == "499.pdf"


def test_libraries_tracebacks_and_odd_names_each_make_one_short_line_of_json(tmp_path):
    with logging_to(tmp_path / "log", size=10**6):
        logging.getLogger("urllib3").warning("pool is %s", "full")
        log.error("INTERNAL_ERROR", exc_info=ValueError("x" * 100_000))
        log.info("DOC_QUEUED", doc=os.fsdecode(b"a\n\xe9.pdf"))
    library, error, queued = lines(tmp_path / "log")
    assert (library["event"], library["message"]) == ("LIBRARY", "pool is full")
    assert 1000 < len(error["exception"]) < 5000
    assert queued["doc"] == "a\n\\xe9.pdf"


def test_half_a_line_left_by_a_power_cut_does_not_spoil_the_next(tmp_path):
    (tmp_path / "log").write_text('{"timest')
    with logging_to(tmp_path / "log", size=10**6):
        log.info("RUN_START")
    assert json.loads((tmp_path / "log").read_text().splitlines()[1])["event"] == "RUN_START"


@pytest.mark.parametrize(
    "remove",
    [lambda path: path.rename("old.log"), Path.unlink, lambda path: shutil.rmtree(path.parent)],
    ids=["moved", "deleted", "with its folder"],
)
def test_events_reach_the_logs_path_again_after_it_is_taken_away(tmp_path, remove):
    path = tmp_path / "logs/extract.log"
    with logging_to(path, size=10**6):
        log.info("RUN_START")
        remove(path)
        log.info("RUN_END")
    assert [event["event"] for event in lines(path)] == ["RUN_END"]
