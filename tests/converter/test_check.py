from pdfmill.converter.check import unaccounted
from tests.support.blocks import make_block


def test_a_digit_that_the_layout_lost_is_warned_of():
    blocks = [make_block("list_item", "long-term dues of 120", marker="1.")]
    assert not unaccounted(3, ["1. long-", "term dues of 120"], blocks)
    [warning] = unaccounted(3, ["1. long-", "term dues of 1200"], blocks)
    assert (warning.page, warning.code) == (3, "missing_text")
