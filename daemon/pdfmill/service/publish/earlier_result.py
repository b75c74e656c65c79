"""Keeping a result from being replaced by a reading of the same file that lacks a part of it."""

from pathlib import Path

from pydantic import ValidationError

from pdfmill.converter.output.parsing import PAGE_MARKER
from pdfmill.converter.output.result import Result
from pdfmill.converter.output.result_json import RESULT
from pdfmill.errors import FAILURES, DocumentError
from pdfmill.model import PageSpan, name_pages
from pdfmill.scheduler.assembly import Rendered
from pdfmill.system.disk.files import open_regular

_GAPS = {"attachment_skipped", "no_text", "little_text"}
"""The warnings by which a result says that something was not read."""


def fuller_result(output: Path, rendered: Rendered) -> tuple[Result, DocumentError] | None:
    """Return the result at `output` and what the new one lacks of it, or None if it lacks nothing.

    Text that is shorter with no warning is no loss: a better reader may leave out a watermark.
    """
    if not rendered.head.errors and _GAPS.isdisjoint(each.code for each in rendered.head.warnings):
        return None  # Nearly always, so that neither result has to be parsed.
    try:
        with open_regular(output) as file:
            earlier = RESULT.validate_json(file.read())
    except (FileNotFoundError, ValidationError):
        return None
    if earlier.sha256 != rendered.head.sha256:
        return None
    new = rendered.result()
    error = _lost_pages(earlier, new) or _lost_attachment(earlier, new)
    return (earlier, error) if error else None


def _lost_pages(earlier: Result, new: Result) -> DocumentError | None:
    gaps = (*new.errors, *(each for each in new.warnings if each.code in _GAPS))
    reasons = {each.page: each.message for each in gaps}
    shrunk = _shrunk(earlier, earlier.page_map, new, new.page_map)
    if lost := [page for page in shrunk if page in reasons]:
        return DocumentError("would_lose", f"{name_pages(lost)}. {reasons[lost[0]]}")
    return None


def _lost_attachment(earlier: Result, new: Result) -> DocumentError | None:
    kept = {each.sha256: each for each in new.attachments}
    gaps = [each.message for each in new.warnings if each.code in _GAPS]
    for before in earlier.attachments:
        name, after = f"attachment {before.name}", kept.get(before.sha256)
        reason = next((message for message in gaps if name in message), "")
        if not after and FAILURES["needs_password"].reason in reason:
            return DocumentError("needs_password", f"its {name} is locked")
        if not after or (reason and _shrunk(earlier, before.page_map, new, after.page_map)):
            return DocumentError("would_lose", f"the {name}. {reason}".strip())
    return None


def _shrunk(
    earlier: Result, before: tuple[PageSpan, ...], new: Result, after: tuple[PageSpan, ...]
) -> list[int]:
    """Return the pages that have lost over half of their text. A scan may keep a typed stamp."""
    lengths = {span.page: _length(new, span) for span in after}
    return [each.page for each in before if 2 * lengths.get(each.page, 0) < _length(earlier, each)]


def _length(result: Result, span: PageSpan) -> int:
    return len(PAGE_MARKER.sub("", result.markdown[span.start : span.end]).strip())
