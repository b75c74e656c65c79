import pytest

from pdfmill.converter.document.quality import better, doubt, is_hard
from pdfmill.converter.text.garbled import is_garbled
from pdfmill.model import Block, Page, Survey
from tests.support.blocks import make_block

PROSE = (
    "The tide comes in twice a day along this coast, and the boats that lie in the mud at noon are "
    "afloat by evening. An orchard was planted behind the mill some forty years ago, and its "
    "apples still go to the press each autumn, though nobody remembers which kinds were chosen."
)
TYPESET = Survey(characters=230, inked=True)
SCAN = Survey(inked=True, needs_ocr=True)


def page(text, survey=TYPESET, confidence=None):
    blocks = (make_block("paragraph", text),) if text else ()
    return Page(7, blocks, ocr=confidence is not None, confidence=confidence, survey=survey)


def shifted(by):
    return "".join(chr(ord(c) + by) if c.isalpha() else c for c in PROSE)


@pytest.mark.parametrize(
    ("doubtful", "code"),
    [
        (page("", SCAN), "no_text"),
        (Page(7, (make_block("image", png=b"png"),), survey=SCAN), "no_text"),
        (page("Received 3 May", Survey(12, inked=True, needs_ocr=True)), "little_text"),
        (page("A title", Survey(2000, inked=True)), "little_text"),
        (page(shifted(3)), "garbled"),
        (page("a few words left", Survey(100, unreadable=80, inked=True)), "garbled"),
        (page(PROSE, SCAN, confidence=0.6), "low_confidence"),
    ],
)
def test_a_doubtful_page_is_named_with_the_reason(doubtful, code):
    notice = doubt(doubtful)
    assert (notice.page, notice.code) == (7, code)


@pytest.mark.parametrize(
    "sound",
    [
        page(PROSE),
        page("", Survey()),
        page("", Survey(characters=2, inked=True)),
        page("Paid", SCAN, confidence=0.95),
        page(PROSE, SCAN),
        page("A title", Survey(80, inked=True)),
        Page(7, (make_block("table", rows=((PROSE, "12"),)),), survey=TYPESET),
    ],
)
def test_sound_and_blank_pages_raise_no_doubt(sound):
    assert doubt(sound) is None


@pytest.mark.parametrize(
    "text",
    [
        shifted(-29),
        shifted(1),
        "(cid:12)(cid:7) (cid:44)(cid:3)",
        "GLYPH<c=3,font=/F1> GLYPH<c=9,font=/F1>GLYPH<c=4,font=/F1>",
        "\ufffd\ufffd\ufffd of \ue012\ue013",
        "!\"#$% &'(#) *+,#$ -.#/",
        "Съешь же ещё этих мягких французских булок да выпей чаю".encode("cp1251").decode(
            "latin-1"
        ),
    ],
)
def test_what_broken_fonts_give_is_garbled(text):
    assert is_garbled(text)


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        "Wszyscy ludzie rodzą się wolni i równi pod względem swej godności i swych praw. "
        "Są oni obdarzeni rozumem i sumieniem i powinni postępować wobec innych w duchu "
        "braterstwa. Każdy człowiek posiada wszystkie prawa bez względu na jakiekolwiek różnice",
        "Watu wote wamezaliwa huru, hadhi na haki zao ni sawa. Wote wamejaliwa akili na dhamiri, "
        "hivyo yapasa watendeane kindugu. Kila mtu anastahili kuwa na haki zote na uhuru wote "
        "ambao umeelezwa katika taarifa hii bila ubaguzi wo wote",
        "Съешь же ещё этих мягких французских булок",
        "港の朝は早い。漁船は夜明け前に出る。",
        "$1,200 (3.5%) $980 (12%) +4% -7% **",
        'if (a[i] != "#" && b->c) { return *p++; }',
        "\uf0b7 Lamps \uf0b7 Ropes \uf0b7 Oars \uf0b7 Nets",
    ],
)
def test_other_languages_figures_code_and_bullets_are_not(text):
    assert not is_garbled(text)


@pytest.mark.parametrize("first", [page("", SCAN), page(shifted(3)), page("A title")])
def test_ocr_replaces_a_worse_reading(first):
    second = page(PROSE, first.survey, confidence=0.95)
    assert better(first, second) is second


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (page("", SCAN), page("", SCAN, confidence=0.1)),
        (page(PROSE), page(PROSE, confidence=1.0)),
        (page(PROSE, Survey(2000, inked=True)), page("Tide", confidence=0.99)),
    ],
)
def test_ocr_that_is_no_better_replaces_nothing(first, second):
    assert better(first, second) is first


def test_tables_scans_and_doubts_are_hard_and_formulas_only_on_request():
    maths = page(PROSE, Survey(230, inked=True, formulas=True))
    pages = [Page(1, (Block("printed", PROSE),)), page("", SCAN), page(shifted(3)), maths]
    assert [is_hard(one, formulas=False) for one in pages] == [True, True, True, False]
    assert is_hard(maths, formulas=True)
    assert not is_hard(page(PROSE), formulas=True)
    assert not is_hard(page("", Survey()), formulas=True)
