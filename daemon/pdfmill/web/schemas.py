"""What the API sends and takes, beside the `Result` and the `Status` that the whole program has."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from pdfmill.model import Notice, Passage, Table
from pdfmill.store.search import Hit

Stage = Literal["queued", "converting", "done", "failed", "dismissed", "withdrawn"]
Timestamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]


class _Schema(BaseModel, use_attribute_docstrings=True):
    pass


class Error(_Schema):
    code: str
    message: str
    """The cause and the cure."""
    id: str | None = None
    """The document, where one is concerned."""


class Health(_Schema):
    status: Literal["ok"]


class Failure(_Schema):
    code: str
    reason: str
    cure: str


class Document(_Schema):
    id: str
    doc: str
    """Its path under the input folder."""
    state: Stage
    urgent: bool
    size: int
    """Bytes."""
    sha256: str | None
    pages: int | None
    pages_done: int
    chunks: int | None
    chunks_done: int
    chunks_running: int
    received_at: Timestamp
    finished_at: Timestamp | None
    secs: float | None
    """The time that converting took."""
    cached: bool
    partial: bool
    """Whether some pages failed."""
    warnings: int
    doubts: list[str]
    """The codes of its result's warnings, unless someone has accepted that result."""
    output: str | None
    """The result's path under the output folder. During a redo, that of the earlier result."""
    searchable: bool
    """Whether a searchable copy was written."""
    batch: bool
    """Whether it was split. If so, its parts have its text."""
    error: Failure | None
    """Why it failed. Beside an `output`, a redo failed and the earlier result was kept."""
    redone_at: Timestamp | None
    """When its last redo ended."""


class Search(_Schema):
    q: Annotated[str, Field(max_length=255)] = ""
    """Words of the file's name or the result's, or an id. Case and accents do not count."""
    state: Annotated[
        tuple[Stage, ...],
        BeforeValidator(lambda given: ",".join(given).split(",") if given else ()),
    ] = ()
    """Several may be given with commas, or by repeating the parameter."""
    warnings: bool = False
    """Only results that have warnings, or lack pages."""
    failures: bool = False
    """Only those on the list of failures: the failed documents, and those whose redo failed."""
    doubtful: bool = False
    """Only results with a warning that nobody has accepted."""
    doubt: Annotated[str, Field(pattern="^[a-z_]{0,40}$")] = ""
    """The same, for the warnings with this code."""
    folder: Annotated[str, Field(max_length=4096)] = ""
    """Only those right in this subfolder. `/` is the input folder itself."""
    order: Literal["newest", "queue"] = "newest"
    """With `queue`, the document that is converted next comes first."""
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    before: Annotated[int, Field(ge=1, le=10**15)] | None = None
    """The `next` of the answer before."""


class Parts(_Schema):
    parts: list[Document]


class Documents(_Schema):
    documents: list[Document]
    total: int
    """All that match."""
    next: int | None
    """Give it as `before` to go on."""


class Page(_Schema):
    page: int
    pages: int
    markdown: str
    engine: str
    ocr: bool
    warnings: list[Notice]
    errors: list[Notice]


class Passages(_Schema):
    passages: list[Passage]


class Hits(_Schema):
    hits: list[Hit]


class Tables(_Schema):
    tables: list[Table]


class PageMetadata(_Schema):
    """It is flat, so that vector stores accept it."""

    source: str
    pdfmill_id: str
    sha256: str
    page: int
    """From 0, as Open WebUI counts."""
    page_label: str
    total_pages: int
    attachment: str
    """The name of the attachment that the page is from, or empty."""
    ocr: bool
    warnings: str
    """The codes of those that concern the page or the whole document, with commas between."""


class LoadedPage(_Schema):
    page_content: str
    metadata: PageMetadata


class Fetch(_Schema):
    url: Annotated[str, Field(min_length=1)]
    """Of a host that `--fetch-from` allows."""


class Retry(_Schema):
    password: Annotated[str, Field(max_length=1000)] | None = None
    """For a locked PDF. It is kept in memory only."""


class Redo(_Schema):
    using: Literal["ocr", "hard_engine"]
    """OCR for every page, or the engine of `--hard-engine`."""
