"""Every kind of failure, with its exit code, and every reason that a document can fail for."""

from typing import NamedTuple


class Failure(NamedTuple):
    reason: str
    cure: str


FAILURES = {
    "not_pdf": Failure("The file is not a PDF", "Save or print it as a PDF, and drop it again."),
    "empty": Failure("The file is empty", "Copy or scan it again."),
    "truncated": Failure("The file ends too early", "Copy or download it again."),
    "corrupt": Failure(
        "The PDF is damaged", "Open it in a viewer and save a new copy, or fetch it again."
    ),
    "needs_password": Failure(
        "The PDF needs a password", "Add the password to the --password-file, and retry."
    ),
    "unreadable": Failure(
        "The file cannot be read", "Give pdfmill's user permission to read it, and retry."
    ),
    "too_large": Failure("The file is too large", "Split it, or raise --max-size."),
    "too_many_pages": Failure("The PDF has too many pages", "Split it, or raise --max-pages."),
    "wrong_kind": Failure(
        "The file is not what its name says", "Give it the right extension, or save it as a PDF."
    ),
    "damaged": Failure("The file is damaged", "Open it and save a new copy, or fetch it again."),
    "encrypted": Failure(
        "The file is encrypted", "Save a copy with no password or encryption, and drop that."
    ),
    "needs_heic": Failure(
        "HEIC pictures need the heic extra, which is not installed",
        "From pdfmill's source folder run pip install '.[heic]' and retry, or save it as a JPEG.",
    ),
    "over_limit": Failure(
        "The file holds more than pdfmill will unpack", "Split it, or save a smaller copy."
    ),
    "path_too_long": Failure(
        "The path is too long for the output or completed folder",
        "Give it a shorter name, or move it to a folder nearer the top.",
    ),
    "would_lose": Failure(
        "The new result would lack a part of the earlier one",
        "Remove the cause, and retry. To do without that part, delete the earlier JSON first.",
    ),
    "timed_out": Failure(
        "Conversion took too long",
        "Raise --chunk-timeout, or use --allow-partial to keep the other pages.",
    ),
    "out_of_memory": Failure(
        "Conversion needed too much memory",
        "Raise --chunk-memory, or use --allow-partial to keep the other pages.",
    ),
    "crashed": Failure(
        "The PDF crashed the parser",
        "Try another --engine, or use --allow-partial to keep the other pages.",
    ),
    "crashed_service": Failure(
        "The service went down each time that this was converted",
        "Give the service more memory, or use --allow-partial to keep the other pages.",
    ),
    "engine_error": Failure(
        "The engine could not convert it",
        "Try another --engine, or use --allow-partial to keep the other pages.",
    ),
    "internal_error": Failure(
        "pdfmill failed on this document", "Report it, with the traceback from the log."
    ),
}


class PdfmillError(Exception):
    """The base of all that pdfmill raises. The message says what to do next."""

    exit_code = 1


class _Coded(PdfmillError):
    def __init__(self, code: str = "engine_error", detail: str = "") -> None:
        if not isinstance(code, str) or code not in FAILURES:  # A plug-in gave its own words.
            code, detail = "engine_error", ": ".join(filter(None, (str(code), str(detail))))
        detail = str(detail).encode(errors="backslashreplace").decode()  # It may quote anything.
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        reason, self.cure = FAILURES[code]
        self.reason = f"{reason}: {detail.rstrip('.')}." if detail else f"{reason}."

    def __str__(self) -> str:
        return f"{self.reason} {self.cure}"


class DocumentError(_Coded):
    """The document's fault. It fails, with no retry."""


class AttemptError(_Coded):
    """This attempt's fault. The chunk is tried again, then halved."""


class UnavailableError(PdfmillError):
    """The engine is away. Work waits, and no attempt is spent."""

    exit_code = 5


class StorageError(UnavailableError):
    """A folder is full, read-only or away. Work waits in the same way."""

    exit_code = 1


class NoRoomError(StorageError):
    """One document needs more space than is free. It waits, and smaller ones go on."""


class ShareError(StorageError):
    """A folder that people drop files into cannot be read. That is no fault of those files."""


class EngineCrashError(UnavailableError):
    """The engine went down with this chunk in hand. The chunk may or may not be the cause."""


class WorkerLostError(UnavailableError):
    """A chunk was lost on its way to a worker or back. It is sent again, at no cost to it."""


class ConfigError(PdfmillError):
    """The configuration is wrong. No document is to blame."""

    exit_code = 2


class MissingExtraError(ConfigError):
    exit_code = 3

    def __init__(self, what: str, extra: str) -> None:
        super().__init__(what, extra)

    def __str__(self) -> str:
        what, extra = self.args
        return (
            f"{what} needs the {extra} extra, which is not installed. "
            f"From pdfmill's source folder, in its environment, run: pip install '.[{extra}]'"
        )


class UnknownEngineError(ConfigError):
    exit_code = 4


class CancelledError(PdfmillError):
    """The work is no longer wanted: its document failed or left, or pdfmill is stopping."""
