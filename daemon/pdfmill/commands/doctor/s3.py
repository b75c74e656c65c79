"""Whether the buckets of `--s3-input` and `--s3-output` allow what the daemon is going to do."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from pdfmill.commands.doctor.finding import Finding
from pdfmill.errors import PdfmillError
from pdfmill.service.s3.location import locations
from pdfmill.settings import Settings

if TYPE_CHECKING:  # It loads boto3, which is an extra.
    from pdfmill.service.s3.bucket import Bucket

_MOST_LISTED, _MOST_TRIED = 1000, 5


def check_s3(settings: Settings) -> Iterator[Finding]:
    try:
        source, target = locations(settings)
    except PdfmillError as error:
        yield Finding("fault", "s3", str(error))
        return
    for topic, location, attempt in (("s3-input", source, _read), ("s3-output", target, _write)):
        if location:
            try:
                from pdfmill.service.s3.bucket import Bucket  # Raises if the extra is missing.

                finding = attempt(bucket := Bucket(location), settings)
                yield finding or Finding("ok", topic, f"{location} answers at {bucket.endpoint}")
            except PdfmillError as error:
                yield Finding("fault", topic, str(error))


def _read(bucket: "Bucket", settings: Settings) -> Finding | None:
    """List as the daemon does, and start to download objects until the store gives one."""
    from pdfmill.service.s3.faults import ObjectError

    listed = islice(bucket.versions(), _MOST_LISTED)
    refusal = None
    for version in islice((v for v in listed if v.size and not v.version_id), _MOST_TRIED):
        try:
            with contextlib.closing(bucket.download(version)) as blocks:
                next(blocks)
        except ObjectError as error:
            refusal = error
        else:
            return None
    if not refusal:
        return None
    text = f"The first objects in {bucket.location} cannot be downloaded ({refusal})."
    fix = "Allow these keys s3:GetObject there, and the use of the objects' KMS key if any."
    return Finding("fault", "s3-input", text, fix)


def _write(bucket: "Bucket", settings: Settings) -> Finding | None:
    may_list = bucket.check(reads=False)
    bucket.try_writing(replace=settings.on_collision == "overwrite")
    if may_list:
        return None
    fix = "That is fine for keys that may only write. Otherwise check the AWS_* credentials."
    return Finding("warning", "s3-output", f"{bucket.location} may not be listed.", fix)
