import pytest

from pdfmill.model.facts import Tag
from tests.support.typeset import FULL, at, kinds, prose, read, tags, texts


def are_one(*spans):
    return len(read(*spans)) == 1


def test_a_large_figure_is_no_part_of_the_line_under_it():
    assert not are_one(at(100, "$4.2M", size=28), at(130, "up 8% on Q1"))


def test_the_wide_gap_of_a_justified_line_parts_nothing():
    assert are_one(at(100, "Web"), at(100, "based", 250), at(112, "hosting of code"))


def test_each_field_of_a_mail_has_its_line_though_it_wraps():
    lines = [f"From: {FULL}", "Sent: 11 May", f"To: {FULL}", "Stores", "Subject: Price"]
    found = texts(*(at(100 + 12 * n, line) for n, line in enumerate(lines)))
    assert found == [lines[0], lines[1], f"{lines[2]} Stores", lines[4]]


def test_a_line_that_is_all_code_may_end_a_sentence():
    assert kinds(at(100, FULL), at(112, "MAX_SIZE", code=True)) == ["paragraph"]


def test_small_code_does_not_make_its_line_small():
    row = [at(100, "See", width=18), at(101.6, "a_very_long_name", 119, 8, code=True)]
    assert read(*row)[0].font_size == 10


def test_tags_part_paragraphs_that_look_like_one():
    first, second = tags("P", "P")
    assert not are_one(at(100, f"{FULL}.", tag=first), at(112, "Then more", tag=second))


def test_tags_that_make_each_line_a_paragraph_are_overruled():
    assert are_one(*(at(100 + 12 * n, FULL, tag=tag) for n, tag in enumerate(tags("P", "P", "P"))))


def test_tagged_paragraphs_side_by_side_are_read_in_turn():
    left, right = tags("P", "P")
    spans = [
        at(100 + 12 * n, text, x, tag=tag)
        for x, tag, lines in ((100, left, ["Ash and", "oak."]), (300, right, ["Elm and", "yew."]))
        for n, text in enumerate(lines)
    ]
    assert texts(*spans) == ["Ash and oak.", "Elm and yew."]


@pytest.mark.parametrize(("x", "order"), [(400, ["Low.", "High."]), (100, ["High.", "Low."])])
def test_the_order_of_the_tags_holds_unless_it_goes_back_up_a_column(x, order):
    spans = at(100, "High.", x, tag=Tag("P", None, 2)), at(300, "Low.", tag=Tag("P", None, 1))
    assert texts(*spans) == order


def stacked(*lines, step=12):
    return texts(*(at(100 + step * n, line) for n, line in enumerate(lines)))


@pytest.mark.parametrize(
    "lines",
    [
        ["Ashby Mill", "Ann Ash", "4 Weir Lane", "Eldersby"],
        ["Ma jolie scierie", "35 rue de la Digue", "69001 Lyon", "www.example.org"],
        ["Eldersby, Fenland, United Kingdom", "Tarnwick, Upland, United Kingdom", "Derby"],
        ["Order number: ABC-123", "Customer: Hollin Bakery", "Currency: EUR"],
        ["231-0600 05 16 " + "INFLATION GUARD " * 4 + "A", "231-6223 05 16 LEAD EXCLUSION"],
    ],
)
def test_the_lines_of_an_address_or_a_list_stay_apart(lines):
    assert stacked(*lines) == lines


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Send the forms to our office at",
            "4 Weir Lane before the end of",
            "June, or bring them.",
        ],
        ["Create and test a new Traffic", "Manager profile for the apps"],
        ["Ask the clerk of the", "Harbour Board"],
    ],
)
def test_a_sentence_in_a_narrow_column_is_whole(lines):
    assert stacked(*lines) == [" ".join(lines)]


@pytest.mark.parametrize("step", [12, 24])
def test_a_blank_line_parts_paragraphs_whatever_their_spacing(step):
    assert len(read(*prose(100, step=step), *prose(100 + 5 * step, step=step))) == 2


def test_an_indent_or_a_short_line_parts_paragraphs_with_no_gap_between():
    assert not are_one(at(100, FULL), at(112, f"{FULL}."), at(124, "Then more", 115))
    assert not are_one(at(100, FULL), at(112, "The end."), at(124, "Then more"))


def test_where_gaps_part_paragraphs_a_sentence_that_ends_a_little_short_parts_none():
    lines = at(160, FULL), at(172, "They row out.", width=345), at(184, "The nets are wet.")
    assert len(read(*prose(100), *lines)) == 2


def test_small_print_under_a_paragraph_is_another():
    assert not are_one(at(100, FULL), at(112, "Prices include tax.", size=7))


def test_an_item_on_a_slide_is_whole_though_its_lines_are_far_apart():
    lines = at(100, "• Software must mature, above all the"), at(118, "OS network stack.", 110)
    assert texts(*lines, at(136, "• Issues"))[0].endswith("the OS network stack.")


def test_a_paragraph_at_the_margin_is_no_part_of_the_item_above():
    item = at(100, f"• {FULL}"), at(112, "more than 300 mm bore", 110, width=410)
    assert kinds(*item, at(124, "Detectors are to be approved.")) == ["list_item", "paragraph"]


@pytest.mark.parametrize("lines", [["(425) 555-0100"], ["* May include tax", "** No VAT invoice"]])
def test_a_telephone_number_and_a_starred_note_are_no_items(lines):
    found = read(*(at(100 + 12 * n, line) for n, line in enumerate(lines)))
    assert [(b.kind, b.text) for b in found] == [("paragraph", line) for line in lines]


def test_several_stars_are_bullets():
    assert kinds(at(100, "* Flour"), at(112, "* Salt")) == ["list_item", "list_item"]


def test_a_sentence_that_a_caption_interrupts_is_whole():
    spans = at(100, FULL), at(112, FULL), at(300, "Figure 2. The harbour", size=8), *prose(330, 2)
    paragraph, caption = texts(*spans)
    assert paragraph == f"{FULL} {FULL} {FULL} them row out."
    assert caption == "Figure 2. The harbour"


def test_a_web_address_that_is_wrapped_is_whole():
    assert texts(at(100, "See www.example.org", width=400), at(112, "/tides")) == [
        "See www.example.org/tides"
    ]


def test_a_books_running_head_is_no_part_of_the_sentence_under_it():
    head = at(100, "400"), at(100, "MILLS.", 280), at(100, "[Ch. XIX.", 465)
    assert len(read(*head, *prose(116))) == 2


def test_numbered_references_stay_apart_though_their_lines_are_full():
    lines = at(100, f"[1] {FULL}"), at(112, FULL, 120), at(124, "[2] Ash, Tides.")
    assert len(read(*lines)) == 2


def test_one_line_whose_size_ocr_misjudged_parts_no_paragraph():
    assert are_one(at(100, FULL), at(110, FULL, size=13.5, width=410), at(124, "Them row out."))


def test_a_clause_whose_first_line_is_indented_runs_on_at_the_margin():
    lines = [
        at(100, "4. The miller shall grind all that is brought to the", x=150),
        at(112, "Ashby Mill by any of the tenants of the manor within twenty one"),
        at(124, "(21) days of the day on which it was brought."),
    ]
    assert kinds(*lines) == ["list_item"]


def test_one_long_line_does_not_move_a_typewritten_pages_margin():
    typed = "Each Party shall keep the terms of this agreement from any other"
    lines = [at(100 + 12 * n, typed, code=True) for n in range(14)]
    lines[5] = at(160, f"{typed} Party named in Section Nine", code=True)
    lines[8:10] = [at(196 + 12 * n, typed.upper(), code=True) for n in range(2)]
    assert kinds(*lines) == ["paragraph"]


def test_a_centred_title_is_one_though_each_line_is_tagged_as_a_paragraph():
    first, second, third = tags("P", "P", "P")
    title = [
        at(60, "Commercial Vehicle", 210, 20, bold=True, tag=first),
        at(83, "Service Record", 230, 20, bold=True, tag=second),
    ]
    assert kinds(*title, *prose(130, tag=third)) == ["heading", "paragraph"]


@pytest.mark.parametrize("size", [10, 30])
def test_a_title_flush_with_the_bullet_above_is_no_part_of_its_item(size):
    lines = ["North Quay", "• 45% let (55% in May)", "South Quay", "• 30% let (20% in May)"]
    page = [at(100 + 1.3 * size * n, line, size=size) for n, line in enumerate(lines)]
    assert len(read(*page)) == len(lines)


@pytest.mark.parametrize(("colour", "first"), [(200, "edit"), (0, "Our boats")])
def test_a_coloured_label_in_the_margin_stays_out_of_the_sentence(colour, first):
    line, label = at(100, "Our boats lie in the mud at"), at(100, "edit", 400, colour=colour)
    found = texts(line, label, at(112, "noon each day."))
    assert found[0].startswith(first)
    assert ("Our boats lie in the mud at noon each day." in found) == bool(colour)
