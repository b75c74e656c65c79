import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfmill.service.intake.safe_names import safe_name
from pdfmill.system.names import is_clutter, is_pdf


@pytest.mark.parametrize(
    ("wish", "name"),
    [
        ("../../x.pdf", "x.pdf"),
        ("C:\\Users\\me\\Scan 1.PDF", "Scan 1.PDF"),
        ("..", None),
        (".pdf", None),
        ("~$.lock", "lock.pdf"),
        ("nul", "_nul.pdf"),
        ("a\x00b\x1b[2J\u202e.pdf", "a_b_[2J_.pdf"),
        ("say %22hi%22?.pdf", "say _hi__.pdf"),
        ("Re\u0301sume\u0301 100%.pdf. ", "Résumé 100%.pdf"),
    ],
)
def test_a_name_is_made_safe_and_otherwise_kept(wish, name):
    assert safe_name(wish) == name


@given(st.lists(st.sampled_from([*"a. /\\\0\n\udce9", "~$", ".pdf", "é" * 200])).map("".join))
def test_any_wish_gives_one_name_that_the_scan_takes_or_none(wish):
    if name := safe_name(wish):
        assert is_pdf(name)
        assert not is_clutter(name)
        assert not set(name) & set("/\\\0\n")
        assert len(name.encode()) <= 255
