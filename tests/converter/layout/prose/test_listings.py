from pdfmill.converter.layout.prose.listings import with_code_joined
from pdfmill.converter.layout.prose.typeface import body_size
from tests.support.typeset import FULL, at, kinds, prose, read, texts


def code(y, text, x=100, **look):
    return at(y, text, x, code=True, **look)


def test_indents_gaps_and_blank_lines_are_as_printed():
    spans = [
        code(100, "if x_1:"),
        code(112, "y = 1", 115),
        code(112, "# one", 160),
        code(136, "z()", 130),
    ]
    assert texts(*spans) == ["if x_1:\n   y = 1    # one\n\n      z()"]


def test_a_short_line_does_not_set_the_width_of_a_letter():
    spans = code(100, "function_f() {"), code(112, "go()", 140), code(124, "};", width=8.2)
    assert texts(*spans) == ["function_f() {\n        go()\n};"]


def test_a_line_whose_spaces_were_run_together_does_not_set_it_either():
    spans = code(100, "total_x = y_1 + 1", width=130), code(112, "go_on()", 140)
    assert texts(*spans) == ["total_x = y_1 + 1\n        go_on()"]


def test_lines_of_no_width_get_no_endless_indent():
    assert texts(code(100, "a_b", width=0), code(112, "c_d", 116, width=0)) == ["a_b\n    c_d"]


def test_plain_words_are_code_where_the_prose_has_its_own_type():
    listing = [code(130 + 12 * n, "push then jump over it") for n in range(30)]
    assert kinds(at(100, FULL), *listing) == ["paragraph", "code"]


def test_a_blank_line_lies_within_a_listing_and_a_wide_gap_parts_two():
    spans = [code(100 + 12 * n, "a_b()") for n in range(3)]
    assert texts(*spans, code(148, "c_d()")) == ["a_b()\n" * 3 + "\nc_d()"]
    assert kinds(*spans, code(200, "c_d()")) == ["code", "code"]


def test_a_comment_belongs_to_its_line_but_another_column_does_not():
    assert len(with_code_joined([code(0, "f(x)"), code(0, "# why", 160)])) == 1
    assert len(with_code_joined([code(0, "f(x)"), code(0, "g(y)", 420)])) == 2


def test_a_typewritten_letter_is_prose_and_a_page_of_code_is_not():
    assert "code" not in kinds(*(code(100 + 12 * n, "tide comes in at") for n in range(6)))
    assert kinds(*(code(100 + 12 * n, "a_b(c)=d_e;f(g)") for n in range(6))) == ["code"]


def test_a_listing_that_is_mostly_comments_is_still_code():
    lines = [*["the tide comes in at"] * 5, "high_water = 6"]
    assert kinds(*(code(100 + 12 * n, line) for n, line in enumerate(lines))) == ["code"]


def test_long_footnotes_do_not_set_the_size_of_the_body():
    assert body_size([at(12 * n, FULL, size=10 if n < 4 else 8) for n in range(10)]) == 10


def test_a_title_page_has_a_heading_though_it_has_no_body():
    assert kinds(at(100, "Harbour", size=30)) == ["heading"]


def test_a_dropped_capital_joins_its_word():
    lines = [at(96 + 10 * n, FULL[1:], 113) for n in range(3)]
    assert read(at(99, "T", size=24, width=8), *lines, *prose(200))[0].text.startswith("The boats")


def test_the_typed_values_of_a_form_are_no_code_but_a_command_is():
    values = code(200, "Ann Ash"), code(240, "12/25/1974"), code(280, "$1,250.00")
    assert texts(*prose(100), *values)[1:] == ["Ann Ash", "12/25/1974", "$1,250.00"]
    assert kinds(*prose(100), *values) == ["paragraph"] * 4
    assert kinds(*prose(100), code(200, "pip install mill==1.25")) == ["paragraph", "code"]
