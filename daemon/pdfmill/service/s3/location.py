"""`s3://BUCKET/PREFIX`, as the settings give it."""

import re
from typing import NamedTuple

from pdfmill.errors import ConfigError
from pdfmill.settings import Settings

_URL = re.compile(r"s3://(?P<bucket>[\w.-]{1,255})(/+(?P<prefix>.*?)/*)?", re.ASCII | re.IGNORECASE)


class Location(NamedTuple):
    """A folder in a bucket."""

    bucket: str
    prefix: str
    """Empty, or a folder's name with its slash."""

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.prefix}"

    def holds(self, other: "Location") -> bool:
        return str(other).startswith(str(self))


def locations(settings: Settings) -> tuple[Location | None, Location | None]:
    """Of the input and the output. Raises ConfigError if one would be read as the other."""
    source, target = _parse(settings.s3_input, "input"), _parse(settings.s3_output, "output")
    if source and target:
        for folder in ("outputs/", "completed/"):
            written = Location(target.bucket, target.prefix + folder)
            if source.holds(written) or written.holds(source):
                raise ConfigError(
                    f"--s3-output writes to {written}, which overlaps --s3-input ({source}), so "
                    "pdfmill would read its own output. Give them separate prefixes."
                )
    return source, target


def _parse(url: str | None, side: str) -> Location | None:
    if not url:
        return None
    if not (parts := _URL.fullmatch(url.strip())):  # It is not quoted, as it may hold a secret.
        raise ConfigError(
            f"--s3-{side} must look like s3://BUCKET/PREFIX. The server's address goes in "
            "AWS_ENDPOINT_URL, and the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    return Location(parts["bucket"], f"{parts['prefix']}/" if parts["prefix"] else "")
