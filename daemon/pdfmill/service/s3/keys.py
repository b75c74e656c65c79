"""From an object's key, which may be any text, to a path in the input folder."""

import hashlib
import os
import re

from pdfmill.system.disk.files import NAME_MAX, numbered
from pdfmill.system.disk.textfile import as_file_name

_NO_NAME = ("", ".", "..")
_CONTROL = re.compile(r"[\x00-\x1f]")


def path_of(key: str) -> str:
    """The key itself if it is a plain path. If not, it is made one, and marked to keep it apart."""
    parts = ["_" if part in _NO_NAME else _CONTROL.sub("_", part) for part in key.split("/")]
    *folders, name = map(as_file_name, parts)
    path = "/".join([*(numbered(folder, 1, 0) for folder in folders), name])
    is_plain = path == as_file_name(key) and len(os.fsencode(name)) <= NAME_MAX
    return path if is_plain else marked(path, hashlib.sha256(key.encode()).hexdigest())


def marked(path: str, digest: str) -> str:
    """`a/b~1f0c92aa.pdf` for `a/b.pdf`."""
    folder, name = os.path.split(path)
    stem, suffix = os.path.splitext(name)
    tail = f"~{digest[:8]}{suffix[:16]}"
    return os.path.join(folder, numbered(stem, 1, len(os.fsencode(tail))) + tail)
