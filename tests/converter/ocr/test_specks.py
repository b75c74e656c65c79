"""What is left out of the phrases that OCR gives, which are made up here."""

import pytest
from PIL import ImageDraw

from pdfmill.converter.ocr.picture import Phrase
from pdfmill.converter.ocr.sheet.signatures import signatures_among, with_handwriting_plain
from pdfmill.converter.ocr.sheet.specks import with_tiny_print_unread, without_specks
from tests.support.paper import grey, sheet
from tests.support.typeset import at

LARGE = 100, 100, 400, 180


@pytest.mark.parametrize(
    ("text", "left", "kept"),
    [("S", 500, [True]), ("S", 700, []), ("日", 500, [False])],
    ids=["a code", "an icon", "a misread digit"],
)
def test_an_unsure_mark_in_a_column_of_codes_is_a_cell(text, left, kept):
    others = [Phrase("Z", (500, top, 530, top + 36), 1) for top in (100, 140)]
    others.append(Phrase("Brown rice", (100, 180, 300, 216), 1))
    mark = Phrase(text, (left, 180, left + 30, 216), 0.65, doubted=True)
    assert [p.is_legible for p in without_specks([*others, mark], grey(sheet()), [])[3:]] == kept


@pytest.mark.parametrize(("count", "texts"), [(3, ["+"] * 3), (1, [])])
def test_crosses_under_one_another_are_plus_signs_and_one_alone_is_a_speck(count, texts):
    crosses = [Phrase("十", (500, 40 * n, 530, 40 * n + 36), 1) for n in range(count)]
    found = without_specks(
        [Phrase("Brown rice", (100, 0, 400, 120), 1), *crosses], grey(sheet()), []
    )
    assert [phrase.text for phrase in found[1:]] == texts


@pytest.mark.parametrize(("top", "kept"), [(5, 0), (300, 1)])
def test_what_cannot_be_read_at_the_very_edge_is_a_shadow(top, kept):
    assert (
        len(without_specks([Phrase("", (100, top, 300, top + 30), 0)], grey(sheet()), [])) == kept
    )


@pytest.mark.parametrize(
    ("confidence", "beside", "kept"), [(0.65, [], 0), (0.95, [], 1), (0.65, ["Platform"], 2)]
)
def test_a_few_unsure_characters_are_no_text_if_they_are_all(confidence, beside, kept):
    phrases = [Phrase("7", (500, 100, 560, 180), confidence, doubted=confidence < 0.9)]
    phrases += [Phrase(text, LARGE, 1) for text in beside]
    assert len(without_specks(phrases, grey(sheet()), [])) == kept


@pytest.mark.parametrize(
    ("height", "others", "is_kept"), [(18, 0.4, False), (18, 0.95, True), (40, 0.4, True)]
)
def test_a_guess_among_illegible_tiny_lines_is_unread(height, others, is_kept):
    lines = [
        Phrase("Harbonr fec", (100, 50 * n, 300, 50 * n + height), sure, doubted=sure < 0.9)
        for n, sure in enumerate([0.7, others, others, others])
    ]
    assert with_tiny_print_unread(lines)[0].is_legible == is_kept


def scrawled():
    page = sheet()
    ImageDraw.Draw(page).line([(110 + 20 * n, 110 + 60 * (n % 2)) for n in range(14)], "black", 2)
    return grey(page)


def is_signature(phrase, page, confidence=1):
    text = Phrase("The ferry leaves at noon", (100, 300, 500, 330), confidence)
    return signatures_among([phrase, text], page, 18) == [phrase]


@pytest.mark.parametrize(("confidence", "is_scrawl"), [(0.55, True), (0.8, False)])
def test_a_wild_guess_amid_clear_print_is_a_scrawl_though_it_is_small(confidence, is_scrawl):
    guess = Phrase("Mriubey", (100, 100, 300, 130), confidence, doubted=True)
    assert is_signature(guess, scrawled()) == is_scrawl


def test_a_page_in_handwriting_keeps_its_guesses():
    assert not is_signature(Phrase("Mriubey", LARGE, 0.7, doubted=True), scrawled(), 0.8)


def test_a_scrawl_is_a_signature_unless_it_has_a_number_or_is_in_heavy_type():
    guess = Phrase("Mriubey", LARGE, 0.7, doubted=True)
    assert is_signature(guess, scrawled())
    assert not is_signature(guess._replace(text="May 12"), scrawled())
    assert not is_signature(guess, grey(sheet((100, 85, "MEMBE", "black", 90))))


@pytest.mark.parametrize(("confidence", "size"), [(0.93, 10), (1, 24)])
def test_a_legible_signature_gets_the_size_of_the_text_and_a_thin_title_does_not(confidence, size):
    name = Phrase("Ann Lee", LARGE, confidence)
    text = Phrase("The ferry leaves at noon", (100, 300, 500, 330), 1)
    found = {name: at(40, name.text, size=24), text: at(100, text.text, size=10)}
    assert with_handwriting_plain(found, scrawled(), 18)[name].size == size
