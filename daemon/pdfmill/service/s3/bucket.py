"""The calls to S3, and what their failures mean. Only this module imports boto3."""

import contextlib
import hashlib
import mimetypes
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from pdfmill.errors import ConfigError, MissingExtraError, PdfmillError, UnavailableError
from pdfmill.service.s3.location import Location
from pdfmill.system.loops import still_working
from pdfmill.system.network import proxies_for, why_unreachable

try:
    import boto3
    import botocore.session
    from boto3.s3.transfer import TransferConfig
    from botocore import exceptions
    from botocore.config import Config
except ImportError:
    raise MissingExtraError("S3", "s3") from None

_BLOCK = 2**20
_LONGEST_KEY = 1024
_CLIENT = Config(
    # Together these stay under the time after which a loop counts as stuck.
    connect_timeout=10,
    read_timeout=30,
    retries={"mode": "standard", "total_max_attempts": 2},
    # Many compatible stores do not know the checksums that boto3 otherwise sends.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_TRANSFER = TransferConfig(multipart_threshold=2**28, use_threads=False)

_KEYS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
_REGION = "Set AWS_DEFAULT_REGION to the bucket's region."
_CURES = {
    "AccessDenied": "Check the AWS_* credentials, and that the bucket's policy allows this.",
    "AuthorizationHeaderMalformed": _REGION,
    "ExpiredToken": "Renew AWS_SESSION_TOKEN.",
    "InvalidAccessKeyId": _KEYS,
    "NoSuchBucket": "Create the bucket, or check its name and AWS_ENDPOINT_URL.",
    "PermanentRedirect": _REGION,
    "RequestTimeTooSkewed": "Set this machine's clock.",
    "SignatureDoesNotMatch": _KEYS,
}
_TRY_LATER = ("408", "429", "RequestTimeout", "SlowDown", "OperationAborted")
_REPLACED = ("NoSuchKey", "NoSuchVersion", "PreconditionFailed")
_UNREADABLE = ("AccessDenied", "InvalidObjectState", "InvalidRequest")
_UNWRITABLE = (
    "EntityTooLarge", "ExistingObjectIsDirectory", "ExistingObjectIsFile", "InvalidObjectName",
    "KeyTooLongError", "XMinioInvalidObjectName", "XMinioParentIsObject",
)  # fmt: skip


class ObjectError(PdfmillError):
    """The store works, but not for this object. The message is its error code."""


class ReplacedError(ObjectError):
    """The object has been replaced or deleted since it was listed."""


@dataclass(frozen=True, order=True, slots=True)
class Version:
    """One version of one object. Older ones sort first."""

    modified: float
    name: str
    """Its key, less the prefix."""
    order: int
    """Among the versions of one object whose times are equal."""
    size: int
    etag: str
    version_id: str | None
    digest: str
    """What it is remembered by."""


class Bucket:
    """One prefix of a bucket, for one thread. Names are relative to the prefix.

    A call raises ConfigError if a setting or a permission is wrong, and UnavailableError for an
    outage. Messages hold the store's error code and never its words, which may quote a key.
    """

    def __init__(self, location: Location) -> None:
        self.location = location

    @property
    def endpoint(self) -> str:
        with self._explained("use"):
            return str(urlsplit(self._client.meta.endpoint_url).netloc.rpartition("@")[2])

    def check(self, *, reads: bool) -> bool:
        """Whether it may be listed, which credentials that only write need not be allowed to."""
        allowed = () if reads else ("AccessDenied",)
        with contextlib.suppress(ObjectError), self._explained("list", allowed):
            self._client.list_objects_v2(**self._under_prefix, MaxKeys=1)
            return True
        return False

    def versions(self) -> Iterator[Version]:
        """Of the objects that are there, page by page. Those of one object come newest first."""
        with self._explained("list"):
            call, field = ("list_objects_v2", "Contents")
            if self._keeps_versions():
                call, field = ("list_object_versions", "Versions")
            current, order = None, 0
            for page in self._client.get_paginator(call).paginate(**self._under_prefix):
                still_working()
                # An object's versions come newest first. A deleted one has none that is the latest,
                # though SeaweedFS says so of a version from before the bucket kept any.
                deleted = {
                    each["Key"] for each in page.get("DeleteMarkers", ()) if each["IsLatest"]
                }
                for item in page.get(field, ()):
                    if item.get("IsLatest", True) and item["Key"] not in deleted:
                        current, order = item["Key"], 0
                    if item["Key"] == current:
                        yield self._version(item, order := order - 1)

    def download(self, version: Version) -> Iterator[bytes]:
        exactly = (
            {"VersionId": version.version_id} if version.version_id else {"IfMatch": version.etag}
        )
        with self._explained("download from", (*_REPLACED, *_UNREADABLE)):
            answer = self._client.get_object(**self._object(version.name), **exactly)
            with contextlib.closing(answer["Body"]) as body:
                if answer["ContentLength"] != version.size:
                    raise ReplacedError("its size is not as listed")
                for block in body.iter_chunks(_BLOCK):
                    still_working()
                    yield block

    def upload(self, name: str, file: BinaryIO) -> None:
        with self._explained("upload to", _UNWRITABLE):
            self._client.upload_fileobj(
                file,
                **self._object(name),
                ExtraArgs={"ContentType": _content_type(name)},
                Callback=lambda _: still_working(),
                Config=_TRANSFER,
            )

    def delete(self, name: str) -> None:
        never_there = ("NoSuchKey", *_UNWRITABLE)
        with contextlib.suppress(ObjectError), self._explained("delete from", never_there):
            self._client.delete_object(**self._object(name))

    @cached_property
    def _client(self) -> Any:
        session = boto3.Session(botocore_session=open_session(os.environ))
        url = session.client("s3").meta.endpoint_url
        proxies = {scheme: proxy for scheme, proxy in proxies_for(url).items() if proxy}
        return session.client("s3", config=_CLIENT.merge(Config(proxies=proxies)))

    @property
    def _under_prefix(self) -> dict[str, str]:
        return {"Bucket": self.location.bucket, "Prefix": self.location.prefix}

    def _object(self, name: str) -> dict[str, str]:
        if len((key := self.location.prefix + name).encode()) > _LONGEST_KEY:
            raise ObjectError("KeyTooLongError")
        return {"Bucket": self.location.bucket, "Key": key}

    def _keeps_versions(self) -> bool:
        """No, if the store does not know the question or the credentials may not ask it."""
        try:
            return bool(
                self._client.get_bucket_versioning(Bucket=self.location.bucket).get("Status")
            )
        except exceptions.ClientError as error:
            if _is_temporary(error):
                raise
            return False

    def _version(self, item: Mapping[str, Any], order: int) -> Version:
        key, etag, modified = item["Key"], item.get("ETag", ""), item["LastModified"].timestamp()
        # Not by its version id, or turning versioning on would make every object a new one.
        identity = repr((self.location.bucket, key, etag.strip('"'), int(modified), item["Size"]))
        digest = hashlib.sha256(identity.encode()).hexdigest()[:32]
        name = key.removeprefix(self.location.prefix)
        return Version(modified, name, order, item["Size"], etag, item.get("VersionId"), digest)

    @contextlib.contextmanager
    def _explained(self, verb: str, of_the_object: tuple[str, ...] = ()) -> Iterator[None]:
        still_working()
        try:
            yield
        except (exceptions.ClientError, exceptions.BotoCoreError, ValueError) as error:
            if (code := _code(error)) in of_the_object:
                raise (ReplacedError if code in _REPLACED else ObjectError)(code) from None
            kind, why = _diagnosis(error)
            if kind is ConfigError:  # So that mended credentials are read from their file.
                self.__dict__.pop("_client", None)
            raise kind(f"Cannot {verb} {self.location}: {why}") from None


def open_session(environment: Mapping[str, str]) -> Any:
    """One that asks a cloud's metadata address for credentials only if it is told to."""
    session = botocore.session.Session()
    if environment.get("AWS_EC2_METADATA_DISABLED", "").lower() != "false":
        session.get_component("credential_provider").remove("iam-role")
        session.set_config_variable("defaults_mode", "legacy")  # `auto` would ask it too.
    return session


def _diagnosis(error: Exception) -> tuple[type[PdfmillError], str]:
    waits = "It is tried again by itself."
    match error:
        case exceptions.ClientError() if _is_temporary(error):
            return UnavailableError, f"the store answers {_code(error)}. {waits}"
        case exceptions.ClientError():
            cure = _CURES.get(_code(error), "Check the AWS_* variables, and the bucket's settings.")
            return ConfigError, f"the store answers {_code(error)}. {cure}"
        case exceptions.NoCredentialsError() | exceptions.PartialCredentialsError():
            role = "For an EC2 instance's role, set AWS_EC2_METADATA_DISABLED=false."
            return ConfigError, f"there are no credentials. {_KEYS} {role}"
        case exceptions.ConnectionError() | exceptions.HTTPClientError():
            cure = "Check the network and AWS_ENDPOINT_URL."
            return UnavailableError, f"{why_unreachable(error)}. {cure} {waits}"
        case exceptions.IncompleteReadError():
            return UnavailableError, f"its answer broke off. {waits}"
    return ConfigError, f"its settings are wrong ({type(error).__name__}). Check AWS_* variables."


def _code(error: Any) -> str:
    is_answer = isinstance(error, exceptions.ClientError)
    return str(error.response["Error"].get("Code")) if is_answer else ""


def _is_temporary(error: Any) -> bool:
    status = error.response["ResponseMetadata"]["HTTPStatusCode"]
    return bool(status >= 500 and status != 501) or _code(error) in _TRY_LATER


def _content_type(name: str) -> str:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
