"""A font for invisible text in any script: every character is a plain box, and says what it is."""

import secrets
import struct
import unicodedata

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, PdfObject

from pdfmill.converter.searchable.objects import added, parsed, referred_to

_ASCENT, _DESCENT, _WIDTH, _SPACE = 800, -200, 500, 200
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
        program = _truetype()
        descriptor = parsed(
            f"/Type /FontDescriptor /FontName /Invisible /Flags 4 /ItalicAngle 0 /StemV 80 "
            f"/Ascent {_ASCENT} /Descent {_DESCENT} /CapHeight {_ASCENT} "
            f"/FontBBox [0 {_DESCENT} {_WIDTH} {_ASCENT}]",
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


def _truetype() -> bytes:
    """Return a font program with an empty glyph and a box. Viewers select by a glyph's outline."""
    pack, box = struct.pack, (0, _DESCENT, _WIDTH, _ASCENT)
    across, up = (0, 0, _WIDTH, 0), (_DESCENT, _ASCENT - _DESCENT, 0, _DESCENT - _ASCENT)
    glyph = pack(">5h2H4B8h", 1, *box, 3, 0, 1, 1, 1, 1, *across, *up)
    tables = {
        b"glyf": glyph,
        b"head": pack(
            ">4I2H16x4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, 1000, *box, 0, 3, 2, 0, 0
        ),
        b"hhea": pack(">I8h14xH", 1 << 16, _ASCENT, _DESCENT, 0, _WIDTH, 0, 0, _WIDTH, 1, 2),
        b"hmtx": pack(">4h", _WIDTH, 0, _WIDTH, 0),
        b"loca": pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": pack(">I6H16x", 1 << 16, 2, 4, 1, 0, 0, 1),
    }
    directory, body = pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % 2**32
        directory += pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
