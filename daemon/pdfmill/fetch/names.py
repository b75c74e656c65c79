"""Names for downloads, from what a list, a URL or a server suggests."""

import contextlib
import email.message
import email.utils
import re
import unicodedata
from urllib.parse import unquote, urlsplit

from pdfmill.files import free_names
from pdfmill.intake.names import is_clutter, is_pdf
from pdfmill.textfile import as_file_name

_FORBIDDEN = re.compile(r'[/\\:*?"<>|\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\.", re.IGNORECASE)


def safe_name(wish: str) -> str | None:
    """One visible file name that ends in `.pdf`, and that Windows can open on a share."""
    name = _FORBIDDEN.sub("_", " ".join(unicodedata.normalize("NFC", wish).split()))
    stem = (name[:-4] if is_pdf(name) else name).lstrip("._- ").rstrip(". ")
    if not stem:
        return None
    name = as_file_name(f"{stem}.pdf")
    return next(free_names(f"_{name}" if is_clutter(name) or _DEVICES.match(name) else name))


def name_in_url(url: str) -> str | None:
    """Only if the URL ends in the name of a PDF."""
    return safe_name(last) if is_pdf(last := _last_part(url)) else None


def name_from_server(url: str, final_url: str, disposition: str) -> str:
    header = email.message.Message()
    with contextlib.suppress(UnicodeError):  # Many servers send UTF-8, which HTTP reads as Latin-1.
        disposition = disposition.encode("latin-1").decode()
    header["Content-Disposition"] = disposition
    # `filename*`, the exact one, comes after its ASCII stand-in.
    values = [v for k, v in header.get_params([], "Content-Disposition") if k == "filename"]
    offered = email.utils.collapse_rfc2231_value(values[-1]) if values else ""
    named = safe_name(re.split(r"[/\\]", offered)[-1]) or name_in_url(final_url)
    return named or safe_name(_last_part(url)) or "download.pdf"


def _last_part(url: str) -> str:
    try:
        last = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    except ValueError:
        return ""
    try:
        return unquote(last, errors="strict")
    except UnicodeError:
        return unquote(last, "cp1252")
