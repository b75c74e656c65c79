"""Telling real words from what a broken font or poor OCR gives."""

import re

UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
"""Characters that stand for no letter: what a font without a mapping yields."""

GLYPH_CODE = re.compile(r"\(cid:\d+\)|GLYPH<[^>]*>|/(?:g|G|c|C|uni)\d{2,}")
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
_ARABIC_WORD = re.compile("[\u0621-\u065f\u066e-\u06d3]+")
_MOST_ALONE = 10, 0.1
"""So many Arabic letters may stand alone on a sound page, or so many to a word."""
_INDIC_WORD = re.compile("[\u0900-\u0dff]+")
_INTRUDER = re.compile("[\u0900-\u0dff][A-Za-z!#$%&*+<=>@^_{}~]+(?=[\u0900-\u0dff])")
_MOST_INTRUDERS = 5, 0.03
"""So many Latin letters or signs may stand within Indian words, or so many to a word."""


def is_garbled(text: str) -> bool:
    """Whether this is what a broken font gives: codes, symbols or shuffled letters for words."""
    text = GLYPH_CODE.sub("\ufffd", _sample(text))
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


def is_shattered_arabic(text: str) -> bool:
    """A font that misnames its Arabic glyphs calls some of them spaces, which breaks words up."""
    words, (count, share) = _ARABIC_WORD.findall(text), _MOST_ALONE
    alone = sum(len(word) == 1 and word != "و" for word in words)  # That one means "and".
    return alone > max(count, share * len(words))


def is_misnamed_indic(text: str) -> bool:
    """A font that names only some of its Indian glyphs gives the others the codes of ASCII."""
    count, share = _MOST_INTRUDERS
    return len(_INTRUDER.findall(text)) > max(count, share * len(_INDIC_WORD.findall(text)))


def _odd_share(text: str) -> float:
    """The share of the text that is in words with symbols or capitals in their midst."""
    text = _sample(text)
    return sum(map(len, _ODD_WORD.findall(text))) / max(1, len(text) - text.count(" "))


def _sample(text: str) -> str:
    """Stretches from all over a long text, so that judging a page takes no time to speak of."""
    if len(text) <= _SAMPLE:
        return text
    return " ".join(text[at : at + _SAMPLE // 6] for at in range(0, len(text), len(text) // 6 + 1))
