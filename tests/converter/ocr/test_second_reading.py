"""Both readings of each line are made up here, so no OCR runs."""

import numpy as np
import pytest

from pdfmill.converter.ocr.recognition import tesseract
from pdfmill.converter.ocr.recognition.letters import Character, OcrWord, letters_of, words_of
from pdfmill.converter.ocr.recognition.models import OcrLine
from pdfmill.converter.ocr.recognition.second_reading import settle
from pdfmill.converter.page.unread import foreign_lines


def first(text, confidence=0.99):
    """An underscore stands for a letter that the model skipped."""
    words = [
        OcrWord(word.replace("_", ""), 100 * at, 100 * at + 90, confidence, word.count("_"))
        for at, word in enumerate(text.split())
    ]
    return OcrLine(
        text.replace("_", ""), confidence, False, tuple(words), len(text.replace(" ", ""))
    )


def second(text, confidence=0.96, rtl=False):
    words = text.split()
    places = range(len(words))[:: -1 if rtl else 1]
    return [
        OcrWord(w, 100 * at, 100 * at + 90, confidence) for w, at in zip(words, places, strict=True)
    ]


@pytest.fixture
def settled(monkeypatch):
    """Each keyword is an installed language, with what it makes of each line."""

    def settled(*lines, **installed):
        def read_lines(crops, languages):
            settled.asked.append(languages)
            return [installed[languages.partition("+")[0]][at] for at in crops]

        settled.asked = []
        monkeypatch.setattr(tesseract, "read_lines", read_lines)
        return settle(lines, range(len(lines)), list(installed))

    return settled


def test_an_english_page_is_not_read_again(settled):
    lines = first("The ferry leaves at noon"), first("The angle α is 3 μm wide", 0.85)
    assert [reading.text for reading in settled(*lines, rus=[])] == [line.text for line in lines]
    assert not settled.asked


def test_latin_words_stand_however_sure_tesseract_is_of_its_nonsense(settled):
    line = first("Signed by OOO _p__a Coko_o_a today")
    [reading] = settled(line, rus=[second("Згпед Бу ООО Ирина Соколова тодау")])
    assert (reading.text, reading.unknown) == ("Signed by ООО Ирина Соколова today", None)


def test_a_latin_word_that_lacks_a_letter_does_not_turn_cyrillic(settled):
    [reading] = settled(first("Entendue dans Mo_"), rus=[second("Ептепдие дапз Моу")])
    assert reading.text.isascii()


def test_each_line_gets_the_language_that_reads_it_best(settled):
    readings = settled(
        first("____ _____"),
        first("___ ____"),
        rus=[second("Шановний пане", 0.7), second("оп тпе", 0.2)],
        ukr=[second("Шановний пані"), second("оп тпе", 0.2)],
        kor=[second("이 이", 0.3), second("임대차 계약서")],
    )
    assert [reading.text for reading in readings] == ["Шановний пані", "임대차 계약서"]


def test_words_from_the_right_keep_their_order_in_an_english_line(settled):
    seen = second("זפח שרה לוי פחד חן", rtl=True)
    [reading] = settled(first("Signed for ___ ___ today"), heb=[seen])
    assert reading.text == "Signed for שרה לוי today"


@pytest.mark.parametrize("installed", [{}, {"kor": [second("이 이 이 이", 0.4)] * 2}])
def test_what_no_installed_model_reads_is_left_out_and_marked(settled, installed):
    mixed, whole = settled(first("Signed by _p__a today"), first("____ 15 0,50 ___"), **installed)
    assert (mixed.text, mixed.unknown) == ("Signed by […] today", "")
    assert (whole.text, whole.unknown) == ("", "")


@pytest.mark.parametrize(
    ("misread", "package"),
    [("Send goods to Θεσσαλovíkη", "ell"), ("đơn hàng s_ 3310", "vie"), ("_____ ____", "rus")],
)
def test_the_warning_names_the_place_and_a_package(settled, misread, package):
    [reading] = settled(first(misread))
    [notice] = foreign_lines(1, [((72, 100, 300, 112), reading.unknown)])
    assert "(72, 100)" in notice.message
    assert f"apt install tesseract-ocr tesseract-ocr-{package}" in notice.message


def test_letters_with_ink_and_no_character_are_counted_as_skipped():
    line = np.full((48, 260), 255, np.uint8)
    for left in (10, 35, 90, 115, 140, 200):
        line[12:36, left : left + 20] = 0
        line[16:32, left + 4 : left + 16] = 255
    read = [Character("a", 20, 1), Character("b", 45, 1), Character("c", 210, 1)]
    words = words_of(read, letters_of(line), 260)
    assert [(word.text, word.skipped) for word in words] == [("ab", 0), ("", 3), ("c", 0)]


def test_syllables_that_tesseracts_table_parts_are_one_word_again():
    rows = [f"5\t1\t1\t1\t1\t1\t{20 * at}\t0\t18\t20\t93\t{s}" for at, s in enumerate("총금액은")]
    assert [row[11] for row in tesseract.parsed("\n".join([*rows, "총 금액은"]))] == [
        "총",
        "금액은",
    ]
