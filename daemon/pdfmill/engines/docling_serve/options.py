"""Our settings as the server's conversion options."""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from pdfmill.engines.protocol import Job
from pdfmill.errors import ConfigError
from pdfmill.settings import Settings

_OURS = {
    "do_ocr": "--ocr",
    "force_ocr": "--ocr",
    "ocr_lang": "--ocr-lang",
    "image_export_mode": "--images",
    "include_images": "--images",
    "document_timeout": "--chunk-timeout",
    "page_range": "--chunk-pages",
    "to_formats": "--formats",
    "target_type": "--output",
    "files": "--input",
}


def check_not_ours(options: Mapping[str, Any]) -> None:
    for name in options.keys() & _OURS.keys():
        raise ConfigError(f"--docling-option cannot set {name}. Use {_OURS[name]}.")


def check_known(options: Mapping[str, Any], known: Collection[str]) -> None:
    """The server would ignore a misspelt option in silence."""
    for name in options:
        if name not in known:
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
            raise ConfigError(f"This docling-serve has no option {name} (--docling-option).{hint}")


def options_for(job: Job, settings: Settings) -> dict[str, Any]:
    request = job.request
    return {
        **settings.docling_option,
        "to_formats": "json",
        "target_type": "inbody",
        "do_ocr": request.ocr != "off",
        "force_ocr": request.ocr == "force",
        "ocr_lang": request.languages,
        "image_export_mode": "embedded" if request.images else "placeholder",
        "include_images": request.images,
        "document_timeout": _rounded_up(job.timeout, settings.chunk_timeout),
    }


def _rounded_up(timeout: float, unit: float) -> float:
    """The server loads its models anew for each value that it sees, so keep to a few."""
    return unit * 2.0 ** max(0, math.ceil(math.log2(timeout / unit) - 1e-9))


def form_fields(options: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A list is a repeated field, and an object is one field of JSON."""
    for name, value in options.items():
        for one in value if isinstance(value, list | tuple) else [value]:
            if one is not None:
                yield name, one if isinstance(one, str) else json.dumps(one, default=str)
