"""Our settings as the server's conversion options."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from pdfmill.converter.text.languages import docling_languages, rapidocr_reads, tesseract_languages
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
_TAGS_SINCE = (2, 127)
"""The first docling to take a language as `iso:` and a tag. Before, each OCR had its own names."""
_ENDPOINT = "picture_description_api"
_ENDPOINT_SECS = 120
"""For one picture. docling's own 20 are too few for a model that runs on a CPU."""


def check_settings(settings: Settings) -> None:
    for name in settings.docling_option.keys() & _OURS.keys():
        raise ConfigError(f"--docling-option cannot set {name}. Use {_OURS[name]}.")
    if settings.describe_pictures and settings.describe_model and not settings.describe_url:
        raise ConfigError(
            "--describe-model names a model at --describe-url, which is not set. To choose among "
            "the server's own models, use --docling-option picture_description_preset=NAME."
        )
    if not isinstance(settings.docling_option.get(_ENDPOINT, {}), dict):
        raise ConfigError(f"--docling-option {_ENDPOINT} must be a JSON object.")


def check_known(options: Mapping[str, Any], known: Collection[str]) -> None:
    """The server would ignore a misspelt option in silence."""
    for name in options:
        if name not in known:
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
            raise ConfigError(f"This docling-serve has no option {name} (--docling-option).{hint}")


def chosen(settings: Settings) -> dict[str, Any]:
    """What the user asked for in every request."""
    options = dict(settings.docling_option)
    if settings.describe_pictures:
        options["do_picture_description"] = True
    if settings.describe_pictures and settings.describe_url:
        options[_ENDPOINT] = _endpoint(settings, settings.describe_url)
    return options


def _endpoint(settings: Settings, url: str) -> dict[str, Any]:
    endpoint = {"timeout": _ENDPOINT_SECS, **settings.docling_option.get(_ENDPOINT, {})}
    endpoint["url"] = f"{url}/chat/completions" if url.endswith("/v1") else url
    if settings.describe_model:
        endpoint["params"] = {**endpoint.get("params", {}), "model": settings.describe_model}
    if settings.describe_key:
        bearer = f"Bearer {settings.describe_key.get_secret_value().strip()}"
        endpoint["headers"] = {**endpoint.get("headers", {}), "Authorization": bearer}
    return endpoint


def describes(options: Mapping[str, Any]) -> bool:
    return options.get("do_picture_description") is True


def uses_endpoint(options: Mapping[str, Any]) -> bool:
    return describes(options) and _ENDPOINT in options


def shaping(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that shape a page, for fingerprints. An endpoint's key does not."""
    kept = {name: value for name, value in options.items() if name != "document_timeout"}
    if _ENDPOINT in kept:
        kept[_ENDPOINT] = {**kept[_ENDPOINT], "headers": None}
    return kept


def advice(options: Mapping[str, Any]) -> str:
    """What to try when even the sample fails. The server seldom tells its clients why."""
    found = [
        f"{what} needs a model that the published image lacks: on the server, run "
        f"`docling-tools models download {model}` (docs/docling.md, More models)."
        for what, model, wanted in (
            ("Formula enrichment", "granitedocling", options.get("do_formula_enrichment")),
            ("Code enrichment", "granitedocling", options.get("do_code_enrichment")),
            ("The VLM pipeline", "granitedocling", options.get("pipeline") == "vlm"),
            ("Describing pictures", "smolvlm", describes(options) and not uses_endpoint(options)),
        )
        if wanted
    ]
    if uses_endpoint(options):
        found.append(
            "To describe pictures, the server needs DOCLING_SERVE_ENABLE_REMOTE_SERVICES=true and "
            "must reach --describe-url. Check --describe-model and PDFMILL_DESCRIBE_KEY too."
        )
    if options["ocr_lang"]:
        found.append("Its OCR may have no model for that --ocr-lang.")
    return " ".join([*found, "Check --docling-option, --chunk-timeout and the server's log."])


def options_for(job: Job, settings: Settings, docling_version: str) -> dict[str, Any]:
    request = job.request
    languages = request.languages if request.ocr != "off" else ()
    preset = str(settings.docling_option.get("ocr_preset", "auto"))
    return {
        "pipeline": "standard",  # With docling 2.155, the server's own default is None.
        **chosen(settings),
        "to_formats": "json",
        "target_type": "inbody",
        "do_ocr": request.ocr != "off",
        "force_ocr": request.ocr == "force",
        "ocr_lang": _languages(languages, preset, docling_version) if languages else (),
        "image_export_mode": "embedded" if request.images else "placeholder",
        "include_images": request.images,
        "document_timeout": _rounded_up(job.timeout, settings.chunk_timeout),
    }


def _languages(codes: tuple[str, ...], preset: str, docling_version: str) -> list[str]:
    version = tuple(map(int, re.findall(r"\d+", docling_version)))
    if not version or version >= _TAGS_SINCE:
        return docling_languages(codes)
    if preset == "auto" and (unread := [code for code in codes if not rapidocr_reads(code)]):
        raise ConfigError(
            f"--ocr-lang: this docling-serve would ignore {unread[0]!r}. Upgrade it, or name an "
            "OCR that reads the language, as in --docling-option ocr_preset=tesseract."
        )
    return tesseract_languages(codes) if "tesser" in preset else docling_languages(codes, "")


def _rounded_up(timeout: float, unit: float) -> float:
    """The server loads its models anew for each value that it sees, so keep to a few."""
    return unit * 2.0 ** max(0, math.ceil(math.log2(timeout / unit) - 1e-9))


def form_fields(options: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A list is a repeated field, and an object is one field of JSON."""
    for name, value in options.items():
        for one in value if isinstance(value, list | tuple) else [value]:
            if one is not None:
                yield name, one if isinstance(one, str) else json.dumps(one, default=str)
