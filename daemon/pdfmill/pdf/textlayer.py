"""A page's text layer, drawing and layout, as liteparse finds them. Runs in a child."""

from pathlib import Path

from liteparse import LiteParse, ParsedPage, ParseError

from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import page_ranges


def parse(path: Path, pages: tuple[int, ...], password: str | None) -> list[ParsedPage]:
    parser = LiteParse(
        target_pages=",".join(f"{first}-{last}" for first, last in page_ranges(pages)),
        max_pages=pages[-1],
        password=password,
        ocr_enabled=False,
        quiet=True,
        extract_blocks=True,
        extract_links=False,
        include_complexity=True,
        keep_headers_footers=True,
        continue_on_page_error=True,
    )
    try:
        parsed = parser.parse(path).pages
    except ParseError as error:
        if "password" in str(error):
            raise DocumentError("needs_password") from error
        raise DocumentError("corrupt", str(error).removeprefix("PDF error: ")) from error
    if missing := set(pages) - {page.page_num for page in parsed}:
        raise AttemptError("engine_error", f"page {min(missing)} cannot be loaded")
    return parsed
