"""Where settings come from: flags, then the environment, `.env`, and the config file."""

import difflib
import glob
import io
import logging
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ByteSize, SecretStr, ValidationError

from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings.fields import (
    MAY_HOLD_SECRETS,
    PER_DOCUMENT,
    SECRETS,
    TABLES,
    Count,
    Key,
    Positive,
    Settings,
    deepest,
)
from pdfmill.settings.values import subfolder
from pdfmill.system.disk.textfile import as_file_name, read_text

PREFIX = "PDFMILL_"
LOCAL_CONFIG = Path("pdfmill.toml")
SYSTEM_CONFIG = Path("/etc/pdfmill/pdfmill.toml")

_SECRET_FILES = {f"{secret}_file": secret for secret in SECRETS}
# As any shell or file would write it: `set PDFMILL_X=`, `$env:PDFMILL_X=`, `- "PDFMILL_X=`.
_SETS_OURS = re.compile(rf"""\s*(?:[\w-]+\s+|\$env:)*["'“]?({PREFIX}[\w.-]*)""", re.IGNORECASE)
_SIZE = re.compile(r"\d+|\d*\.?\d+\s*[a-zA-Z]+")
_KNOWN = [*Settings.model_fields, *_SECRET_FILES]
_PATHS = {
    name for name, field in Settings.model_fields.items() if field.annotation in (Path, Path | None)
} | set(_SECRET_FILES)


class _Given(NamedTuple):
    name: str
    value: Any
    label: str
    """How to point the user at it."""


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def load_settings(
    flags: Mapping[str, Any], config: Path | None = None, *, find_service: bool = False
) -> Settings:
    """With `find_service`, fall back on the installed service's config when there is none here."""
    variables = {given.name: given for given in (*_from_dotenv(Path(".env")), *_from_environment())}
    named = variables.pop("config", None)
    config = config or (named and Path(named.value)) or _default_config(flags, find_service)
    layers = (
        _from_credentials(config),
        _from_toml(config) if config else (),
        variables.values(),
        (_Given(name, value, flag_of(name)) for name, value in flags.items()),
    )
    return _validate(given for layer in layers for given in layer)


def settings_of(arguments: Mapping[str, Any]) -> Settings:
    """From keyword arguments alone, so that a library call does not depend on where it runs."""
    if tables := arguments.keys() & TABLES:
        raise ConfigError(f"Only the daemon's config file can set {min(tables)}.")
    return _validate(_Given(name, value, name) for name, value in arguments.items())


def _default_config(flags: Mapping[str, Any], find_service: bool) -> Path | None:
    if LOCAL_CONFIG.exists():
        return LOCAL_CONFIG
    has_run_here = "state" in flags or f"{PREFIX}STATE" in os.environ or os.path.exists(".pdfmill")
    if find_service and not has_run_here and os.path.exists(SYSTEM_CONFIG.parent):
        return SYSTEM_CONFIG
    return None


def _validate(everything: Iterator[_Given]) -> Settings:
    chosen: dict[str, _Given] = {}
    for given in everything:
        if given.name not in _KNOWN:
            meant = _nearest(given.name)
            hint = f"Did you mean {meant}?" if meant else "`pdfmill run --help` lists them all."
            raise ConfigError(f"Unknown setting {printable(given.label)}. {hint}")
        if given.name in _PATHS and given.value is not None:
            given = given._replace(value=_path(given))
        _refuse_doubtful_number(given)
        if secret := _SECRET_FILES.get(given.name):
            given = _Given(secret, read_text(given.value).strip() or None, given.label)
        chosen[given.name] = given
    try:
        return Settings(**{name: given.value for name, given in chosen.items()})
    except ValidationError as error:
        faults = {str(fault["loc"][0]): fault["msg"] for fault in error.errors()}
        raise ConfigError(
            "\n".join(_explain(chosen[n], why) for n, why in faults.items())
        ) from None


def _refuse_doubtful_number(given: _Given) -> None:
    """pydantic would take `1,5GB` for one byte, and `20.000` pages for twenty."""
    field, text = Settings.model_fields.get(given.name), str(given.value).strip()
    if field and field.annotation is ByteSize and not _SIZE.fullmatch(text):
        raise ConfigError(_explain(given, "write it as 500MB or 1.5GiB"))
    is_count = field and field.annotation in (int, Count | None, Positive | None)
    if is_count and (isinstance(given.value, bool) or "." in text):
        raise ConfigError(_explain(given, "write a whole number, with no separators"))


def _path(given: _Given) -> Path:
    if not isinstance(given.value, str | os.PathLike) or not str(given.value).strip():
        raise ConfigError(_explain(given, "give a path"))
    if re.search(r"[\x00-\x1f]", str(given.value)):
        raise ConfigError(_explain(given, "a backslash has escaped a letter; use single quotes"))
    return Path(os.path.expanduser(as_file_name(str(given.value))))


def _explain(given: _Given, why: str) -> str:
    why = why.removeprefix("Value error, ").replace("Input should", "it should")
    may_be_secret = (
        given.name in MAY_HOLD_SECRETS or "@" in str(given.value) or "?" in str(given.value)
    )
    value = "" if may_be_secret else f" {printable(repr(given.value))}"
    return f"Wrong value{value} for {printable(given.label)}: {why[:1].lower()}{why[1:]}."


def _nearest(name: str) -> str | None:
    """The setting that has this name, or that it may be a misspelling of."""
    return next(iter(difflib.get_close_matches(name, _KNOWN, 1, 0.75)), None)


def _from_environment() -> Iterator[_Given]:
    for variable, value in os.environ.items():
        name = variable.removeprefix(PREFIX).lower()
        # Others set such variables too (Kubernetes: PDFMILL_PORT), so only a near miss is refused.
        if (
            variable.startswith(PREFIX)
            and value.strip()
            and (name == "config" or _nearest(name) not in (None, *TABLES))
        ):
            yield _Given(name, value.strip(), variable)


def _from_dotenv(path: Path) -> Iterator[_Given]:
    """The file may be shared with other tools, so only lines that name us are judged."""
    if not os.path.isfile(path):
        return
    from dotenv import dotenv_values

    text = read_text(path)
    logging.getLogger("dotenv").addHandler(logging.NullHandler())  # It warns of others' lines.
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    for number, line in enumerate(text.split("\n"), 1):
        # dotenv skips a line that it cannot parse, which would lose a setting in silence.
        if (meant := _SETS_OURS.match(line)) and values.get(meant[1]) is None:
            raise ConfigError(f"{path}, line {number}: write it as {PREFIX}NAME=value.")
    for key, value in values.items():
        if key.upper().startswith(PREFIX) and (value := (value or "").strip()):
            _refuse_curly_quotes(value, f"{key} in {path}")
            yield _Given(key[len(PREFIX) :].lower(), value, f"{key} in {path}")


def _refuse_curly_quotes(value: str, where: str) -> None:
    if value[0] in "“”„‘’" and value[-1] in "“”‘’":
        raise ConfigError(f"{where}: the value is in curly quotes. Use straight ones, or none.")


def _from_toml(path: Path) -> Iterator[_Given]:
    try:
        table = tomllib.loads(read_text(path).replace("\N{NO-BREAK SPACE}", " "))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(
            f"{printable(path)} is not valid TOML: {error}. "
            "Write each setting as name = value, with text and paths in 'straight quotes'."
        ) from None
    for given in _from_table(table, path, str(path)):
        read = {"folders": _folders, "keys": _keys}.get(given.name)
        yield given._replace(value=read(given, path)) if read else given


def _from_table(table: Mapping[str, Any], path: Path, where: str) -> Iterator[_Given]:
    seen = set()
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        if name in seen:
            raise ConfigError(f"{printable(where)} sets {name} twice. Remove one.")
        seen.add(name)
        given = _Given(name, value, f"{key} in {where}")
        # A path in the file means the same wherever the command is run from.
        yield given._replace(value=path.parent / _path(given)) if name in _PATHS else given


def _tables(given: _Given, path: Path) -> Iterator[tuple[_Given, list[_Given]]]:
    """Yield the name of each `[folders.NAME]` or the like, and what it sets."""
    tables = given.value
    if not isinstance(tables, dict) or not all(isinstance(each, dict) for each in tables.values()):
        raise ConfigError(_explain(given, f"write each as a table, under [{given.name}.NAME]"))
    for name, table in tables.items():
        where = f"[{given.name}.{name}] of {path}"
        yield _Given(given.name, name, where), list(_from_table(table, path, where))


def _folders(tables: _Given, path: Path) -> dict[str, dict[str, Any]]:
    own: dict[str, dict[str, Any]] = {}
    for name, table in _tables(tables, path):
        folder = _subfolder(name, name.value)
        if not folder or folder in own:
            raise ConfigError(_explain(name, "name a subfolder that no other table names"))
        own[folder] = _folder_settings(folder, table)
    merged: dict[str, dict[str, Any]] = {}
    for folder in sorted(own):  # Each comes after the folders above it.
        merged[folder] = merged.get(deepest(own, folder), {}) | own[folder]
    return merged


def _folder_settings(folder: str, table: list[_Given]) -> dict[str, Any]:
    for given in table:
        if given.name in _KNOWN and given.name not in PER_DOCUMENT:
            raise ConfigError(
                f"{printable(given.label)} is about the whole box, so no folder can have its own. "
                "Move it to the top of the file, above the first [table]."
            )
        if given.name not in _KNOWN and isinstance(given.value, dict):
            how = f'write a deeper folder as [folders."{printable(folder)}/NAME"]'
            raise ConfigError(f"Unknown setting {printable(given.label)}: {how}.")
    settings = _validate(iter(table))
    values = {given.name: getattr(settings, given.name) for given in table}
    if settings.priority:  # As in a subfolder's .gitignore, a pattern with a slash starts there.
        values["priority"] = tuple(
            f"{glob.escape(folder)}/{each.removeprefix(f'{folder}/').lstrip('/')}"
            if "/" in each.rstrip("/")
            else each
            for each in settings.priority
        )
    return values


def _keys(tables: _Given, path: Path) -> tuple[Key, ...]:
    keys: dict[SecretStr, Key] = {}
    for name, table in _tables(tables, path):
        key = _key(name, {given.name: given for given in table}, path)
        if (twin := keys.setdefault(key.value, key)) is not key:
            raise ConfigError(_explain(name, f"[keys.{printable(twin.name)}] has the same key"))
    return tuple(keys.values())


def _key(name: _Given, table: dict[str, _Given], path: Path) -> Key:
    if not {"key_file", "folders"} <= table.keys() <= {"key_file", "folders", "write"}:
        raise ConfigError(_explain(name, "it takes key_file and folders, and write if need be"))
    value = read_text(path.parent / _path(table["key_file"])).strip()
    if not re.fullmatch("[ -~]+", value):
        why = "the file must hold one line of plain ASCII, as from `openssl rand -hex 24`"
        raise ConfigError(_explain(table["key_file"], why))
    given = table["folders"]
    names = given.value if isinstance(given.value, list) else [given.value]
    if not names or not all(isinstance(each, str) and each.strip() for each in names):
        raise ConfigError(_explain(given, 'name some, as in ["hr"], or ["/"] for all'))
    write = table["write"].value if "write" in table else False
    if not isinstance(write, bool):
        raise ConfigError(_explain(table["write"], "write true or false, with no quotes"))
    folders = tuple(_subfolder(given, each) for each in names)
    return Key(name=name.value, value=SecretStr(value), folders=folders, write=write)


def _subfolder(given: _Given, name: str) -> str:
    try:
        return subfolder(name)
    except ValueError as error:
        raise ConfigError(_explain(given, str(error))) from None


def _from_credentials(config: Path | None) -> Iterator[_Given]:
    """systemd's `LoadCredential=`, or for a command under sudo, the folder that it loads from."""
    folder: str | Path | None = os.environ.get("CREDENTIALS_DIRECTORY")
    installed = SYSTEM_CONFIG.parent / "credentials"
    if not folder and config == SYSTEM_CONFIG and os.access(installed, os.X_OK):
        folder = installed
    if folder:
        for secret in SECRETS:
            if (file := Path(folder, secret)).exists():
                yield _Given(f"{secret}_file", file, f"the credential {secret}")
