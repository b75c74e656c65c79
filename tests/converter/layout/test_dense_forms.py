"""Forms of numbered lines or of many choices, which are kept as printed rather than torn apart."""

from tests.converter.layout.tables.placed import Placed

DUES = ["Mooring dues for the whole season", "Winter storage in the yard", "Use of the slipway"]


def kinds(page):
    return [block.kind for block in page.blocks()]


def numbered(page, repeated_at):
    for at, label in enumerate(DUES * 2):
        y = 200 + 16 * at
        page.put(60, y, f"{at + 1}. {label}").put(repeated_at, y, str(at + 1)).put(480, y, ".00")
    return page


def test_numbered_lines_stay_with_the_amounts_that_are_boxed_beside_them():
    page = numbered(Placed(), 405).grid([400, 420, 500], range(188, 290, 16))
    [block] = page.blocks()
    assert "2. Winter storage in the yard 2 .00" in " ".join(block.all_text.split())


def test_numbered_lines_that_are_read_whole_stay_a_table():
    assert kinds(numbered(Placed(), 405)) == ["table"]


def questions(page, ys):
    rows = ["Owner|Do you fish?|[ ] Yes|[ ] No", "|Do you race?|[ ] Yes|[ ] No"] * 2
    page.table(rows, xs=(100, 200, 300, 400), gap=4)
    for word, after in zip(page.words, page.words[1:], strict=False):
        if word.text == "[":
            word.text, word.right, after.text = "[ ]", after.right, ""
    page.words = [word for word in page.words if word.text]
    return page.grid([95, 195, 295, 395, 480], ys)


def test_the_answers_to_two_questions_are_not_read_as_one_row():
    assert kinds(questions(Placed(), [190, 218, 246])) == ["printed"]


def test_a_question_in_each_row_is_a_table():
    assert kinds(questions(Placed(), [190, 204, 218, 232, 246])) == ["table"]


def test_the_words_in_a_ruled_corner_keep_out_of_the_title():
    page = Placed().put(140, 68, "Harbour dues", 22).put(448, 44, "Office\nuse\nonly", 6)
    page.put(60, 120, "Fill in every line.").grid([445, 575], [36, 62])
    assert sorted(page.read()) == ["Fill in every line.", "Harbour dues", "Office use only"]
