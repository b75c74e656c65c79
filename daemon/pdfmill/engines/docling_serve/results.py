"""A task's result as the pages that were asked for, or as the failure that it really is."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pdfmill.engines.docling_json import pages_of, read_by_ocr
from pdfmill.errors import AttemptError, EngineCrashError, PdfmillError
from pdfmill.model import Page

_SERVERS_FAULT = re.compile(
    "out of memory|bad_alloc|capacity was exhausted|heartbeat expired|task orphaned", re.IGNORECASE
)


def failure(said: str) -> PdfmillError:
    """Whose fault it is, going by the server's words."""
    if _SERVERS_FAULT.search(said):
        return EngineCrashError(f"A worker of docling-serve died or ran out of memory: {said}.")
    code = "timed_out" if re.search("timeout|execution time", said, re.I) else "engine_error"
    return AttemptError(code, f"docling-serve says: {said or 'failure'}")


def read_result(
    result: Mapping[str, Any], numbers: Sequence[int], quote: Callable[[object], str]
) -> list[Page]:
    """The pages with those numbers in the uploaded file. HTTP 200 alone says nothing."""
    try:
        if result.get("failure"):
            raise failure(quote(result["failure"]["message"]))
        if result["status"] != "success":
            errors = dict.fromkeys(error["error_message"] for error in result.get("errors") or ())
            raise failure(quote("; ".join(errors) or result["status"]))
        pages = pages_of(result["document"]["json_content"])
        if missing := sum(number not in pages for number in numbers):
            raise AttemptError(
                "engine_error", f"docling-serve left out {missing} of {len(numbers)} pages"
            )
        return [_with_ocr(pages[number], result.get("confidence") or {}) for number in numbers]
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise AttemptError(
            "engine_error", "docling-serve's result is of an unknown shape"
        ) from None


def _with_ocr(page: Page, confidence: Mapping[str, Any]) -> Page:
    """A page came from OCR if that has a score and its text layer has none.

    Older servers score only the whole upload, which tells the same if it is all scans.
    """
    scores = (confidence.get("pages") or {}).get(str(page.number), confidence)
    if page.blocks and scores.get("ocr_score") and scores.get("parse_score") is None:
        return read_by_ocr(page, float(scores["ocr_score"]))
    return page
