from pdfmill.model import FormValue
from tests.markdown.pages import document, line, page_texts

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
