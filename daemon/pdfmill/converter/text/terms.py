"""Text as the terms that a search index holds, and a question as the phrases to look for."""

import re
import unicodedata

_UNSPACED = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
"""Korean has spaces, but joins its particles to the word."""
_INDIC = r"\u0900-\u0963\u0966-\u0dff"
"""Their vowel signs are no letters to `re`."""
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]+|[{_INDIC}])+)")
_CHUNK = re.compile(rf"([{_UNSPACED}]+)|[^\s{_UNSPACED}]+")
_ACCENTS = re.compile(r"[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_POSSESSIVE = re.compile(r"['’]s\b")
_ASKING = frozenset(
    re.findall(
        r"\w+",
        """a an and are at be by can did do does for from how i in is it many much my of on or that
        the there to was we were what when where which who why with
        das der die ein eine ist und wann welche wer wie wo
        combien de est la le les quand que quel quelle cual cuando cuanto el es het wat""",
    )
)
"""The words that make a question. Some are rare in documents, and would count for much."""
_MOST_PHRASES = 40


def terms(text: str) -> str:
    """Return its words without case or accents. Scripts with no spaces give pairs of letters."""
    words = []
    for unspaced, word in _WORD.findall(_folded(text.replace("<br>", " "))):
        words += [word] if word else [unspaced[at : at + 2] for at in range(len(unspaced))]
    return " ".join(words)


def phrases(question: str) -> list[str]:
    """Return them in the syntax of FTS5. Nothing in the question is an operator."""
    found: list[str] = []
    for chunk in _CHUNK.finditer(_POSSESSIVE.sub("", _folded(question))):
        words = terms(chunk[0]).split()
        if chunk[1]:
            words = words[:-1] or words
        # The parts of a number or a reference mean nothing by themselves.
        found += [" ".join(words), *(() if re.search(r"\d", chunk[0]) else words)]
    found = list(dict.fromkeys(filter(None, found)))
    found = [each for each in found if each not in _ASKING] or found
    return [
        f'"{each}"*' if re.fullmatch(f"[{_UNSPACED}]", each) else f'"{each}"'
        for each in found[:_MOST_PHRASES]
    ]


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)
