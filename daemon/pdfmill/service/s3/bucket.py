"""The calls to S3. Other modules learn here whether boto3 is installed."""

import base64
import contextlib
import hashlib
import io
import mimetypes
import os
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from pdfmill.errors import ConfigError, MissingExtraError, PdfmillError
from pdfmill.service.s3.location import Location
from pdfmill.system.loops import still_working
from pdfmill.system.network import proxies_for

try:
    import boto3
    import botocore.session
    from boto3.s3.transfer import TransferConfig
    from botocore.config import Config
except ImportError:
    raise MissingExtraError("S3", "s3") from None

from pdfmill.service.s3.faults import (
    DENIED,
    MISSING,
    REPLACED,
    UNWRITABLE,
    ObjectError,
    ReplacedError,
    code_of,
    diagnose,
    is_refusal,
)

_PROBE = "outputs/.pdfmill-probe"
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


class TakenError(PdfmillError):
    """An object that may not be replaced has this name."""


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
    """None for the current version, which is asked for in a way that needs fewer permissions."""
    digest: str
    """What it is remembered by."""


class Bucket:
    """One prefix of a bucket, for one thread. Names are relative to the prefix.

    A call raises ConfigError if a setting or a permission is wrong, and UnavailableError for an
    outage. Messages hold the store's error code and never its words, which may quote a key.
    """

    def __init__(self, location: Location) -> None:
        self.location = location
        self._has_passed_probe = False

    @property
    def endpoint(self) -> str:
        with self._explained("use"):
            return str(urlsplit(self._client.meta.endpoint_url).netloc.rpartition("@")[2])

    def check(self, *, reads: bool) -> bool:
        """Whether it may be listed, which credentials that only write need not be allowed to."""
        allowed = _one_of() if reads else _one_of(*DENIED)
        with contextlib.suppress(ObjectError), self._explained("list", allowed):
            self._client.list_objects_v2(**self._under_prefix, MaxKeys=1)
            return True
        return False

    def try_writing(self, *, replace: bool) -> None:
        """Upload and delete a small object, in just the way that a result is."""
        is_checked = replace or self.exists(_PROBE) is not None
        self.upload(_PROBE, io.BytesIO(b"-"), replace=is_checked)
        self.delete(_PROBE)

    def versions(self) -> Iterator[Version]:
        """Of the objects that are there, page by page. Those of one object come newest first."""
        with self._explained("list"):
            current, order = None, 0
            for page in self._pages():
                still_working()
                # An object's versions come newest first. A deleted one has none that is the latest,
                # though SeaweedFS says so of a version from before the bucket kept any.
                deleted = {
                    each["Key"] for each in page.get("DeleteMarkers", ()) if each["IsLatest"]
                }
                for item in page.get("Versions") or page.get("Contents", ()):
                    if item.get("IsLatest", True) and item["Key"] not in deleted:
                        current, order = item["Key"], 0
                    if item["Key"] == current:
                        yield self._version(item, order := order - 1)

    def download(self, version: Version) -> Generator[bytes]:
        exactly = (
            {"VersionId": version.version_id} if version.version_id else {"IfMatch": version.etag}
        )
        return self._get(version.name, version.size, **exactly)

    def read(self, name: str) -> Generator[bytes]:
        """Yield the content of whichever version is current."""
        return self._get(name)

    def exists(self, name: str) -> bool | None:
        """None if the credentials may not ask."""
        try:
            with self._explained("look into", is_refusal):
                self._client.head_object(**self._object(name))
        except ObjectError as error:
            return False if str(error) in (*MISSING, *UNWRITABLE) else None
        return True

    def upload(self, name: str, file: BinaryIO, *, replace: bool = True) -> None:
        """Without `replace`, the store itself checks the name, and TakenError is raised."""
        if not replace and not self._honours_conditions():
            raise ConfigError(
                f"Cannot tell which names are free in {self.location}, so an upload could overwrite"
                " another document. Allow these keys s3:GetObject and s3:ListBucket there."
            )
        try:
            self._put(name, file, replace=replace)
        except ObjectError as error:
            if str(error) in UNWRITABLE:
                raise
            raise TakenError(name) from None

    def delete(self, name: str) -> None:
        never_there = _one_of(*MISSING, *UNWRITABLE)
        with contextlib.suppress(ObjectError), self._explained("delete from", never_there):
            self._client.delete_object(**self._object(name))

    def _pages(self) -> Iterator[Any]:
        """List all versions where the bucket keeps them and the credentials may see them."""
        client = self._client
        with contextlib.suppress(ObjectError), self._explained("list", is_refusal):
            if client.get_bucket_versioning(Bucket=self.location.bucket).get("Status"):
                paginator = client.get_paginator("list_object_versions")
                pages = iter(paginator.paginate(**self._under_prefix))
                return chain([next(pages)], pages)
        return chain(client.get_paginator("list_objects_v2").paginate(**self._under_prefix))

    def _get(self, name: str, size: int | None = None, **exactly: str) -> Generator[bytes]:
        with self._explained("download from", is_refusal):
            answer = self._client.get_object(**self._object(name), **exactly)
            with contextlib.closing(answer["Body"]) as body:
                if size not in (None, answer["ContentLength"]):
                    raise ReplacedError("its size is not as listed")
                for block in body.iter_chunks(_BLOCK):
                    still_working()
                    yield block

    def _put(self, name: str, file: BinaryIO, *, replace: bool) -> None:
        refusals = () if replace else ("PreconditionFailed", "NotImplemented")
        with self._explained("upload to", _one_of(*UNWRITABLE, *refusals)):
            # `upload_fileobj` has no argument for the condition.
            events = self._client.meta.events
            for call in ("PutObject", "CompleteMultipartUpload"):
                events.unregister(f"before-parameter-build.s3.{call}", _only_if_absent)
                if not replace:
                    events.register(f"before-parameter-build.s3.{call}", _only_if_absent)
            self._client.upload_fileobj(
                file,
                **self._object(name),
                ExtraArgs={"ContentType": _content_type(name)},
                Callback=lambda _: still_working(),
                Config=_TRANSFER,
            )

    def _honours_conditions(self) -> bool:
        """Some stores refuse `If-None-Match`, and some ignore it and overwrite."""
        if not self._has_passed_probe:
            self._put(_PROBE, io.BytesIO(b"-"), replace=True)
            try:
                self._put(_PROBE, io.BytesIO(b"-"), replace=False)
            except ObjectError as error:
                self._has_passed_probe = str(error) == "PreconditionFailed"
            self.delete(_PROBE)
        return self._has_passed_probe

    @cached_property
    def _client(self) -> Any:
        session = boto3.Session(botocore_session=open_session(os.environ))
        url = session.client("s3").meta.endpoint_url
        proxies = {scheme: proxy for scheme, proxy in proxies_for(url).items() if proxy}
        client = session.client("s3", config=_CLIENT.merge(Config(proxies=proxies)))
        for call in ("PutObject", "UploadPart"):
            client.meta.events.register(f"before-parameter-build.s3.{call}", _add_md5)
        return client

    @property
    def _under_prefix(self) -> dict[str, str]:
        return {"Bucket": self.location.bucket, "Prefix": self.location.prefix}

    def _object(self, name: str) -> dict[str, str]:
        if len((key := self.location.prefix + name).encode()) > _LONGEST_KEY:
            raise ObjectError("KeyTooLongError")
        return {"Bucket": self.location.bucket, "Key": key}

    def _version(self, item: Mapping[str, Any], order: int) -> Version:
        key, etag, modified = item["Key"], item.get("ETag", ""), item["LastModified"].timestamp()
        # Not by its version id, or turning versioning on would make every object a new one.
        identity = repr((self.location.bucket, key, etag.strip('"'), int(modified), item["Size"]))
        digest = hashlib.sha256(identity.encode()).hexdigest()[:32]
        name = key.removeprefix(self.location.prefix)
        version_id = None if item.get("IsLatest", True) else item["VersionId"]
        return Version(modified, name, order, item["Size"], etag, version_id, digest)

    @contextlib.contextmanager
    def _explained(
        self, verb: str, is_the_objects: Callable[[Exception], bool] = lambda error: False
    ) -> Iterator[None]:
        still_working()
        try:
            yield
        except (PdfmillError, OSError):  # An OSError is from a file of ours, such as the upload.
            raise
        except Exception as error:
            if is_the_objects(error):
                code = code_of(error)
                raise (ReplacedError if code in REPLACED else ObjectError)(code) from None
            kind, why = diagnose(error)
            if kind is ConfigError:  # So that new credentials are read from their file.
                self.__dict__.pop("_client", None)
            raise kind(f"Cannot {verb} {self.location}: {why}") from None


def open_session(environment: Mapping[str, str]) -> Any:
    """One that asks a cloud's metadata address for credentials only if it is told to."""
    session = botocore.session.Session()
    if environment.get("AWS_EC2_METADATA_DISABLED", "").lower() != "false":
        session.get_component("credential_provider").remove("iam-role")
        session.set_config_variable("defaults_mode", "legacy")  # `auto` would ask it too.
    return session


def _one_of(*codes: str) -> Callable[[Exception], bool]:
    return lambda error: code_of(error) in codes


def _only_if_absent(params: dict[str, Any], **_: object) -> None:
    params["IfNoneMatch"] = "*"


def _add_md5(params: dict[str, Any], **_: object) -> None:
    """Object Lock demands a checksum of each upload, and MD5 is the one that every store knows."""
    body, digest = params["Body"], hashlib.md5(usedforsecurity=False)
    while block := body.read(_BLOCK):
        still_working()
        digest.update(block)
    body.seek(0)
    params["ContentMD5"] = base64.b64encode(digest.digest()).decode()


def _content_type(name: str) -> str:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
