"""The files that a result becomes: the JSON, and beside it Markdown, text, images and a PDF."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pdfmill.scheduler.assembly import TEXTS, PagesGoneError, Rendered
from pdfmill.system.disk.audience import Audience
from pdfmill.system.disk.copy_mark import original_of
from pdfmill.system.disk.files import (
    copy_file,
    make_folder,
    make_subfolder,
    open_regular,
    sha256_of,
    sweep,
    write_file,
)
from pdfmill.system.loops import still_working

SIDECARS = (".md", ".txt", ".images")
LONGEST_SUFFIX = max(map(len, SIDECARS))

_HEAD = 2**16
_BODY = re.compile(rb',\n  "metadata": ')


@functools.lru_cache(maxsize=64)  # Each step of publishing asks for the same few.
def _beside(output: Path, suffix: str) -> Path:
    return output.with_suffix(suffix)


def image_folder(output: Path) -> Path:
    return _beside(output, ".images")


def searchable_copy(output: Path) -> Path | None:
    """Return the PDF beside the JSON at `output`, if it is one that pdfmill wrote."""
    return pdf if original_of(pdf := _beside(output, ".pdf")) else None


def blocks_copy(output: Path, sha256: str | None) -> bool:
    """Whether a user's PDF has the name of the searchable copy, as the original itself may."""
    pdf = _beside(output, ".pdf")
    if not (original := original_of(pdf)):
        return os.path.lexists(pdf)
    return original != sha256 and sha256_of(pdf) == sha256


def files_of(output: Path) -> list[Path]:
    """Everything that may belong to the JSON at `output`, itself last."""
    return [*map(output.with_suffix, SIDECARS), *filter(None, [searchable_copy(output)]), output]


def formats_for(output: Path, formats: Collection[str]) -> list[str]:
    """Return those asked for, and those of an earlier result that would go stale."""
    texts = [name for name in TEXTS if name in formats or _came_with(output, name)]
    return [*texts, "pdf"] if "pdf" in formats or searchable_copy(output) else texts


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
    for outdated in folder.glob("*.png") if os.path.isdir(folder) else ():
        if outdated.name not in rendered.images:
            outdated.unlink()
    for name, text in rendered.texts.items():
        write_file(_beside(output, f".{name}"), text, audience=audience)
    _write_copy(output, rendered, audience)
    write_file(output, rendered.json, replace=replace, audience=audience)


def _write_copy(output: Path, rendered: Rendered, audience: Audience) -> None:
    pdf, sha256 = _beside(output, ".pdf"), rendered.head.sha256
    is_outdated = original_of(pdf) not in (None, sha256)  # It is the replaced result's.
    if not (rendered.searchable or is_outdated) or blocks_copy(output, sha256):
        return
    if rendered.searchable:
        if not rendered.searchable.exists():
            raise PagesGoneError
        make_folder(output.parent)
        copy_file(rendered.searchable, pdf, audience)
    else:
        pdf.unlink()


def _came_with(output: Path, name: str) -> bool:
    """Whether the file in this format is our text of the result at `output`, and not the user's."""
    sidecar, render = _beside(output, f".{name}"), TEXTS[name]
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
