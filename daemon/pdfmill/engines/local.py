"""The base of every engine that runs on this machine, in child processes."""

import contextlib
import os
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PosixPath
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar, Self
from urllib.parse import urlsplit

from pdfmill.converter.markdown_pages import parsed_page
from pdfmill.engines.protocol import Job, Request, fingerprint
from pdfmill.errors import MissingExtraError
from pdfmill.model import EngineInfo, Page
from pdfmill.system.children.sandbox import Sandbox
from pdfmill.system.cores import usable_cores

if TYPE_CHECKING:  # Children import this too, and have no use for pydantic.
    from pdfmill.settings import Settings

_MODEL_FOLDERS = ("HF_HOME", "HF_HUB_CACHE", "TORCH_HOME")
"""Variables that move models out of the user's cache folder."""


class LocalEngine:
    """Subclasses name a function from `Request` to pages. Only children ever import it."""

    name: str
    reader: ClassVar[str]
    """That function, as `module:function`."""
    packages: ClassVar[tuple[str, ...]] = ()
    """The distributions whose versions shape the output, the main one first."""
    runs_models: ClassVar[bool] = True
    """Whether the reader gets the folders of models, a temporary folder and the GPUs."""
    needs_network = True

    remote = False
    can_ocr = False
    reads_formulas = False
    chunk_pages = 10

    def __init__(self, settings: "Settings") -> None:
        # Only here, since each child imports this module and would start an eighth later.
        from importlib import metadata

        from pdfmill.system.children.pool import ChildPool

        self.settings = settings
        self.slots = settings.max_inflight or usable_cores()
        try:
            self._versions = [metadata.version(package) for package in self.packages]
        except metadata.PackageNotFoundError:
            raise MissingExtraError(f"The engine {self.name}", self.name) from None
        # Numerical libraries start a thread for each core, which the other children need.
        threads = str(max(1, usable_cores() // self.slots))
        variables = {"OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": threads}
        self._children = ChildPool(settings.chunk_memory, self._sandbox(), variables)

    def model_folders(self) -> Sequence[Path]:
        """Folders of its own that the reader must read, besides the installed packages."""
        return ()

    def options(self) -> Mapping[str, Any]:
        """Settings of its own that shape the output. The reader finds them in the request."""
        return {}

    def identify(self) -> EngineInfo:
        version = self._versions[0] if self._versions else ""
        return EngineInfo(self.name, version, fingerprint(self._versions, self.options()))

    def convert(self, job: Job) -> Sequence[Page]:
        request = replace(job.request, options=self.options())
        return self._children.call(
            f"{__name__}:read_pages",
            *(self.reader, request),
            returns=list[Page],
            timeout=job.timeout,
            cancel=job.cancel,
            reads=request.path.parent,
        )

    def convert_bytes(self, job: Job, pdf: bytes) -> Sequence[Page]:
        """Read this PDF in place of the request's. It touches no disk, so no crash can leave it."""
        request = replace(job.request, options=self.options())
        with open(os.memfd_create("chunk"), "w+b") as file:
            file.write(pdf)
            file.flush()
            return self._children.call(
                f"{__name__}:read_open_file",
                *(self.reader, request, file),
                returns=list[Page],
                timeout=job.timeout,
                cancel=job.cancel,
            )

    def close(self) -> None:
        self._children.close()

    def _sandbox(self) -> Sandbox:
        return Sandbox(
            reads=tuple(self.model_folders()),
            owns=(*_caches(), *self.settings.engine_folder) if self.runs_models else (),
            modules=(self.reader.partition(":")[0],),
            runs_models=self.runs_models,
            network=self.needs_network,
            closed_ports=_trusting_ports(self.settings) if self.needs_network else (),
        )


def _caches() -> list[Path]:
    """Where libraries download models. A child can be given only a folder that exists."""
    named = (os.getenv("XDG_CACHE_HOME") or "~/.cache", *map(os.getenv, _MODEL_FOLDERS))
    folders = [Path(os.path.expanduser(name)) for name in named if name]
    for folder in folders:
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folders


def _trusting_ports(settings: "Settings") -> tuple[int, ...]:
    """Those of servers that would take a child for the daemon: our own, Redis and Docker."""
    ports = [int(settings.listen.rpartition(":")[2])] if settings.listen else []
    if settings.workers:
        ports.append(urlsplit(settings.workers.get_secret_value()).port or 6379)
    with contextlib.suppress(ValueError):
        if (docker := urlsplit(os.getenv("DOCKER_HOST", ""))).scheme in ("tcp", "http", "https"):
            ports.append(docker.port or 2375)
    return tuple(ports)


def read_pages(reader: str, request: Request) -> list[Page]:
    """Run a reader, in a child process, and parse the Markdown that a plug-in's reader gives."""
    try:
        read = pkgutil.resolve_name(reader)
    except (AttributeError, ValueError) as error:
        raise ImportError(str(error)) from None
    return [parsed_page(page) for page in read(request)]


def read_open_file(reader: str, request: Request, file: BinaryIO) -> list[Page]:
    return read_pages(reader, replace(request, path=_Descriptor(f"/proc/self/fd/{file.fileno()}")))


class _Descriptor(PosixPath):
    """The path of an open file that has no name. pypdfium2 would resolve it to one that is gone."""

    def resolve(self, strict: bool = False) -> Self:
        return self
