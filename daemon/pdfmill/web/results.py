"""A document's result, read from the output folder: whole, or a page of it."""

import json
import os
from collections.abc import AsyncIterator
from typing import Any, BinaryIO

from starlette.responses import StreamingResponse

from pdfmill.errors import StorageError
from pdfmill.service.publish.outputs import describes
from pdfmill.settings import Settings
from pdfmill.store.document import Document
from pdfmill.system.disk.files import open_regular
from pdfmill.web.refusals import RefusalError, failure
from pdfmill.web.server import in_thread
from pdfmill.web.waiting import is_pending

_BLOCK = 2**18


def open_result(document: Document, settings: Settings) -> BinaryIO:
    """Names are used again, so a file is this document's only while its `sha256` says so."""
    if document.state == "failed":
        raise failure(document.id, str(document.code), str(document.reason))
    if document.state == "withdrawn":
        message = "The file changed or left the input folder before it was converted."
        raise RefusalError("gone", message, id=document.id)
    if is_pending(document):
        message = "The document is not converted yet. Ask again, or add ?wait=SECONDS."
        raise RefusalError("not_ready", message, id=document.id)
    path = settings.output / str(document.output)
    try:
        while True:
            file = open_regular(path)
            is_ours = describes(path, document.sha256)
            was_replaced = not os.path.samestat(os.fstat(file.fileno()), path.lstat())
            if is_ours and not was_replaced:
                return file
            file.close()
            if not was_replaced:
                raise _gone(document)
    except (FileNotFoundError, NotADirectoryError):
        if not settings.output.is_dir():
            raise StorageError("The output folder is away. Mount or restore it.") from None
        raise _gone(document) from None
    except OSError as error:
        raise StorageError(f"Cannot read the result: {error.strerror}.") from error


def whole(file: BinaryIO) -> StreamingResponse:
    async def blocks() -> AsyncIterator[bytes]:
        with file:
            while block := await in_thread(file.read, _BLOCK):
                yield block

    length = {"Content-Length": str(os.fstat(file.fileno()).st_size)}
    return StreamingResponse(blocks(), headers=length, media_type="application/json")


def read_result(document: Document, settings: Settings) -> dict[str, Any]:
    with open_result(document, settings) as file:
        try:
            result: dict[str, Any] = json.load(file)
        except ValueError:
            raise _gone(document) from None
    if not {"markdown", "page_map", "warnings", "errors"} <= result.keys():
        raise _gone(document)
    return result


def page_of(result: dict[str, Any], number: int) -> dict[str, Any]:
    spans = result["page_map"]
    if not 1 <= number <= len(spans):
        raise RefusalError("not_found", f"No such page. The pages run from 1 to {len(spans)}.")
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


def _gone(document: Document) -> RefusalError:
    message = "The result was deleted, moved or replaced in the output folder."
    return RefusalError("gone", message, id=document.id)
