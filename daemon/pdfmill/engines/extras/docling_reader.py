"""Pages from docling as a library, read the same way as docling-serve's results."""

import json
import math
from functools import lru_cache
from typing import Any

from docling.datamodel.backend_options import ThreadedDoclingParseBackendOptions
from docling.datamodel.base_models import ConversionStatus, InputFormat
from docling.datamodel.pipeline_options import OcrMode, PdfPipelineOptions
from docling.document_converter import DocumentConverter, PdfFormatOption
from docling.models import factories
from pydantic import SecretStr

from pdfmill.converter.text.languages import docling_languages
from pdfmill.engines.docling_json import pages_of, read_by_ocr
from pdfmill.engines.protocol import Request
from pdfmill.errors import AttemptError, ConfigError, DocumentError
from pdfmill.model import Ocr, Page, page_ranges

_STAGES = {
    "layout_options": factories.get_layout_factory,
    "ocr_options": factories.get_ocr_factory,
    "table_structure_options": factories.get_table_structure_factory,
}


def read(request: Request) -> list[Page]:
    own = json.dumps(request.options["pipeline"], sort_keys=True)
    converter = _converter(own, request.ocr, request.languages, request.images)
    password = SecretStr(request.password) if request.password else None
    backend = ThreadedDoclingParseBackendOptions(password=password)
    converter.format_to_options[InputFormat.PDF].backend_options = backend
    return [page for run in page_ranges(request.pages) for page in _pages(converter, request, run)]


def _pages(converter: Any, request: Request, run: tuple[int, int]) -> list[Page]:
    result = converter.convert(request.path, page_range=run, raises_on_error=False)
    if not result.input.valid:
        raise DocumentError("corrupt", "docling cannot open it")
    found = pages_of(result.document.export_to_dict())
    wanted = range(run[0], run[1] + 1)
    if result.status != ConversionStatus.SUCCESS or not found.keys() >= set(wanted):
        causes = (error.error_message[:200] for error in result.errors)
        raise AttemptError("engine_error", next(causes, "docling left pages out"))
    return [_with_ocr(found[n], result.confidence.pages[n], request.ocr) for n in wanted]


def _with_ocr(page: Page, scores: Any, ocr: Ocr) -> Page:
    """A digital page has an OCR score too, if there is a logo on it."""
    if math.isnan(scores.ocr_score) or not (ocr == "force" or math.isnan(scores.parse_score)):
        return page
    return read_by_ocr(page, float(scores.ocr_score))


@lru_cache(maxsize=2)  # Each holds its models: one for ordinary pages, and one for repairs.
def _converter(own: str, ocr: Ocr, languages: tuple[str, ...], images: bool) -> Any:
    try:
        ours = {"do_ocr": ocr != "off", "script_position_options": {"enabled": True}}
        options = _options(ours | json.loads(own))
        options.generate_picture_images = images
        if images:
            options.images_scale = 2
        if languages:
            options.ocr_options.lang = docling_languages(languages)
        if ocr == "force":
            options.ocr_options.mode = OcrMode.FULL_PAGE
        converter = DocumentConverter(
            [InputFormat.PDF], {InputFormat.PDF: PdfFormatOption(pipeline_options=options)}
        )
        converter.initialize_pipeline(InputFormat.PDF)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise ConfigError(
            f"docling cannot start: {str(error)[:400]}\nCheck --docling-option and --ocr-lang. "
            "If its models are missing, fetch them with `docling-tools models download`, "
            "and set DOCLING_ARTIFACTS_PATH to their folder."
        ) from error
    return converter


def _options(fields: dict[str, Any]) -> Any:
    if unknown := fields.keys() - PdfPipelineOptions.model_fields.keys():
        raise ValueError(f"its PdfPipelineOptions have no {', '.join(sorted(unknown))}.")
    options = PdfPipelineOptions(**{k: v for k, v in fields.items() if k not in _STAGES})
    for name in fields.keys() & _STAGES.keys():
        stage = {"kind": getattr(options, name).kind, **fields[name]}
        setattr(
            options, name, _STAGES[name](options.allow_external_plugins).create_options(**stage)
        )
    return options
