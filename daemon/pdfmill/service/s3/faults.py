"""What a failed call to S3 means: an outage, a wrong setting, or the fault of one object."""

from typing import Any

import urllib3
from botocore import exceptions

from pdfmill.errors import ConfigError, PdfmillError, UnavailableError
from pdfmill.system.network import why_unreachable

DENIED = ("AccessDenied", "403")
"""An answer to HEAD has no body, so its status stands in for the code."""
MISSING = ("NoSuchKey", "404")
REPLACED = (*MISSING, "NoSuchVersion", "PreconditionFailed")
UNWRITABLE = (
    "EntityTooLarge", "ExistingObjectIsDirectory", "ExistingObjectIsFile", "InvalidObjectName",
    "KeyTooLongError", "XMinioInvalidObjectName", "XMinioParentIsObject",
)  # fmt: skip

_KEYS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
_REGION = "Set AWS_DEFAULT_REGION to the bucket's region."
_WRONG_SETTINGS = {
    "AuthorizationHeaderMalformed": _REGION,
    "ExpiredToken": "Renew AWS_SESSION_TOKEN.",
    "InvalidAccessKeyId": _KEYS,
    "InvalidToken": "Renew AWS_SESSION_TOKEN.",
    "NoSuchBucket": "Create the bucket, or check its name and AWS_ENDPOINT_URL.",
    "PermanentRedirect": _REGION,
    "RequestTimeTooSkewed": "Set this machine's clock.",
    "SignatureDoesNotMatch": _KEYS,
}
_FIXES = {
    **_WRONG_SETTINGS,
    "AccessDenied": "Check the AWS_* credentials, and that the bucket's policy allows this.",
}
_TRY_LATER = (
    "408", "429", "BadDigest", "ConditionalRequestConflict", "KMS.ThrottlingException",
    "OperationAborted", "RequestTimeout", "SlowDown", "ThrottlingException",
)  # fmt: skip


class ObjectError(PdfmillError):
    """The store works, but not for this object. The message is its error code."""


class ReplacedError(ObjectError):
    """The object has been replaced or deleted since it was listed."""


def code_of(error: Any) -> str:
    is_answer = isinstance(error, exceptions.ClientError)
    return str(error.response["Error"].get("Code")) if is_answer else ""


def is_refusal(error: Exception) -> bool:
    """Whether the store accepts our keys, and has turned down this one request for good."""
    is_answer = isinstance(error, exceptions.ClientError)
    return is_answer and not _is_temporary(error) and code_of(error) not in _WRONG_SETTINGS


def diagnose(error: Exception) -> tuple[type[PdfmillError], str]:
    """Return the kind of error to raise, and words that hold none of the store's own."""
    waits = "It is tried again by itself."
    match error:
        case exceptions.ClientError() if _is_temporary(error):
            return UnavailableError, f"the store answers {code_of(error)}. {waits}"
        case exceptions.ClientError():
            fix = _FIXES.get(code_of(error), "Check the AWS_* variables and the bucket's settings.")
            return ConfigError, f"the store answers {code_of(error)}. {fix}"
        case exceptions.NoCredentialsError() | exceptions.PartialCredentialsError():
            role = "For an EC2 instance's role, set AWS_EC2_METADATA_DISABLED=false."
            return ConfigError, f"there are no credentials. {_KEYS} {role}"
        case RuntimeError() if "expired" in str(error):  # botocore has no class for this.
            return ConfigError, f"the credentials have expired. Renew them. {_KEYS}"
        case exceptions.ConnectionError() | exceptions.HTTPClientError():
            fix = "Check the network and AWS_ENDPOINT_URL."
            return UnavailableError, f"{why_unreachable(error)}. {fix} {waits}"
        case exceptions.IncompleteReadError() | urllib3.exceptions.HTTPError():
            return UnavailableError, f"its answer broke off. {waits}"
        case exceptions.BotoCoreError() | ValueError():
            name = type(error).__name__
            return ConfigError, f"its settings are wrong ({name}). Check AWS_* variables."
    # boto3 lets many other errors through, as when a proxy answers with a web page.
    fix = "Check AWS_ENDPOINT_URL and the credentials."
    return UnavailableError, f"the call failed ({type(error).__name__}). {fix} {waits}"


def _is_temporary(error: Any) -> bool:
    status = error.response["ResponseMetadata"]["HTTPStatusCode"]
    return bool(status >= 500 and status != 501) or code_of(error) in _TRY_LATER
