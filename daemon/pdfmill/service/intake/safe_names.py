"""A name in the input folder for a file whose name a stranger has chosen."""

import re
import unicodedata
from collections.abc import Sequence

from pdfmill.system.disk.files import free_names
from pdfmill.system.disk.textfile import as_file_name
from pdfmill.system.names import Kind, why_not_taken

_FORBIDDEN = re.compile(
    r"%22|%0[AD]"  # How browsers send a quote or a line break in the name of an upload.
    r'|[<>:"|?*\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]'
)
_HIDING = re.compile(r"^(\.|\s|~\$)+")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_WISH = 300


def safe_name(wish: str, accept: Sequence[Kind] = ("pdf",)) -> str | None:
    """One that the scan takes, and that Windows can show on a share. None if nothing is left."""
    last = re.split(r"[/\\]", wish)[-1]
    name = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", last)).rstrip(". ")
    stem, dot, ending = name.rpartition(".")
    stem, suffix = (
        (name, ".pdf") if why_not_taken(f"a{dot}{ending}", accept) else (stem, dot + ending)
    )
    if not (stem := _HIDING.sub("", stem)[:_LONGEST_WISH]):
        return None
    if _WINDOWS_DEVICE.match(stem):
        stem = f"_{stem}"
    return next(free_names(as_file_name(stem + suffix)))
