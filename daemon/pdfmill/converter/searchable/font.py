"""A font for invisible text in any script: every character is a plain box, and says what it is."""

import secrets
import struct
import unicodedata

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, PdfObject

from pdfmill.converter.pdf.truetype import ASCENT, DESCENT, box_font
from pdfmill.converter.searchable.objects import added, parsed, referred_to

_WIDTH, _SPACE = 500, 200
"""In thousandths of an em."""
_PER_SECTION = 100
"""The most that a section of a character map may hold."""
_CHARACTER_MAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def width_of(text: str) -> float:
    """In ems."""
    return sum(map(_width, text)) / 1000


class Font:
    """Gives each character a code as it is met."""

    def __init__(self) -> None:
        self.name = f"/OCR{secrets.token_hex(3)}"
        """Among a page's resources, where it must not take another's place."""
        self._codes = {" ": 1}

    def encode(self, text: str) -> bytes:
        codes = [self._codes.setdefault(each, len(self._codes) + 1) for each in text]
        return struct.pack(f">{len(codes)}H", *codes)

    def add_to(self, writer: PdfWriter) -> PdfObject:
        """Once all text has been encoded."""
        program = box_font((0, DESCENT, _WIDTH, ASCENT), _WIDTH)  # Viewers select by outlines.
        descriptor = parsed(
            f"/Type /FontDescriptor /FontName /Invisible /Flags 4 /ItalicAngle 0 /StemV 80 "
            f"/Ascent {ASCENT} /Descent {DESCENT} /CapHeight {ASCENT} "
            f"/FontBBox [0 {DESCENT} {_WIDTH} {ASCENT}]",
            FontFile2=added(writer, program, parsed(f"/Length1 {len(program)}")),
        )
        widths = " ".join(str(_width(each)) for each in self._codes)
        glyphs = parsed(
            f"/Type /Font /Subtype /CIDFontType2 /BaseFont /Invisible /W [1 [{widths}]] "
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
            FontDescriptor=referred_to(writer, descriptor),
            CIDToGIDMap=added(writer, b"\0\0" + b"\0\1" * len(self._codes)),
        )
        font = parsed(
            "/Type /Font /Subtype /Type0 /BaseFont /Invisible /Encoding /Identity-H",
            DescendantFonts=ArrayObject([referred_to(writer, glyphs)]),
            ToUnicode=added(writer, self._meanings().encode()),
        )
        return referred_to(writer, font)

    def _meanings(self) -> str:
        pairs = [
            f"<{code:04X}> <{character.encode('utf-16-be', 'replace').hex()}>"
            for character, code in self._codes.items()
        ]
        groups = (pairs[at : at + _PER_SECTION] for at in range(0, len(pairs), _PER_SECTION))
        sections = ("\n".join([f"{len(each)} beginbfchar", *each, "endbfchar"]) for each in groups)
        return _CHARACTER_MAP.format("\n".join(sections))


def _width(character: str) -> int:
    is_wide = unicodedata.east_asian_width(character) in "WF"
    return _SPACE if character == " " else 2 * _WIDTH if is_wide else _WIDTH
