import pytest

from tests.converter.document.pages import body, document, heading, line, page_texts, table

TEXT = [body("It rose.¹ The yard has 30 m² and (a + b)² more, they say² now.")]
TIED = "It rose.[^1] The yard has 30 m² and (a + b)² more, they say[^2] now."
NOTES = "[^1]: In May.\n\n[^2]: By letter."


def items(*texts):
    return [line(text, 300, kind="list_item", marker=f"{n}.") for n, text in enumerate(texts, 1)]


@pytest.mark.parametrize(
    "notes",
    [
        [line("¹In May.", 300), line("² By letter.", 320)],
        [line("1 In May.", 300), line("2 By letter.", 320)],
        [table(",", "1,In May.", "2,By letter.")],
        [heading("Notes", 14), *items("In May.", "By letter.")],
    ],
)
def test_endnotes_are_tied_and_stay_on_their_page(notes):
    text, end = page_texts(document(TEXT, notes))
    assert text == TIED
    assert end.endswith(NOTES)


def test_they_may_count_in_roman_numerals():
    markdown = document([body("Ash.ⁱ Oak.ⁱⁱ")], [table(",", "i,Grey.", "ii,Brown.")]).markdown
    assert markdown == "Ash.[^i] Oak.[^ii]\n\n[^i]: Grey.\n\n[^ii]: Brown."


def test_each_chapter_may_count_from_one():
    end = [heading("Notes", 18), heading("Trees", 14), *items("Grey.", "Brown.")]
    end += [heading("Fish", 14), *items("Long.")]
    markdown = document([body("Ash.¹ Oak.²")], [body("Eel.¹")], end).markdown
    assert markdown.startswith("Ash.[^1] Oak.[^2]\n\nEel.[^1-2]")
    assert markdown.endswith("[^1-2]: Long.")


def test_a_note_runs_over_the_page():
    begun = [heading("Notes", 14), *items("In May.", "By a letter that the owner")]
    assert "the owner wrote." in document(TEXT, begun, [body("wrote.")]).markdown


def test_a_mark_after_a_figure_counts_if_the_note_has_no_other():
    markdown = document([body("Ash.¹ In 2019² too.")], [heading("Notes", 14), *items("A", "B")])
    assert markdown.markdown.startswith("Ash.[^1] In 2019[^2] too.")


@pytest.mark.parametrize(
    "pages",
    [
        [TEXT, [heading("Steps", 14), *items("Mix.", "Bake.")]],
        [TEXT, [line("1 Mix.", 300), line("2 Bake.", 320)], [body()]],
        [TEXT, [body("Another count.¹"), heading("Notes", 14), *items("In May.", "By letter.")]],
        [[body("Of (a + b)¹ and (a + b)²."), heading("Notes", 14), *items("Mix.", "Bake.")]],
        [[body("Ann Lee¹ and Bob Ray¹"), line("¹ Fenmoor College", 300)]],
    ],
)
def test_what_is_in_doubt_is_not_tied(pages):
    assert "[^" not in document(*pages).markdown


def test_a_list_under_notes_is_none_of_endnotes_if_few_are_cited():
    assert "[^" not in document(TEXT, [heading("Notes", 14), *items(*["So."] * 6)]).markdown
