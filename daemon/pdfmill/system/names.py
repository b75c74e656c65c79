"""What a file's name says about it."""

import fnmatch
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

Kind = Literal["pdf", "images", "office", "mail"]
"""The values of `--accept`."""

SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "pdf": (".pdf",),
    "images": (".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff"),
    "office": (
        ".doc", ".docm", ".docx", ".odt", ".rtf",
        ".ods", ".xls", ".xlsm", ".xlsx",
        ".odp", ".pps", ".ppsx", ".ppt", ".pptm", ".pptx",
    ),
    "mail": (".eml", ".msg"),
}  # fmt: skip

_CLUTTER = {
    "@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin",
    "__macosx", "desktop.ini", "lost+found", "network trash folder", "recycler",
    "system volume information", "temporary items", "thumbs.db",
}  # fmt: skip
_KINDS = {suffix: kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes}
_UNSUPPORTED = {
    ".bmp", ".epub", ".gif", ".htm", ".html", ".oxps", ".ps", ".webp", ".xps", ".zip",
}  # fmt: skip
"""The kinds of `NEVER_READ` that --failed takes out of the input folder. It leaves the others."""
_AS_PDF = "save or print it as a PDF"
_NEVER_READ = (
    (".7z .gz .rar .tar .tgz .zip", "archives", "unpack it, and drop the files in it"),
    (".avif .bmp .gif .svg .webp", "such pictures", "save it as a PDF, PNG or JPEG"),
    (".mbox .pst", "mailboxes", "save each mail as a PDF or an .eml file"),
    (".csv .numbers .tsv .xlsb", "such tables", "save it as a PDF or an .xlsx file"),
    (".pages .wpd .wps", "such texts", "save it as a PDF or a .docx file"),
    (".key", "Keynote slides", "save it as a PDF or a .pptx file"),
    (".htm .html .mht .mhtml", "web pages", _AS_PDF),
    (".md .txt", "plain text", _AS_PDF),
    (".djvu .epub .mobi", "e-books", _AS_PDF),
    (".odg .one .oxps .ps .pub .vsd .vsdx .xps", "such files", _AS_PDF),
)
NEVER_READ = {
    suffix: f"pdfmill does not read {what} ({suffix}), so {advice}"
    for suffixes, what, advice in _NEVER_READ
    for suffix in suffixes.split()
}
"""What to do with a file that no `--accept` takes, by its suffix."""


def is_pdf(path: str) -> bool:
    return path[-4:].lower() == ".pdf"


def is_other_document(path: str) -> bool:
    """Something that a person meant to have converted, as a half-copied `.part` file is not."""
    return kind_of(path) not in (None, "pdf") or _suffix(path) in _UNSUPPORTED


def kind_of(path: str) -> Kind | None:
    return _KINDS.get(_suffix(path))


def why_not_taken(path: str, accept: Collection[Kind]) -> str | None:
    """None for a name of an accepted kind."""
    if kind := kind_of(path):
        return None if kind in accept else how_to_accept(kind, accept)
    otherwise = "its name is not that of a kind that pdfmill reads, so save it as a .pdf file"
    return NEVER_READ.get(_suffix(path), otherwise)


def why_never_read(path: str) -> str | None:
    """None unless its name is of such a kind. An upload's name may have gained `.pdf` since."""
    stem = re.sub(r"(-\d+)?\.pdf$", "", path, flags=re.IGNORECASE)
    return NEVER_READ.get(_suffix(stem))


def how_to_accept(kind: Kind, accept: Collection[Kind]) -> str:
    wanted = (each for each in SUFFIXES if each == kind or each in accept)
    return f"its kind is taken only with --accept {','.join(wanted)}"


def with_kinds_of(paths: Iterable[str], accept: Collection[Kind]) -> tuple[Kind, ...]:
    """For files that were asked for by name, and so need no `--accept`."""
    return tuple(dict.fromkeys([*accept, *filter(None, map(kind_of, paths))]))


def result_stem(name: str) -> str:
    """What `.json` is added to: `a` for `a.pdf`, and `a.docx` for `a.docx`."""
    return name[:-4] if is_pdf(name) else name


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


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
