from dataclasses import replace

import pytest

from tests.converter.document.pages import document, table

HEAD = "Job,Work,Hours"
BEGUN = table(HEAD, "A1,Oiled the gate.,1", "A2,The pump was taken apart and,6")
WHOLE = "| A2 | The pump was taken apart and its seal replaced. | 6 |"


@pytest.mark.parametrize("header", [[HEAD], [",,"], []])
def test_a_row_that_the_page_cut_is_one_row(header):
    rest = table(*header, ",its seal replaced.,", "A3,Swept.,2")
    assert document([BEGUN], [rest]).markdown.splitlines()[3:] == [WHOLE, "| A3 | Swept. | 2 |"]


def test_the_rest_of_the_last_row_may_be_all_that_is_left():
    assert document([BEGUN], [table(HEAD, ",its seal replaced.,")]).markdown.endswith(WHOLE)


def test_a_row_with_a_figure_of_its_own_is_no_rest():
    assert document([BEGUN], [table(HEAD, ",spare seal,2")]).markdown.endswith(
        "|  | spare seal | 2 |"
    )


def is_one_table(first, second):
    return document([first], [second]).markdown.count("\n| ---") == 1


@pytest.mark.parametrize(("bottom", "joins"), [(640, True), (540, False)])
def test_a_table_goes_on_only_from_near_the_pages_end(bottom, joins):
    first = replace(BEGUN, box=(72, 80, 528, bottom))
    assert is_one_table(first, table(",,", "A3,Swept.,2")) == joins


@pytest.mark.parametrize(("right", "joins"), [(494, True), (464, False)])
def test_it_keeps_its_width(right, joins):
    assert is_one_table(BEGUN, table(",,", "A3,Swept.,2", right=right)) == joins


@pytest.mark.parametrize(("length", "joins"), [(50, True), (30, False)])
def test_a_first_row_of_long_text_is_no_header(length, joins):
    assert is_one_table(table("Term,Sense", "Ebb,Out"), table("Neap," + "N" * length)) == joins
