"""The bullets, numbers and letters that open the items of a list."""

import re

from pdfmill.converter.page.spans import Row, Span, is_numeric, joined
from pdfmill.converter.text.numerals import CURRENCIES, ROMAN
from pdfmill.converter.text.ticks import TICK_BOXES

_REACH = 3.5
"""Ems from a marker to its item's text, at most."""

_BULLETS = "•◦▪▫■□●○◉◇◆◊♦‣⁃∙∗·►▶▷▸▹❖❏-❒➔➙-➾⇨☞★✦✧✓✔\ue000-\uf8ff"
_ORDINAL = rf"(?:\d{{1,3}}|[a-z]|{ROMAN})"
_CAPITAL = rf"(?:[A-Z]|{ROMAN.upper()})"
MARKER = re.compile(
    rf"""
      (?P<bullet>[{_BULLETS}]|[-–—*](?=\s|$)|[→⇒](?=$|\s*[^\W\d_]+(?:$|,? [^\W\d_]{2})))
    | (?P<tick>\[[ x]\])(?=\s|$)
    | (?P<number>
          {_ORDINAL}[.)] | \({_ORDINAL}\) | \(?{_CAPITAL}\)
        | (?P<initial>{_CAPITAL}\.)
        | (?P<clause>[1-9]\d?(?:\.\d\d?){{1,4}}\.?)(?!\s+[^\w"“‘'(\[]|\s+[a-z\d])
      )(?=\s|$)
    """,
    re.VERBOSE,
)
"""An `initial` may be a person's and a `clause` a decimal, so these two need more evidence.
A plain arrow before anything but words is a part of a formula."""

_NO_ITEM = re.compile(
    r"[-–] [$€£¥]?[\d,. ]*\d[.,]\d\d ?(?:[$€£¥%]|[A-Z]{3})?|[-–—] \w+ [-–—]"
    r"|\(\d{2,3}\) \d{3,4}\W?\d\d.*"
)
"""Lines that only begin like items: a negative amount, a page's number and a telephone number."""


def is_marker(text: str) -> bool:
    return bool(MARKER.fullmatch(text.strip()))


def marker_of(line: str) -> re.Match[str] | None:
    """The marker that the line opens with, if any text follows it."""
    found = MARKER.match(line)
    if not found or found.end() == len(line) or _NO_ITEM.fullmatch(line):
        return None
    # Several boxes on one line are the choices of one question.
    return None if found["tick"] and any(box in line[1:] for box in TICK_BOXES) else found


def with_items_joined(row: Row) -> Row:
    """Each marker as one phrase with its item, lest the two be taken for cells of a table."""
    phrases = row[:1]
    for span in row[1:]:
        if _marks(phrases, span, len(row)):
            phrases[-1] = joined([phrases[-1], span])
        else:
            phrases.append(span)
    return phrases


def _marks(before: Row, item: Span, phrases: int) -> bool:
    last = before[-1]
    if not (marker := MARKER.fullmatch(last.text.strip())):
        return False
    if item.left - last.right > _REACH * max(last.size, item.size):
        return False
    if is_numeric(item) or item.text.strip() in CURRENCIES:
        return False
    if marker["clause"] or marker["initial"]:
        return phrases == 2 and item.text[0].isupper()
    return not (before[1:] and is_numeric(last) and is_numeric(before[-2]))
