"""Whether the buckets of `--s3-input` and `--s3-output` answer."""

from collections.abc import Iterator

from pdfmill.commands.doctor.finding import Finding
from pdfmill.errors import PdfmillError
from pdfmill.service.s3.location import Location, locations
from pdfmill.settings import Settings


def check_s3(settings: Settings) -> Iterator[Finding]:
    try:
        source, target = locations(settings)
    except PdfmillError as error:
        yield Finding("fault", "s3", str(error))
        return
    if source:
        yield _check("s3-input", source, reads=True)
    if target:
        yield _check("s3-output", target, reads=False)


def _check(topic: str, location: Location, *, reads: bool) -> Finding:
    try:
        from pdfmill.service.s3.bucket import Bucket  # Raises if the extra is missing.

        bucket = Bucket(location)
        may_list = bucket.check(reads=reads)
    except PdfmillError as error:
        return Finding("fault", topic, str(error))
    if not may_list:
        cure = "That is fine for keys that may only write. Otherwise check the AWS_* credentials."
        return Finding("warning", topic, f"{location} may not be listed.", cure)
    return Finding("ok", topic, f"{location} answers at {bucket.endpoint}")
