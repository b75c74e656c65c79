"""Whether the objects that an upload would replace are the same document's, or another's."""

import contextlib
import hashlib
import re
from collections.abc import Iterable

from pdfmill.service.s3.bucket import Bucket, TakenError
from pdfmill.service.s3.faults import ObjectError

_SHA256 = re.compile(rb'"sha256": *"([0-9a-f]{64})"')


def check_names(bucket: Bucket, names: Iterable[str], sha256: str) -> set[str]:
    """Raise TakenError unless these names of one document are free, or already its own.

    Returns those that the credentials may not ask about, which the upload itself has to check.
    """
    found = {name: bucket.exists(name) for name in sorted(names)}
    taken = [name for name, exists in found.items() if exists]
    if taken and _owner_of(bucket, taken) != sha256:
        raise TakenError(taken[0])
    return {name for name, exists in found.items() if exists is None}


def _owner_of(bucket: Bucket, names: list[str]) -> str | None:
    """Return the document's hash, if its JSON or its original is among these and can be read."""
    with contextlib.suppress(ObjectError):
        if result := next((name for name in names if name.endswith(".json")), None):
            with contextlib.closing(bucket.read(result)) as blocks:
                found = _SHA256.search(next(blocks, b""))
            return found[1].decode() if found else None
        if original := next((name for name in names if name.startswith("completed/")), None):
            digest = hashlib.sha256()
            for block in bucket.read(original):
                digest.update(block)
            return digest.hexdigest()
    return None
