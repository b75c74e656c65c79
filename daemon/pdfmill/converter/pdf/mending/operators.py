"""What is set to a large sign: the limits over and under a sum, the power of a tall bracket."""

from collections.abc import Iterable
from itertools import takewhile
from operator import attrgetter

from pdfmill.converter.pdf.symbols import LARGE
from pdfmill.converter.text.raised import lowered, raised
from pdfmill.model.facts import TOUCH, Word

OPERATORS = frozenset("∑∏⋃⋂")

_LIMIT = 0.7, 1.7
"""Ems from a sign's baseline to that of a limit over or under it, at least and at most."""
_CENTRED = 0.2
"""Ems between the centres of the two, at most."""
_POWER = 0.5
"""Ems above the line, where a power is put that stood higher."""
_MOST = 20
"""Words in a limit."""


def with_operators(words: list[Word]) -> list[Word]:
    """TeX paints the upper limit, then the sign, then the lower. All three become one word."""
    painted = sorted(words, key=attrgetter("order"))
    for at, sign in enumerate(painted):
        if sign.text in OPERATORS:
            upper = _limit(sign, reversed(painted[max(0, at - _MOST) : at]), side=-1)
            lower = _limit(sign, painted[at + 1 : at + _MOST], side=1)
            if lower:
                over, under = ("".join(w.text for w in own) for own in (upper[::-1], lower))
                sign.respell(sign.text + raised(over) + lowered(under))
                sign.after = " "
                for word in upper + lower:
                    word.respell("")
        elif sign.look.symbols == LARGE:
            _lower_power(sign, painted[at + 1 : at + _MOST])
    return [word for word in words if word.text]


def _limit(sign: Word, words: Iterable[Word], side: int) -> list[Word]:
    em = sign.look.size

    def is_part(word: Word) -> bool:
        distance = side * (word.baseline - sign.baseline) / em
        return bool(word.text) and word.look.size < em and _LIMIT[0] < distance < _LIMIT[1]

    own = list(takewhile(is_part, words))
    while own:  # The next sign's may follow it.
        left, right = min(word.left for word in own), max(word.right for word in own)
        if abs((left + right) / 2 - sign.centre) < _CENTRED * em:
            break
        own.pop()
    return own


def _lower_power(bracket: Word, after: list[Word]) -> None:
    """It stands so high that it would be a line of its own."""
    em, highest = bracket.look.size, bracket.baseline - _POWER * bracket.look.size
    power = list(takewhile(lambda word: word.look.size < em and word.baseline < highest, after))
    if power and abs(power[0].left - bracket.right) < TOUCH * em and bracket.text not in "([{":
        drop = highest - power[0].baseline
        for word in power:
            word.baseline += drop
