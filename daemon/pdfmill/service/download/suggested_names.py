"""Names for downloads, from what a list, a URL or a server suggests."""

import email.message
import email.utils
import mimetypes
import os
import re
from collections.abc import Mapping
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from pdfmill.service.intake.safe_names import safe_name
from pdfmill.system.disk.textfile import as_text
from pdfmill.system.names import SUFFIXES, Kind, is_pdf


def name_in_cell(cell: str) -> str | None:
    """A cell holds a title more often than a path, and `Accounts 2023/24` is all one name."""
    return safe_name(re.sub(r"[/\\]", "_", " ".join(cell.split())))


def name_in_url(url: str) -> str | None:
    """Only if the URL ends in the name of a PDF."""
    return safe_name(last) if is_pdf(last := _last_part(url)) else None


def name_from_server(url: str, final_url: str, disposition: str) -> str:
    """For a download that is a PDF."""
    named = safe_name(offered_name(disposition)) or name_in_url(final_url)
    return named or safe_name(_last_part(url)) or "download.pdf"


def name_of_other_kind(kind: Kind, url: str, final_url: str, headers: Mapping[str, str]) -> str:
    """For a download that is no PDF: the first name on offer that fits its kind."""
    media_type = headers.get("Content-Type", "").partition(";")[0].strip()
    wishes = (
        offered_name(headers.get("Content-Disposition", "")),
        _last_part(final_url),
        _last_part(url),
        (_last_part(url) or "download") + (mimetypes.guess_extension(media_type) or ""),
    )
    names = (safe_name(wish, [kind]) for wish in wishes)
    fitting = (name for name in names if name and not is_pdf(name))
    return next(fitting, f"download{SUFFIXES[kind][0]}")


def with_suffix_of(offered: str, listed: str) -> str:
    """A list's name is made for a PDF, before anything is known of the file."""
    if is_pdf(offered):
        return listed
    stem, suffix = listed[:-4], os.path.splitext(offered)[1]
    return stem if stem.lower().endswith(suffix.lower()) else stem + suffix


def offered_name(disposition: str) -> str:
    """Return the file name in a Content-Disposition, or nothing if the header is malformed."""
    header = email.message.Message()
    try:
        # HTTP reads a header as Latin-1, but many servers send UTF-8.
        header["Content-Disposition"] = as_text(disposition.encode("latin-1"))
        # `get_filename` would give the ASCII stand-in. `filename*`, the exact one, comes after it.
        values = [v for k, v in header.get_params([], "Content-Disposition") if k == "filename"]
        return email.utils.collapse_rfc2231_value(values[-1]) if values else ""
    except (TypeError, ValueError):
        return ""


def _last_part(url: str) -> str:
    try:
        last = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    except ValueError:
        return ""
    try:
        return unquote(last, errors="strict")
    except UnicodeError:  # `as_text` takes 0.4 ms, which for every URL would hold up a long list.
        return as_text(unquote_to_bytes(last))
