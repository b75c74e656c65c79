"""The parts of a result that the routes give."""

import io
import json
import os
from collections import defaultdict
from typing import Any, BinaryIO

from pydantic import TypeAdapter, ValidationError

from pdfmill.converter.output.result import Result, every_page
from pdfmill.converter.output.result_json import RESULT
from pdfmill.converter.output.spreadsheet import write_csv
from pdfmill.model import Stamp, Table
from pdfmill.web.child.errors import NoSuchPageError, ReplacedFileError, check_page
from pdfmill.web.child.review import Json, review_of

_to_json = TypeAdapter[Any](Any).dump_json
_last: dict[object, Json] = {}


def page(file: BinaryIO, number: int) -> Json:
    result = _parsed(file)
    spans = result["page_map"]
    check_page(number, len(spans))
    span = spans[number - 1]
    return {
        "page": number,
        "pages": len(spans),
        "markdown": result["markdown"][span["start"] : span["end"]],
        "engine": span["engine"],
        "ocr": span["ocr"],
        **{
            kind: [notice for notice in result[kind] if notice["page"] == number]
            for kind in ("warnings", "errors")
        },
    }


def review(file: BinaryIO, number: int) -> Json:
    answer = review_of(_parsed(file), number)
    answer["tables"] = [
        count
        for count, each in enumerate(_tables(file) if "<table" in answer["html"] else (), 1)
        if each.attachment == answer["attachment"]
        and each.first_page <= answer["page"] <= each.last_page
    ]
    return answer


def tables(file: BinaryIO) -> bytes:
    return _to_json({"tables": _tables(file)})


def table_csv(file: BinaryIO, number: int) -> bytes:
    found = _tables(file)
    if not 1 <= number <= len(found):
        raise NoSuchPageError(f"No such table. The document has {len(found)}.")
    table = found[number - 1]
    write_csv([table.header, *table.rows] if any(table.header) else table.rows, csv := io.BytesIO())
    return csv.getvalue()


def passages(file: BinaryIO, max_chars: int) -> bytes:
    """As JSON, which the server need only pass on."""
    return _to_json({"passages": _result(file).passages(max_chars)})


def loaded_pages(file: BinaryIO, document_id: str) -> bytes:
    """The JSON of a list of `schemas.LoadedPage`."""
    result = _result(file)
    warnings: dict[int | None, list[str]] = defaultdict(list)
    for notice in (*result.errors, *result.warnings):
        warnings[notice.page].append(notice.code)
    pages = []
    for attachment, span in every_page(result):
        codes = warnings[None] + ([] if attachment else warnings[span.page])
        metadata = {
            "source": result.source_file,
            "pdfmill_id": document_id,
            "sha256": result.sha256,
            "page": span.page - 1,
            "page_label": span.label or str(span.page),
            "total_pages": result.pages,
            "attachment": attachment or "",
            "ocr": span.ocr,
            "warnings": ",".join(dict.fromkeys(codes)),
        }
        pages.append({"page_content": result.markdown[span.start : span.end], "metadata": metadata})
    return _to_json(pages)


def _tables(file: BinaryIO) -> list[Table]:
    """They are kept with the parsed result."""
    if "tables" not in (parsed := _parsed(file)):
        parsed["tables"] = _result(file).tables()
    found: list[Table] = parsed["tables"]
    return found


def _result(file: BinaryIO) -> Result:
    try:
        return RESULT.validate_python(_parsed(file))
    except ValidationError:
        raise ReplacedFileError from None


def _parsed(file: BinaryIO) -> Json:
    """The last one is kept, so that turning a page does not parse the whole result again."""
    status = os.fstat(file.fileno())
    version = status.st_dev, status.st_ino, Stamp.of(status)
    if version not in _last:
        _last.clear()
        try:
            _last[version] = json.load(file)
        except ValueError:
            raise ReplacedFileError from None
    result = _last[version]
    if not {"markdown", "page_map", "warnings", "errors"} <= result.keys():
        raise ReplacedFileError
    return result
