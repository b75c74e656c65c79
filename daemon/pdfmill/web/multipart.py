"""Reading the one file out of a multipart body as it streams in.

The library's `FormParser` spools each file, which then has to be copied into the input folder.
For 256 MiB that wrote twice the bytes and took four times the CPU, so we use its streaming parser.
"""

from collections.abc import Callable, Iterable

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from pdfmill.service.download.suggested_names import offered_name
from pdfmill.web.refusals import RefusalError

_HOW = "Send one file in the form field `file`, as in: curl -F file=@report.pdf"


def boundary_of(content_type: str) -> bytes:
    kind, options = parse_options_header(content_type)
    if kind != b"multipart/form-data":
        raise RefusalError("not_multipart", f"The body is not multipart/form-data. {_HOW}")
    if not (boundary := options.get(b"boundary")):
        raise RefusalError("bad_request", f"The Content-Type names no boundary. {_HOW}")
    return boundary


def read_file(body: Iterable[bytes], boundary: bytes, write: Callable[[bytes], object]) -> str:
    """Give the content of the field `file` to `write`, and return the name that it came with."""
    form = _Form(write)
    try:
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: form.header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: form.value.extend(data[start:end]),
                "on_header_end": form.end_header,
                "on_part_data": lambda data, start, end: form.take(data[start:end]),
                "on_part_end": form.end_part,
                "on_end": form.end,
            },
        )
        for block in body:
            parser.write(block)
    except FormParserError:
        raise RefusalError("bad_request", f"The multipart body is malformed. {_HOW}") from None
    if not form.is_whole:
        raise RefusalError("bad_request", f"The body ends before its last boundary. {_HOW}")
    if form.name is None:
        raise RefusalError("bad_request", f"The form has no file. {_HOW}")
    return form.name


class _Form:
    """What the parser has told of the form so far."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self.header = bytearray()
        self.value = bytearray()
        self.name: str | None = None
        self.is_whole = False
        self._write = write
        self._in_file = False

    def end_header(self) -> None:
        if self.header.lower() == b"content-disposition":
            _, options = parse_options_header(bytes(self.value))
            if options.get(b"name") == b"file":
                self._begin_file(has_name=b"filename" in options)
        self.header.clear()
        self.value.clear()

    def take(self, data: bytes) -> None:
        if self._in_file:
            self._write(data)

    def end_part(self) -> None:
        self._in_file = False

    def end(self) -> None:
        self.is_whole = True

    def _begin_file(self, *, has_name: bool) -> None:
        if not has_name:
            raise RefusalError("bad_request", f"The field `file` holds text, not a file. {_HOW}")
        if self.name is not None:
            raise RefusalError("bad_request", f"The form has more than one file. {_HOW}")
        # The parser ignores `filename*`, in which .NET sends any name that is not ASCII.
        self.name, self._in_file = offered_name(self.value.decode("latin-1")), True
