"""A cell's number as its format shows it. Dates and times are always written the ISO way.

Where a format cannot be followed, the number is given in full: never a different one.
"""

import operator
import re
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
    17: "mmm-yy", 18: "h:mm", 19: "h:mm:ss", 20: "h:mm", 21: "h:mm:ss", 22: "d/m/y h:mm",
    32: "h:mm", 33: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "0.0E+0",
    **dict.fromkeys((14, 15, 16, *range(27, 32), *range(34, 37), *range(50, 59)), "d/m/y"),
    # A currency's sign is that of whoever opens the file, so the file does not say it.
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
}  # fmt: skip

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|!\.|\[[^\]]*\]|(?i:general|am/pm|a/p|e[+-])|.')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARE = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq,
    ">": operator.gt, ">=": operator.ge, "<>": operator.ne,
}  # fmt: skip
_ELAPSED = re.compile(r"(?i)\[(h+|m+|s+)\]")
_EASTERN = {"e": "y", "g": "y", "b": "y", "a": "d"}
_WORDS = re.compile(r"[^\W\d]{2}")
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_OF_A_MOMENT = {*"ymdhsegba0", "am/pm", "a/p"}
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST_MONTH = 31
_LAST_DAY = 2_957_000


class _Section(NamedTuple):
    """A format has one each for positive numbers, negative ones and zero, or for conditions."""

    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    clock: str
    """The letters of a date or time, such as `dmy`. In capitals for time that has elapsed."""


def formatted(value: float, format: str, *, from_1904: bool = False) -> str:
    if format == "General":
        return _general(value)
    section, is_signed = _choose(_sections(format), value)
    if section.clock:
        return _moment(value, section, from_1904) if abs(value) < _LAST_DAY else _general(value)
    text = _number(abs(value), section.tokens).strip()
    return f"-{text}" if value < 0 and text and not is_signed else text


def _groups(format: str) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(format or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


@lru_cache(maxsize=1024)
def _sections(format: str) -> list[_Section]:
    sections = []
    for tokens in _groups(format)[:3]:
        found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        letters = [token.lower() for token in tokens if token in set("ymdhsYMDHS")]
        if not set(tokens) & set(_DIGITS):  # An era's year, a Buddhist year, a day of the week.
            letters += (_EASTERN[token] for token in tokens if token in _EASTERN)
        letters += (token[1].upper() for token in tokens if _ELAPSED.fullmatch(token))
        condition = (found[1], float(found[2])) if found else None
        sections.append(_Section(tuple(tokens), condition, "".join(letters)))
    return [each for each in sections if "@" not in each.tokens] or _sections("General")


@lru_cache(maxsize=1024)
def around_text(format: str) -> tuple[str, str] | None:
    """Return what a format puts before and after a text, or None if it hides the text."""
    groups = _groups(format)
    tokens = groups[3] if len(groups) > 3 else groups[-1] if "@" in groups[-1] else ["@"]
    if "@" not in tokens:
        return ("", "") if "".join(map(_literal, tokens)).strip() else None
    before, _, after = "".join(map(_literal, tokens)).partition("@")
    return before.lstrip(), after.replace("@", "").rstrip()


def _choose(sections: list[_Section], value: float) -> tuple[_Section, bool]:
    """The section, and whether it shows a negative number's sign in a way of its own."""
    if any(each.condition for each in sections):
        fitting = (
            s
            for s in sections
            if not s.condition or _COMPARE[s.condition[0]](value, s.condition[1])
        )
        section = next(fitting, _sections("General")[0])
    else:
        index = 1 if value < 0 else 2 if value == 0 else 0
        section = sections[index if index < len(sections) else 0]
    if value >= 0:
        return section, False
    # Often it differs only in being red, which text cannot show.
    own, usual = (set("".join(map(_literal, each.tokens))) for each in (section, sections[0]))
    signs = own & {"-"} if section.condition else set()
    if section is not sections[0]:
        # A format for costs may turn the signs round: then the positive section has one.
        signs = own - usual | (own | usual) & set("-−(")
    return section, any(sign.strip() not in "0#?.," for sign in signs)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "_*[" and len(token) > 1:
        return ""
    return token.strip('"') if token[0] == '"' else token[-1] if token[0] in "\\!" else token


def _general(value: float) -> str:
    """Excel keeps 15 digits."""
    text = f"{value:.15g}"
    return f"{Decimal(text):f}" if "e" in text and 1e-10 < abs(value) < 1e15 else text.upper()


def _number(value: float, tokens: tuple[str, ...]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(_general(value) if t.lower() == "general" else _literal(t) for t in tokens)
    first, last = places[0], places[-1] + 1
    first -= tokens[first - 1 : first] == (".",)
    before, body, after = tokens[:first], tokens[first:last], tokens[last:]
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%"))
    while "." in body and body[(point := body.index(".")) - 1 : point] == (",",):
        number, body = number.scaleb(-3), body[: point - 1] + body[point:]
    while after[:1] == (",",):
        number, after = number.scaleb(-3), after[1:]
    if "/" in body or after[:1] == ("/",):  # A fraction.
        after = tuple(token for token in after if not token.isdigit() and token != "/")
        return "".join([*map(_literal, before), _general(float(number)), *map(_literal, after)])
    return "".join([*map(_literal, before), _digits(number, body), *map(_literal, after)])


class _Pattern(NamedTuple):
    whole: tuple[str, ...]
    least_digits: int
    least_decimals: int
    decimals: int
    exponent: int
    """Its width with the sign, or 0."""


@lru_cache(maxsize=1024)
def _pattern(body: tuple[str, ...]) -> _Pattern:
    mark = next((at for at, token in enumerate(body) if token.upper() in ("E+", "E-")), len(body))
    point = body.index(".") if "." in body[:mark] else mark
    whole, fraction = (
        "".join(t for t in part if t in _DIGITS) for part in (body[:point], body[point:mark])
    )
    least = len(whole.lstrip("#?")), len(fraction.rstrip("#?"))
    return _Pattern(body[:point], *least, len(fraction), len(body) - mark)


def _digits(number: Decimal, body: tuple[str, ...]) -> str:
    whole, least, least_decimals, places, width = _pattern(body)
    if width:
        rounded = Context(places + 1, ROUND_HALF_UP).plus(number)
        mantissa, exponent = f"{rounded:.{places}E}".split("E")
        return f"{mantissa}E{int(exponent) if number else 0:+0{width}}"
    rounded = number.quantize(Decimal(1).scaleb(-places), context=_EXACT)
    integer, _, decimals = f"{rounded:f}".partition(".")
    decimals = decimals.rstrip("0").ljust(least_decimals, "0")
    integer = integer.lstrip("0").zfill(least)
    if not {*_DIGITS, ","}.issuperset(whole):
        integer = _spread(integer, whole)
    elif "," in whole and integer:
        integer = f"{int(integer):0{least + max(least - 1, 0) // 3},}"
    return f"{integer}.{decimals}" if decimals else integer


def _spread(digits: str, tokens: tuple[str, ...]) -> str:
    """From the right, between a format's own signs, as in a telephone number."""
    text = ""
    for token in reversed(tokens):
        if token in _DIGITS:
            text, digits = digits[-1:] + text, digits[:-1]
        elif token != ",":
            text = _literal(token) + text
    return digits + text


def _moment(days: float, section: _Section, from_1904: bool) -> str:
    """Write a date, a time or a duration, between the words that its format has."""
    clock, tokens = section.clock, section.tokens
    if not clock.islower() or ("d" in clock and "h" in clock and _is_daily(clock, days)):
        return "-" * (days < 0) + _duration(abs(days), section).lstrip("-")
    if days <= 0 and ("y" in clock or "d" in clock):
        return _general(days)
    parts = [at for at, token in enumerate(tokens) if token.lower() in _OF_A_MOMENT]
    ends = ("".join(map(_literal, end)) for end in (tokens[: parts[0]], tokens[parts[-1] + 1 :]))
    before, after = (end * bool(_WORDS.search(end)) for end in ends)
    return (
        f"{before}{'-' * (days < 0)}{_date_or_time(abs(days), section, from_1904)}{after}".strip()
    )


def _is_daily(clock: str, days: float) -> bool:
    """Whether `d h:mm` counts days, as it does for under a month. Its only `m` is of minutes."""
    return "y" not in clock and "m" not in clock[: clock.index("h")] and days < _LONGEST_MONTH + 1


def _seconds(days: float, section: _Section) -> tuple[int, str]:
    """Return the whole seconds, and as many decimals as the format has."""
    decimals = section.tokens.count("0")
    seconds, fraction = divmod(round(days * 86400 * 10**decimals), 10**decimals)
    return seconds, f".{fraction:0{decimals}}" * bool(decimals)


def _duration(days: float, section: _Section) -> str:
    """Its first unit takes all that is larger, and the rest is as the format has it."""
    left, fraction = _seconds(days, section)
    text = ""
    for token, same in groupby(section.tokens):
        unit, width = token.strip("[]").lower(), len(list(same))
        if unit[:1] in _SECONDS and (len(token) == 1 or _ELAPSED.fullmatch(token)):
            count, left = divmod(left, _SECONDS[unit[0]])
            text += f"{count:0{max(width, len(unit))}}" + fraction * (unit[0] == "s")
        elif token not in (".", "0"):
            text += _literal(token) * width
    return text.strip()


def _date_or_time(days: float, section: _Section, from_1904: bool) -> str:
    clock, (seconds, fraction) = section.clock, _seconds(days, section)
    has_time = "h" in clock or "s" in clock
    time = f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}"
    time += f":{seconds % 60:02}{fraction}" * ("s" in clock)
    if has_time and "y" not in clock and "d" not in clock:
        return time
    # Excel takes 1900 for a leap year.
    epoch = (1904, 1, 1) if from_1904 else (1899, 12, 31 if days < 60 else 30)
    day = (datetime(*epoch, tzinfo=UTC) + timedelta(seconds=seconds)).date().isoformat()
    if has_time:
        return f"{day} {time}"
    return day if "d" in clock else day[:7] if "m" in clock else day[:4]
