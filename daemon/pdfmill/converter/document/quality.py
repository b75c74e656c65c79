"""Judging a page's text against what the page holds, whichever engine read it."""

import re
from dataclasses import replace

from pdfmill.converter.document.lookup import is_in
from pdfmill.model import Notice, Page, Survey

UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
"""Characters that stand for no letter: what a font without a mapping yields."""

_GLYPH_CODE = re.compile(r"\(cid:\d+\)|GLYPH<[^>]*>|/(?:g|G|c|C|uni)\d{2,}")
_ODD_WORD = re.compile(
    r"""(?<!\S)\S*?(?:
        [A-Za-z0-9][!"#$%&*;<>?@\\^{|}~][A-Za-z!"#$%&*+<>?@\\^{|}~]
      | [!#$%&*+@\\^|~][!"#$%&'(*+,\-@]\S
      | [a-z][A-Z](?![a-z]{2}) | [A-Z]{2}[a-z][A-Z] | [a-z][\]}|]
    )\S*""",
    re.VERBOSE,
)
_CONFUSED = re.compile(
    r"""vv | ^rn | rn[bp] | rnrn | ^[tTwWsS]li[aeiou] | [nl]cl\b | iii[a-z] | [a-z][015][a-z]
      | [a-z]{2}[01]\b | \b[01][a-z]{3}
      | \d[lOI]\d? \b | \b[lOI]\d\d | [a-z]I[a-z] | [a-z][;:|][a-z]""",
    re.VERBOSE,
)
_SYMBOLS = re.compile(r"""[!"#$%&'*+]""")
_LATIN_WORD = re.compile(r"\b[a-z]{3,}\b")
_ACCENTS = re.compile(r"[\xa1-\xff]")
_RARE_LETTERS = str.maketrans("", "", "bcdfghjkmpqvwxyz")
_SAMPLE = 1200
_SURE = 0.9
"""Below this confidence, OCR has misread a good part of the words."""


def doubt(page: Page) -> Notice | None:
    """Why this reading cannot be trusted. None if it is sound, or the page is blank."""
    survey = page.survey or Survey()
    text = _text(page)
    length = len(text) - text.count(" ")
    if not length:
        # An engine may rightly drop a page number that stands alone.
        if not survey.inked or (0 < survey.characters <= 3 and not survey.needs_ocr):
            return None
        code, message = "no_text", "The page is not blank, but no text came out of it."
    elif is_garbled(text) or (not page.ocr and survey.unreadable > 0.2 * survey.characters):
        code, message = "garbled", "Much of the page's text is garbled."
    elif page.confidence is not None and page.confidence < _SURE:
        code = "low_confidence"
        message = f"OCR was only {page.confidence:.0%} sure of the page's text."
    elif _falls_short(page, survey, length):
        code, message = "little_text", "The page seems to show more text than came out of it."
    else:
        return None
    return Notice(page.number, code, message)


def _falls_short(page: Page, survey: Survey, length: int) -> bool:
    if survey.needs_ocr:
        # An engine may have used OCR without saying so. Then it found more than the layer has.
        return not page.ocr and length < 1.2 * survey.characters + 20
    # Engines drop headers and footers, which may be most of a sparse page, and figures' labels.
    figures = [block.box for block in page.blocks if block.kind == "image" and block.box]
    labels = [b for b in survey.blocks if b.box and any(is_in(b.box, box) for box in figures)]
    in_figures = len(_text(replace(page, blocks=tuple(labels))).replace(" ", ""))
    return length < 0.4 * (survey.characters - in_figures) - 60


def better(first: Page, second: Page) -> Page:
    """The better of a first reading and one by forced OCR. A tie keeps the first."""
    judged = second if second.survey else replace(second, survey=first.survey)
    before, after = _worth(first), _worth(judged)
    cured = doubt(first) and not doubt(judged) and after > 0.5 * before
    return second if cured or after > 1.1 * before else first


def _worth(page: Page) -> float:
    """About how many letters and digits were read right."""
    text = _text(page)
    sure = 1 if page.confidence is None else page.confidence
    return sum(map(str.isalnum, _GLYPH_CODE.sub("", text))) * (0.1 if is_garbled(text) else sure)


def is_doubtful(page: Page) -> bool:
    """Tell whether some of the page is kept as printed, since its layout was not made out."""
    return any(block.kind == "printed" for block in page.blocks)


def is_hard(page: Page, *, formulas: bool) -> bool:
    """Tell whether the hybrid engine should hand this page to its hard engine."""
    survey = page.survey or Survey()
    is_beyond_us = survey.needs_ocr or (formulas and survey.formulas)
    return is_beyond_us or is_doubtful(page) or bool(doubt(page))


def is_garbled(text: str) -> bool:
    """Whether this is what a broken font gives: codes, symbols or shuffled letters for words."""
    text = _GLYPH_CODE.sub("\ufffd", _sample(text))
    length = len(text) - text.count(" ")
    if len(UNREADABLE.findall(text)) > max(2, 0.2 * length):
        return True
    if length > 40 and len(_ACCENTS.findall(text)) > 0.5 * length:
        return True  # Another script, read as Latin-1.
    symbols = _SYMBOLS.findall(text)
    if len(symbols) > 0.25 * length and len(set(symbols)) > 2 and _odd_share(text) > 0.5:
        return True
    # Ten letters make up 55 to 75% of any language in Latin script, and under half of a cipher.
    letters = "".join(set(_LATIN_WORD.findall(text.lower())))
    if len(letters) < max(120, 0.2 * length):
        return False
    return len(letters.translate(_RARE_LETTERS)) < 0.48 * len(letters)


def is_misread(text: str) -> bool:
    """Whether this is poor OCR, which takes m for rn, h for li, w for vv and 0 for O."""
    words = _sample(text).split()
    confused = sum(bool(_CONFUSED.search(word)) for word in words)
    return _odd_share(text) > 0.25 or confused > max(5, 0.1 * len(words))


def _odd_share(text: str) -> float:
    """The share of the text that is in words with symbols or capitals in their midst."""
    text = _sample(text)
    return sum(map(len, _ODD_WORD.findall(text))) / max(1, len(text) - text.count(" "))


def _sample(text: str) -> str:
    """Stretches from all over a long text, so that judging a page takes no time to speak of."""
    if len(text) <= _SAMPLE:
        return text
    return " ".join(text[at : at + _SAMPLE // 6] for at in range(0, len(text), len(text) // 6 + 1))


def _text(page: Page) -> str:
    own = (block for block in page.blocks if block.kind not in ("image", "description"))
    return " ".join(filter(None, [block.all_text for block in own])).replace("\n", " ")
