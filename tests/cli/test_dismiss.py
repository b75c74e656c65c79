import json

import pytest

from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf


def failures():
    return [
        each["doc"]
        for each in json.loads(pdfmill("status", "--json").stdout)["failed"]["documents"]
    ]


@pytest.mark.parametrize("folder", ["input", "failed"])
def test_a_dismissed_failure_keeps_its_file_and_stays_off_the_list_until_it_is_named(mill, folder):
    settings = {"failed": mill.root / "failed"} if folder == "failed" else {}
    mill.drop("a.pdf", b"bad")
    mill.once(**settings)

    assert pdfmill("dismiss", "a.pdf").stdout == "Dismissed a.pdf\n"
    assert pdfmill("retry").stdout == "Nothing has failed.\n"
    assert mill.once(**settings).failed == 0
    assert (failures(), mill.files(folder)[0]) == ([], "a.pdf")

    assert pdfmill("retry", "a.pdf").returncode == 0
    assert mill.once(**settings).failed == 1
    assert failures() == ["a.pdf"]


def test_a_good_file_in_place_of_a_dismissed_one_is_converted(mill):
    mill.drop("a.pdf", b"bad")
    mill.once()
    assert [pdfmill("dismiss", *given).returncode for given in ([], ["b.pdf"], ["--all"])] == [
        2,
        2,
        0,
    ]
    mill.drop("a.pdf", make_pdf())
    assert mill.once().ok == 1
