"""The smallest TrueType font that PDF readers take: an empty glyph, and a solid box."""

from struct import pack, unpack

ASCENT, DESCENT = 800, -200
"""In the font's units, of which an em has 1000."""


def box_font(box: tuple[int, int, int, int], width: int, *, mapped: bool = False) -> bytes:
    """Return the font's file. `box` is the glyph's left, bottom, right and top.

    If it is `mapped`, the font itself gives the box for every character after the space.
    """
    left, bottom, right, top = box
    across, up = (left, 0, right - left, 0), (bottom, top - bottom, 0, bottom - top)
    glyph = pack(">5h2H4B8h", 1, *box, 3, 0, 1, 1, 1, 1, *across, *up)
    tables = {
        b"glyf": glyph,
        b"head": pack(
            ">4I2H16x4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, 1000, *box, 0, 3, 2, 0, 0
        ),
        b"hhea": pack(">I8h14xH", 1 << 16, ASCENT, DESCENT, 0, width, 0, 0, right, 1, 2),
        b"hmtx": pack(">4h", width, 0, width, left),
        b"loca": pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": pack(">I6H16x", 1 << 16, 2, 4, 1, 0, 0, 1),
    }
    if mapped:  # By one range of format 13.
        tables[b"cmap"] = pack(">4HI2H6I", 0, 1, 3, 10, 12, 13, 0, 28, 0, 1, 0x21, 0x10FFFF, 1)
    directory, body = pack(">I4H", 1 << 16, len(tables), 64, 2, 16 * len(tables) - 64), b""
    for tag, table in sorted(tables.items()):
        padded = table + bytes(-len(table) % 4)
        checksum = sum(unpack(f">{len(padded) // 4}I", padded)) % 2**32
        directory += pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
