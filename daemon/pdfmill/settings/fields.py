"""Every setting, declared once. Flags, variables, TOML keys and their help all derive from this."""

from collections.abc import Container
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ByteSize, ConfigDict, Field, SecretStr

from pdfmill.model import Ocr
from pdfmill.settings.values import (
    Address,
    Folders,
    Headers,
    Hook,
    Hosts,
    Names,
    NotEmpty,
    Options,
    Patterns,
    RedisUrl,
    Url,
    Words,
)
from pdfmill.system.names import Kind

COMMON = "Common"
ARRIVAL = "Arriving files"
CONVERSION = "Conversion"
OUTPUT = "Output"
SERVER = "docling-serve"
LIMITS = "Limits"
SERVICE = "Service"

DEFAULT_URL = "http://localhost:5001"
FOLDERS = ("input", "output", "completed", "failed", "state")

Seconds = Annotated[float, Field(ge=0, le=1e7)]
Period = Annotated[float, Field(gt=0, le=1e7)]
Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(gt=0)]
OptionalText = Annotated[str | None, AfterValidator(lambda text: text or None)]


def _stripped(text: str | None) -> str | None:
    return (text or "").strip() or None


def setting(group: str, default: Any, value: str, description: str) -> Any:
    """`group` is its place in `--help`, and `value` what stands after the flag there."""
    extra: dict[str, Any] = {"group": group, "value": value}
    return Field(default, description=description, json_schema_extra=extra)


class Key(BaseModel, frozen=True):
    """One that `--listen` accepts."""

    name: str
    value: SecretStr
    folders: tuple[str, ...]
    """Under the input folder, which itself is "". Uploads go to the first."""
    write: bool

    @property
    def sees_all(self) -> bool:
        return "" in self.folders

    def sees(self, path: str) -> bool:
        return self.sees_all or bool(deepest(self.folders, path))


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False
    )

    input: Path = setting(COMMON, "input", "DIR", "The folder to watch.")
    output: Path = setting(COMMON, "outputs", "DIR", "Where the JSON goes.")
    completed: Path = setting(COMMON, "completed", "DIR", "Where converted PDFs are moved.")
    failed: Path | None = setting(
        COMMON, None, "DIR", "Move files that fail here, each beside its reason."
    )
    engine: str | None = setting(
        COMMON, None, "NAME", "The engine. Default: docling-serve if --url is set, else builtin."
    )
    url: Url | None = setting(
        COMMON, None, "URL", f"Where docling-serve is. Default, if it is needed: {DEFAULT_URL}."
    )
    ocr: Ocr = setting(COMMON, "auto", "auto|off|force", "Which pages to read by OCR.")
    listen: Address | None = setting(
        COMMON, None, "HOST:PORT", "Serve the status page and HTTP API, e.g. 127.0.0.1:8080."
    )

    settle: Seconds = setting(ARRIVAL, 5, "SECS", "Time without change before a file is taken.")
    grace: Seconds = setting(
        ARRIVAL, 600, "SECS", "The same for a file that looks unfinished: empty, or cut short."
    )
    scan_interval: Period = setting(ARRIVAL, 5, "SECS", "Time between scans of the input folder.")
    accept: Annotated[tuple[Kind, ...], Names, NotEmpty] = setting(
        ARRIVAL, ("pdf",), "pdf,images,office,mail", "The kinds of file to take."
    )
    ignore: Patterns = setting(ARRIVAL, (), "GLOB", "Leave matching files and folders alone.")
    priority: Patterns = setting(ARRIVAL, (), "GLOB", "Convert matching files ahead of the rest.")
    s3_input: OptionalText = setting(
        ARRIVAL, None, "s3://BUCKET/PREFIX", "Take each version of each object here, once."
    )
    fetch_from: Hosts = setting(
        ARRIVAL, (), "HOST[:PORT]", "A host that POST /v1/fetch may ask. *.example.com and * work."
    )

    split: Annotated[str | None, AfterValidator(_stripped)] = setting(
        CONVERSION, None, "TEXT", "Cut a PDF or TIFF at each sheet with this barcode, as PATCHT."
    )
    hard_engine: str = setting(
        CONVERSION, "docling-serve", "NAME", "With --engine hybrid, the engine for hard pages."
    )
    ocr_lang: Words = setting(CONVERSION, (), "LANG", "Languages for OCR, such as en,fr.")
    ocr_engine: Literal["rapidocr", "tesseract"] = setting(
        CONVERSION, "rapidocr", "rapidocr|tesseract", "The OCR of the built-in engine."
    )
    password_file: Path | None = setting(
        CONVERSION, None, "FILE", "Passwords to try on locked PDFs, one a line."
    )
    engine_folder: Folders = setting(
        CONVERSION, (), "DIR", "A folder that docling or a plug-in may use, as for its models."
    )
    workers: RedisUrl | None = setting(
        CONVERSION, None, "", "The Redis through which `pdfmill worker`s get the built-in chunks."
    )
    max_inflight: Positive | None = setting(
        CONVERSION, None, "N", "Chunks at once. Default: 3 for a server, else the usable cores."
    )
    chunk_pages: Count | None = setting(
        CONVERSION, None, "N", "Pages in a chunk; 0 never splits. Default: the engine's choice."
    )
    retries: Count = setting(CONVERSION, 2, "N", "Retries of a chunk before it is halved.")
    allow_partial: bool = setting(
        CONVERSION, False, "", "Publish a document even if some pages fail, and name them."
    )

    formats: Annotated[tuple[Literal["json", "md", "txt", "pdf"], ...], Names] = setting(
        OUTPUT,
        ("json",),
        "json,md,txt,pdf",
        "Files to write beside the JSON. pdf: a scan, searchable.",
    )
    on_collision: Literal["keep", "overwrite"] = setting(
        OUTPUT, "keep", "keep|overwrite", "When a different document already has the name."
    )
    page_markers: bool = setting(OUTPUT, False, "", "Put <!-- page:N --> before each page.")
    join_pages: bool = setting(OUTPUT, True, "", "Join tables and paragraphs across pages.")
    images: bool = setting(OUTPUT, False, "", "Save embedded images as PNG, and link to them.")
    styles: bool = setting(OUTPUT, True, "", "Write bold, italics, code type and links.")
    hidden_text: Literal["drop", "keep"] = setting(
        OUTPUT, "drop", "drop|keep", "Text that a reader cannot see. Dropping it gives a warning."
    )
    search: bool = setting(OUTPUT, False, "", "Keep a full-text index of the passages.")
    s3_output: OptionalText = setting(
        OUTPUT, None, "s3://BUCKET/PREFIX", "Keep a copy of the results and their originals here."
    )

    api_key: SecretStr | None = setting(SERVER, None, "", "The server's API key.")
    headers: Headers | None = setting(
        SERVER, None, "", "Extra request headers, as one `Name: value` a line."
    )
    ca_bundle: Path | None = setting(SERVER, None, "FILE", "Trust these certificates for TLS.")
    docling_option: Options = setting(
        SERVER, {}, "KEY=VALUE", "Pass a conversion option on, such as table_mode=fast."
    )
    rate_limit: Count = setting(SERVER, 900, "N", "Requests a minute; 0 for no limit.")
    queue_timeout: Period = setting(
        SERVER, 3600, "SECS", "Time that a chunk may wait in the server's own queue."
    )
    container: Annotated[tuple[str, ...], Names] = setting(
        SERVER, ("docling_ocr_worker_cpu",), "NAME", "The server's container, to watch its memory."
    )
    describe_pictures: bool = setting(
        SERVER, False, "", "Have a model describe each chart and photograph."
    )
    describe_url: Url | None = setting(
        SERVER,
        None,
        "URL",
        "An OpenAI-compatible endpoint for that, as the server reaches it. "
        "Default: the server's own model.",
    )
    describe_model: str | None = setting(
        SERVER, None, "NAME", "The model to ask for at that endpoint."
    )
    describe_key: SecretStr | None = setting(SERVER, None, "", "That endpoint's key.")

    mem_high: Annotated[float, Field(gt=0, le=1)] = setting(
        LIMITS, 0.85, "SHARE", "Above this share of memory, convert one chunk at a time."
    )
    max_size: ByteSize = setting(LIMITS, "2GiB", "SIZE", "Refuse larger files.")
    max_pages: Positive = setting(LIMITS, 20_000, "N", "Refuse PDFs with more pages.")
    chunk_timeout: Period = setting(
        LIMITS, 600, "SECS", "Time for a chunk; more in proportion for a larger one than usual."
    )
    chunk_memory: ByteSize = setting(LIMITS, "4GiB", "SIZE", "Memory for one child process.")
    max_failures: Positive = setting(LIMITS, 3, "N", "Give a file up after failing this many runs.")
    cache_size: ByteSize = setting(LIMITS, "1GiB", "SIZE", "Converted pages kept for reuse.")
    history: Positive = setting(LIMITS, 100_000, "N", "Finished documents to remember.")
    log_size: ByteSize = setting(LIMITS, "50MiB", "SIZE", "The log, with its rotated files.")
    min_free: ByteSize = setting(
        LIMITS, "1GiB", "SIZE", "Below this much free disk, warn and empty the cache."
    )

    state: Path = setting(SERVICE, ".pdfmill", "DIR", "The queue and cache. Keep it on local disk.")
    log: Path = setting(SERVICE, "logs/extract.log", "FILE", "The log of events.")
    heartbeat: Period = setting(SERVICE, 30, "SECS", "Time between PROGRESS events.")
    on_done: Hook | None = setting(
        SERVICE, None, "COMMAND|URL", "Deliver each DOC_DONE event to a command or webhook."
    )
    on_failed: Hook | None = setting(
        SERVICE, None, "COMMAND|URL", "The same for DOC_FAILED, and for long pauses."
    )
    http_key: SecretStr | None = setting(SERVICE, None, "", "The key that --listen asks for.")

    folders: dict[str, dict[str, Any]] = {}
    """By subfolder, the settings that differ there, with those of the subfolders above it."""
    keys: tuple[Key, ...] = ()

    @property
    def key_folders(self) -> set[str]:
        return {folder for key in self.keys for folder in key.folders if folder}

    def of(self, path: str) -> "Settings":
        """Return the settings of the file at this path under the input folder."""
        folder = deepest(self.folders, path)
        return self.model_copy(update=self.folders[folder]) if folder else self

    def by_folder(self) -> dict[str, "Settings"]:
        """Return these settings under the name "", and then those of each subfolder."""
        return {folder: self.of(f"{folder}/") for folder in ("", *self.folders)}

    @property
    def roots(self) -> dict[str, Path]:
        """The box's folders that are set, by the name of the setting."""
        return {name: folder for name in FOLDERS if (folder := getattr(self, name))}

    @property
    def document_roots(self) -> list[Path]:
        """The folders under which a document's files may lie."""
        return [root for root in (self.input, self.failed, self.completed, self.output) if root]

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of file that are taken. The parts of any batch are PDFs."""
        return ("pdf", *self.accept) if self.split and "pdf" not in self.accept else self.accept

    @property
    def engine_name(self) -> str:
        return self.engine or ("docling-serve" if self.url else "builtin")

    @property
    def engine_for_doubts(self) -> str | None:
        """The hard engine, if one has been set up and is not the engine already."""
        is_set_up = self.url or self.engine == "hybrid" or "hard_engine" in self.model_fields_set
        return self.hard_engine if is_set_up and self.hard_engine != self.engine_name else None

    @property
    def workers_place(self) -> str | None:
        """The workers' Redis, named with no password."""
        url = self.workers and urlsplit(self.workers.get_secret_value())
        return f"Redis at {url.netloc.rpartition('@')[2]}" if url else None

    @property
    def server_url(self) -> str:
        return self.url or DEFAULT_URL


SECRETS = ("api_key", "headers", "http_key", "describe_key", "workers")
"""Never flags, since any user of the machine can read a command line."""
TABLES = ("folders", "keys")
"""Only the config file can hold these."""
FLAGS = tuple(name for name in Settings.model_fields if name not in (*SECRETS, *TABLES))
PER_DOCUMENT = (
    "engine", "hard_engine", "ocr", "ocr_lang", "ocr_engine", "docling_option", "describe_pictures",
    "accept", "priority", "password_file", "chunk_pages", "chunk_timeout", "retries", "max_size",
    "max_pages", "allow_partial", "formats", "page_markers", "join_pages", "images", "styles",
    "hidden_text", "split", "on_done", "on_failed",
)  # fmt: skip
"""The settings that a subfolder may have its own of. The others are about the box."""
RELOADED = (*PER_DOCUMENT, *TABLES, "http_key", "fetch_from", "ignore")
"""The settings that a reload takes up. The others need a restart."""
MAY_HOLD_SECRETS = (*SECRETS, *TABLES, "on_done", "on_failed", "docling_option")


def deepest(folders: Container[str], path: str) -> str:
    """Return the deepest of these folders that `path` lies in, or "" if there is none."""
    while (path := path.rpartition("/")[0]) and path not in folders:
        pass
    return path
