"""The files that a result becomes: the JSON, and beside it Markdown, text and images."""

import contextlib
import json
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pdfmill.scheduler.assembly import TEXTS, Rendered
from pdfmill.system.disk.audience import Audience
from pdfmill.system.disk.files import make_folder, make_subfolder, open_regular, sweep, write_file
from pdfmill.system.loops import still_working

SIDECARS = (".md", ".txt", ".images")
LONGEST_SUFFIX = max(map(len, SIDECARS))

_HEAD = 2**16
_BODY = re.compile(rb',\n  "metadata": ')


def image_folder(output: Path) -> Path:
    return output.with_suffix(".images")


def files_of(output: Path) -> list[Path]:
    """Everything that may belong to the JSON at `output`, itself last."""
    return [*map(output.with_suffix, SIDECARS), output]


def formats_for(output: Path, formats: Collection[str]) -> list[str]:
    """The texts to write: those asked for, and those of an earlier result that would go stale."""
    return [name for name in TEXTS if name in formats or _came_with(output, name)]


def write_rendered(
    output: Path, rendered: Rendered, audience: Audience, *, replace: bool = True
) -> None:
    """The JSON comes last, so a consumer that sees it may count on the rest."""
    folder = image_folder(output)
    if rendered.images:
        make_folder(output.parent)
        make_subfolder(folder, audience)
    for name, png in rendered.images.items():
        still_working()
        write_file(folder / name, png, audience=audience)
    for outdated in folder.glob("*.png"):
        if outdated.name not in rendered.images:
            outdated.unlink()
    for name, text in rendered.texts.items():
        write_file(output.with_suffix(f".{name}"), text, audience=audience)
    write_file(output, rendered.json, replace=replace, audience=audience)


def _came_with(output: Path, name: str) -> bool:
    """Whether the file in this format is our text of the result at `output`, and not the user's."""
    sidecar, render = output.with_suffix(f".{name}"), TEXTS[name]
    try:
        with open_regular(sidecar) as text, open_regular(output) as result:
            return text.read() == render(json.load(result)["markdown"]).encode()
    except (OSError, ValueError, LookupError, TypeError):
        return False


def remove_outputs(output: Path) -> None:
    folder = image_folder(output)
    sweep(folder)
    images = folder.glob("*.png") if os.path.isdir(folder) else ()
    for path in filter(os.path.lexists, (*images, *files_of(output))):
        with contextlib.suppress(FileNotFoundError):
            if not path.is_dir():
                path.unlink()
            elif not os.listdir(path):
                path.rmdir()


def read_summary(output: Path) -> dict[str, Any] | None:
    """The short fields of a result, without reading its text. None unless it is one of ours."""
    try:
        with open_regular(output) as file:
            head = file.read(_HEAD)
            body = _BODY.search(head)
            summary = json.loads(head[: body.start()] + b"}" if body else head + file.read())
            if body and "sha256" not in summary:  # Rewritten by someone, in another order.
                summary = json.loads(head + file.read())
    except (OSError, ValueError, RecursionError):
        return None
    is_ours = isinstance(summary, dict) and {"sha256", "source_file"} <= summary.keys()
    return summary if is_ours else None


def describes(output: Path, sha256: str | None) -> bool:
    summary = read_summary(output)
    return summary is not None and summary["sha256"] == sha256
