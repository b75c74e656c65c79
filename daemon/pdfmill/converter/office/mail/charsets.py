"""The text of a mail's parts and fields, whose labels are taken as browsers take them."""

import codecs
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

import chardet
import webencodings

from pdfmill.converter.text.lines import plain_line

_BEYOND_ASCII = re.compile("[^\0-\x7f]")
_MOST_FAULTS = 0.25
"""Of the characters beyond ASCII. With more, the label is wrong."""
_WIDER = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext", "euc-jp": "euc_jis_2004"}
"""Python's codecs of these names know fewer characters than a browser's."""


def _vendors_sign(error: UnicodeError) -> tuple[str, int]:
    """Windows adds a row of signs such as ① to JIS, which the standard took up later."""
    assert isinstance(error, UnicodeDecodeError)
    pair = bytes(byte | 0x80 for byte in error.object[error.start : error.end])
    return pair.decode("euc_jis_2004", "replace"), error.end


codecs.register_error("pdfmill-jis", _vendors_sign)


def decoded(content: bytes, label: str | None) -> str:
    """Senders say ASCII, or nothing, of text in any encoding, and at times name a wrong one."""
    label = "utf-8" if not label or label.lower().endswith("ascii") else label
    known = webencodings.lookup(label)
    name = known.codec_info.name if known and known.name != "replacement" else label
    name = _WIDER.get(known.name, name) if known else name
    with suppress(LookupError, ValueError):
        text = content.decode(name, "pdfmill-jis" if name.startswith("iso2022_jp") else "replace")
        if text.count("\ufffd") <= _MOST_FAULTS * len(_BEYOND_ASCII.findall(text)):
            return text
    return content.decode(chardet.detect(content)["encoding"] or "utf-8", "replace")


def field_text(value: str) -> str:
    """Read as plain words, since a parser of addresses drops what it cannot make out."""
    try:
        words = decode_header(value)
    except HeaderParseError:
        return plain_line(value)
    return plain_line("".join(_word(*each) for each in words))


def _word(content: bytes | str, label: str | None) -> str:
    if isinstance(content, str):
        return content
    if label:
        return decoded(content, label.partition("*")[0])
    return content.decode("raw-unicode-escape", "replace")
