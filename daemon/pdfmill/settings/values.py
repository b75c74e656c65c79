"""The kinds of value that settings take, and how each is read from what a user typed."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr

from pdfmill.system.disk.textfile import as_file_name
from pdfmill.system.names import is_clutter

_TLS_OPTIONS = (
    "ssl_ca_certs",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_cert_reqs",
    "ssl_check_hostname",
)


def _listed(separators: str) -> BeforeValidator:
    """A list may be repeated flags, a TOML or JSON array, or one string with separators."""

    def split(value: Any) -> Any:
        if isinstance(value, str):
            value = json.loads(value) if re.match(r'\s*\[\s*["\]]', value) else [value]
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            return value
        parts = (part.strip() for item in value for part in re.split(separators, item))
        return tuple(dict.fromkeys(filter(None, parts)))

    return BeforeValidator(split)


def _options(value: Any) -> Any:
    if isinstance(value, str):
        value = json.loads(value) if value.lstrip().startswith("{") else [value]
    if not isinstance(value, list | tuple):
        return value
    options = {}
    for pair in value:
        key, equals, text = (part.strip() for part in str(pair).partition("="))
        if not key or not equals:
            raise ValueError("write it as KEY=VALUE")
        try:
            options[key] = json.loads(text)
        except ValueError:
            options[key] = text
    return options


def _url(value: str) -> str:
    parts = urlsplit(value.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write it as http://HOST:PORT or https://HOST")
    if parts.username or parts.query:
        raise ValueError("put credentials in a secret, such as PDFMILL_API_KEY, not in the URL")
    return parts.geturl().rstrip("/")


def _redis_url(secret: SecretStr) -> SecretStr:
    """No message may quote it. A password with a stray `/` or `#` would pass for the host."""
    try:
        parts = urlsplit(secret.get_secret_value())
        is_whole = parts.hostname and parts.port != 0 and re.fullmatch(r"(/\d*)?", parts.path)
    except ValueError:
        is_whole = None
    if not is_whole or parts.fragment or not re.match("rediss?://", secret.get_secret_value()):
        raise ValueError(
            "write it as redis://:PASSWORD@HOST:PORT or rediss://…, "
            "with the password's punctuation percent-encoded, as %2F for /"
        )
    allowed = _TLS_OPTIONS if parts.scheme == "rediss" else ()
    if any(name not in allowed for name, _ in parse_qsl(parts.query, keep_blank_values=True)):
        raise ValueError(f"only rediss:// takes options, and only {', '.join(_TLS_OPTIONS)}")
    return secret


def host_and_port(address: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})", address)
    if not found or int(found[3]) > 65535:
        raise ValueError("write it as HOST:PORT, such as 127.0.0.1:8080")
    return found[1] or found[2], int(found[3])


def _address(value: str) -> str:
    host_and_port(value)
    return value


def host_pattern(text: str) -> tuple[str, int | None]:
    """The host as a URL spells it, perhaps with a wildcard, and its port or None for any."""
    found = re.fullmatch(r"(?:\[([\da-f:.]+)\]|(\*|(?:\*\.)?\w[\w.-]*))(?::(\d+))?", text.lower())
    if not found or not 0 < int(found[3] or 1) <= 65535:
        raise ValueError("write it as HOST or HOST:PORT, such as example.com or *.example.com")
    host = found[1] or found[2].removesuffix(".")
    if not host.isascii():
        raise ValueError("write an international name in its ASCII form, which starts with xn--")
    return host, int(found[3]) if found[3] else None


def _hosts(patterns: tuple[str, ...]) -> tuple[str, ...]:
    for pattern in patterns:
        host_pattern(pattern)
    return patterns


def header_pairs(headers: SecretStr) -> dict[str, str]:
    lines = filter(str.strip, headers.get_secret_value().splitlines())
    matches = [re.fullmatch(r"\s*([\w-]+)\s*:\s*([ -~]*?)\s*", line, re.ASCII) for line in lines]
    if not all(matches):
        raise ValueError("write one `Name: value` a line, in ASCII")
    return {match[1]: match[2] for match in matches if match}


def _headers(value: SecretStr) -> SecretStr:
    header_pairs(value)
    return value


def is_webhook(hook: str) -> bool:
    return hook.lower().startswith(("http://", "https://"))


def _hook(value: str) -> str:
    if not (urlsplit(value).hostname if is_webhook(value) else shlex.split(value)):
        raise ValueError("give a command, or a URL with a host")
    return value


def subfolder(name: str) -> str:
    """Return a path under the input folder as the queue spells it. That folder itself is ""."""
    parts = [part for part in re.split(r"[/\\]", name.strip()) if part not in ("", ".")]
    if any(map(is_clutter, parts)) or re.search(r"[\x00-\x1f]", name):
        raise ValueError("name a folder within the input folder, such as accounts/de")
    return as_file_name("/".join(parts))


def _not_empty(values: tuple[str, ...]) -> tuple[str, ...]:
    if not values:
        raise ValueError("name at least one")
    return values


def _absolute(folder: Path) -> Path:
    if not (folder := Path(os.path.expanduser(folder))).is_absolute():
        raise ValueError("give the whole path, starting with /")
    return folder


NotEmpty = AfterValidator(_not_empty)
Names = _listed(r"[,\s]+")
Words = Annotated[tuple[str, ...], _listed(r"[,+\s]+")]
Patterns = Annotated[tuple[str, ...], _listed(r"[,\n]")]
Folders = Annotated[tuple[Annotated[Path, AfterValidator(_absolute)], ...], _listed(r"[,\n]")]
Options = Annotated[dict[str, Any], BeforeValidator(_options)]
Url = Annotated[str, AfterValidator(_url)]
Address = Annotated[str, AfterValidator(_address)]
Hosts = Annotated[tuple[str, ...], Names, AfterValidator(_hosts)]
Headers = Annotated[SecretStr, AfterValidator(_headers)]
Hook = Annotated[str, AfterValidator(_hook)]
RedisUrl = Annotated[SecretStr, AfterValidator(_redis_url)]
