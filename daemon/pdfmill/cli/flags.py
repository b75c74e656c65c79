"""Turning the settings into a command's flags, so that none is declared twice."""

import functools
import inspect
import typing
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from pdfmill.settings.fields import COMMON, FLAGS, Settings
from pdfmill.settings.last_run import with_last_folders
from pdfmill.settings.load import flag_of, load_settings

CONVERTING = (
    "engine", "url", "ocr", "hard_engine", "ocr_lang", "ocr_engine", "password_file",
    "max_inflight", "chunk_pages", "retries", "allow_partial", "formats", "page_markers",
    "join_pages", "images", "ca_bundle", "docling_option", "rate_limit", "queue_timeout",
    "container", "mem_high", "max_size", "max_pages", "chunk_timeout", "chunk_memory", "heartbeat",
    "describe_pictures", "describe_url", "describe_model", "accept", "styles", "hidden_text",
    "split",
)  # fmt: skip
EVERYTHING = tuple(Settings.model_fields)

Command = Callable[..., None]


def with_settings(
    *listed: str, find_service: bool = False, as_last_run: bool = True
) -> Callable[[Command], Command]:
    """Give a command whose first parameter is `settings` a flag for each one, and `--config`.

    Only those `listed` show in its help. The others are accepted, so that a script can pass one
    set of flags to every command. A parameter of the command's own takes the place of a setting.

    `find_service` is for commands that work on a daemon's queue and folders. A parameter
    called `read_again` is given the function that has read the settings.
    """

    def decorate(command: Command) -> Command:
        _, *own = inspect.signature(command).parameters.values()
        own_names = {parameter.name for parameter in own}
        own = [parameter for parameter in own if parameter.name != "read_again"]
        names = [name for name in FLAGS if name not in own_names]

        @functools.wraps(command)
        def configured(config: Path | None, **arguments: Any) -> None:
            flags = {name: arguments.pop(name) for name in names}
            given = {name: value for name, value in flags.items() if value not in (None, [])}
            read = functools.partial(load_settings, given, config, find_service=find_service)
            if "read_again" in own_names:
                arguments["read_again"] = read
            settings = read()
            if find_service and as_last_run:
                settings = with_last_folders(settings)
            command(settings, **arguments)

        config = typer.Option(
            metavar="FILE",
            help="Read settings from here. Default: pdfmill.toml.",
            rich_help_panel=COMMON,
        )
        parameters = [
            *own,
            _parameter("config", Annotated[Path | None, config]),
            *(_flag(name, listed) for name in names),
        ]
        configured.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        configured.__annotations__ = {p.name: p.annotation for p in parameters}
        return configured

    return decorate


def _flag(name: str, listed: Collection[str]) -> inspect.Parameter:
    """Values stay text here. The settings parse them, the same way whichever way they came."""
    field, flag = Settings.model_fields[name], flag_of(name)
    extra = typing.cast(dict[str, str], field.json_schema_extra)
    description, default = field.description or "", field.default
    kind: Any = str
    if field.annotation is bool:
        kind, flag = bool, f"{flag}/--no-{flag[2:]}"
        description += " On by default." * default
    elif typing.get_origin(field.annotation) in (tuple, dict):
        kind, default = list[str], ",".join(default)
        description += " May repeat."
    if kind is not bool and default not in (None, ""):
        description += f" Default: {default}."
    option = typer.Option(
        flag,
        help=description,
        metavar=extra["value"] or None,
        rich_help_panel=extra["group"],
        hidden=name not in listed,
        show_default=False,
    )
    return _parameter(name, Annotated[kind | None, option])


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
