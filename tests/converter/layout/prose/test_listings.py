from pdfmill.converter.layout.prose.listings import with_code_joined
from pdfmill.converter.layout.prose.typeface import body_size
from tests.support.typeset import FULL, at, kinds, limit, prose, read, texts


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


@limit(holds=[12, 13.2, 24, 27, 36], fails=[14.5, 30, 48])
def test_a_listing_goes_on_after_whole_blank_lines(value, expected):
    spans = [code(100 + 12 * n, "a_b()") for n in range(20)]
    assert (kinds(*spans, code(328 + value, "c_d()")) == ["code"]) == expected


@limit(holds=[20], fails=[24])
def test_two_lines_alone_have_a_blank_one_between_if_far_apart(value, expected):
    assert texts(code(100, "a_b()"), code(100 + value, "c_d()")) == [
        "a_b()\n" + "\n" * (not expected) + "c_d()"
    ]


@limit(holds=[30], fails=[50])
def test_a_comment_belongs_to_its_line_but_another_column_does_not(value, expected):
    assert (
        len(with_code_joined([code(0, "f(x)"), code(0, "# why", 120 + 5 * value)])) == 1
    ) == expected


def test_a_short_line_does_not_set_the_width_of_a_letter():
    spans = code(100, "function_f() {"), code(112, "go()", 140), code(124, "};", width=8.2)
    assert texts(*spans) == ["function_f() {\n        go()\n};"]


def test_a_line_whose_spaces_were_run_together_does_not_set_it_either():
    spans = code(100, "total_x = y_1 + 1", width=130), code(112, "go_on()", 140)
    assert texts(*spans) == ["total_x = y_1 + 1\n        go_on()"]


def test_lines_of_no_width_get_no_endless_indent():
    assert texts(code(100, "a_b", width=0), code(112, "c_d", 116, width=0)) == ["a_b\n    c_d"]


@limit(holds=[0, 1], fails=[3])
def test_plain_words_in_a_fixed_pitch_are_typewriting(value, expected):
    spans = [
        code(100 + 12 * n, "a_b(c)=d_e;f(g)" if n < value else "tide comes in at") for n in range(6)
    ]
    assert ("code" not in kinds(*spans)) == expected


def test_plain_words_are_code_where_the_prose_has_its_own_type():
    listing = [code(130 + 12 * n, "push then jump over it") for n in range(30)]
    assert kinds(at(100, FULL), *listing) == ["paragraph", "code"]


@limit(holds=[4], fails=[2])
def test_the_body_is_the_largest_type_with_much_of_the_prose(value, expected):
    spans = [at(12 * n, FULL, size=10 if n < value else 8) for n in range(10)]
    assert (body_size(spans) == 10) == expected


@limit(holds=[4], fails=[7])
def test_a_title_page_has_no_body(value, expected):
    assert body_size([at(40 * n, "Harbour", size=30) for n in range(value)]) == (
        14 if expected else 30
    )


@limit(holds=[24], fails=[18])
def test_a_dropped_capital_is_twice_the_size_of_its_word(value, expected):
    lines = [at(96 + 10 * n, FULL[1:], 113) for n in range(3)]
    assert (
        read(at(99, "T", size=value, width=8), *lines, *prose(200))[0].text.startswith("The boats")
        == expected
    )
