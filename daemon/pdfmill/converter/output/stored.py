"""What a child process makes of a stored result for the search index."""

from typing import BinaryIO

import msgspec

from pdfmill.converter.output.result import Result
from pdfmill.model import Passage


def passages_of(file: BinaryIO, sha256: str) -> list[Passage] | None:
    """Return None if the file is not a whole result with this hash."""
    try:
        result = msgspec.json.decode(file.read(), type=Result)
    except ValueError:
        return None
    return result.passages() if result.sha256 == sha256 else None
