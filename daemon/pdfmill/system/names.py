"""What a file's name says about it."""

import fnmatch
import os
import unicodedata
from collections.abc import Sequence

_CLUTTER = {
    "@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin",
    "__macosx", "desktop.ini", "lost+found", "network trash folder", "recycler",
    "system volume information", "temporary items", "thumbs.db",
}  # fmt: skip
_OTHER_DOCUMENTS = {
    ".bmp", ".doc", ".docx", ".eml", ".epub", ".gif", ".heic", ".htm", ".html", ".jpeg", ".jpg",
    ".msg", ".odp", ".ods", ".odt", ".oxps", ".png", ".ppt", ".pptx", ".ps", ".rtf", ".tif",
    ".tiff", ".webp", ".xls", ".xlsx", ".xps", ".zip",
}  # fmt: skip


def is_pdf(path: str) -> bool:
    return path[-4:].lower() == ".pdf"


def is_other_document(path: str) -> bool:
    """Something that a person meant to have converted, as a half-copied `.part` file is not."""
    return os.path.splitext(path)[1].lower() in _OTHER_DOCUMENTS


def is_clutter(name: str) -> bool:
    """What systems, sync tools and NAS boxes leave about, and our own hidden files."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def matches(path: str, patterns: Sequence[str]) -> bool:
    """As in .gitignore, a pattern with a slash starts at the input folder, one without fits any
    name, and one that fits a folder covers all within. Case and accent encoding do not count."""
    if not patterns:
        return False
    parts = _folded(path).split("/")
    ancestry = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    for pattern in map(_folded, patterns):
        pattern = pattern.rstrip("/")
        candidates = ancestry if "/" in pattern else parts
        anchored = pattern.removeprefix("./").lstrip("/")
        forms = {anchored, anchored.replace("**/", "")}
        if any(fnmatch.fnmatchcase(each, form) for each in candidates for form in forms):
            return True
    return False


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
