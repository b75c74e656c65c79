import itertools

from pdfmill.converter.document import lookup
from pdfmill.converter.document.form_values import with_form
from pdfmill.model import FormValue, Page
from tests.converter.document.pages import document, line, page_texts
from tests.support.blocks import make_block

FIELD = (150, 200, 300, 212)
PRINTED = [line("Your name:", 200), line("Sign below.", 400)]


def filled(blocks, label="Name", value="Alice"):
    return document(blocks, form=(FormValue(1, label, value, FIELD),)).markdown


def test_a_value_follows_the_text_beside_its_field():
    assert filled(PRINTED) == "Your name:\n\n- Name: Alice\n\nSign below."


def test_a_made_up_field_name_gives_way_to_the_printed_label():
    assert "- Your name: Alice" in filled(PRINTED, label="Text12")


def test_a_value_that_the_engine_read_too_appears_once():
    assert filled([*PRINTED, line("Alice", 201, left=152)]) == filled(PRINTED)
    assert filled([line("Your name, in full: Alice", 200)]) == "Your name, in full: Alice"


def test_the_same_word_printed_on_the_form_does_not_hide_a_value():
    assert "- Name: Alice" in filled([*PRINTED, line("Alice", 500)])
    assert "- Member: No" in filled([line("Are you a member? Yes or No", 200)], "Member", "No")


def test_a_value_stays_text_and_stays_on_its_page():
    assembled = document([], [], form=(FormValue(2, "# Note", "<b>\n*hi*"),))
    assert page_texts(assembled) == ["", r"- \# Note: &lt;b> \*hi\*"]


def test_a_value_is_found_in_a_long_table_only_as_a_whole_word():
    rows = (*((f"Item {n}", f"{n}00.50") for n in range(2000)), ("Name", "Alice"))
    table = make_block("table", rows=rows, box=(50, 50, 500, 700))
    assert "- Name" not in filled([table])
    assert "- Name: Alic" in filled([table], value="Alic")
    assert "- Item 7: -700.50" in filled([table], "Item 7", "-700.50")


def test_the_work_on_a_form_grows_little_faster_than_its_fields(monkeypatch):
    def distances_measured(count):
        calls, distance = itertools.count(), lookup._distance
        places = [(60 + n % 10 * 400, 60 + n // 10 * 20) for n in range(count)]
        blocks = tuple(
            make_block("paragraph", f"Q{x} {y}", box=(x, y, x + 50, y + 9)) for x, y in places
        )
        form = [FormValue(1, "Text1", "A", (x + 60, y, x + 99, y + 9)) for x, y in places]
        with monkeypatch.context() as patch:
            patch.setattr(lookup, "_distance", lambda *boxes: (next(calls), distance(*boxes))[1])
            [page] = with_form([Page(1, blocks)], form)
        assert [block.text for block in page.blocks[1::2]] == [f"Q{x} {y}: A" for x, y in places]
        return next(calls)

    assert distances_measured(800) < 20 * distances_measured(80)
