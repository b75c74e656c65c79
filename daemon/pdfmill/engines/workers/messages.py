"""What the daemon and its workers tell each other. Each is read only as the type that is due."""

from dataclasses import dataclass
from importlib import metadata
from typing import Literal

from pdfmill.engines.builtin import Builtin
from pdfmill.engines.protocol import fingerprint
from pdfmill.model import Ocr, Page
from pdfmill.settings import Settings
from pdfmill.system.children.messages import Raised
from pdfmill.version import __version__


@dataclass(frozen=True, slots=True)
class Setup:
    """An engine as the daemon has opened it. Only a worker that can open the same may serve it.

    Every release must be able to read this and `Presence`, to say that it is of another version.
    """

    installed: dict[str, str]
    """Everything on a machine that shapes a result, by name."""
    ocr: Ocr
    ocr_engine: Literal["rapidocr", "tesseract"]
    ocr_lang: tuple[str, ...]
    chunk_memory: int

    @classmethod
    def of(cls, engine: Builtin) -> "Setup":
        versions = {package: metadata.version(package) for package in engine.packages}
        options = {name: str(value) for name, value in engine.options().items()}
        settings = engine.settings
        return cls(
            {"pdfmill": __version__, **versions, **options},
            "off" if settings.ocr == "off" else "auto",
            settings.ocr_engine,
            settings.ocr_lang,
            int(settings.chunk_memory),
        )

    @property
    def queue(self) -> str:
        return f"pdfmill-{fingerprint(self)}"

    def applied_to(self, settings: Settings) -> Settings:
        names = ("ocr", "ocr_engine", "ocr_lang", "chunk_memory")
        return settings.model_copy(update={name: getattr(self, name) for name in names})

    def difference_from(self, daemons: "Setup") -> str:
        """Return the first thing in which this machine differs from the daemon's, or ""."""
        for name in self.installed | daemons.installed:
            own, wanted = (each.installed.get(name, "none") for each in (self, daemons))
            if own != wanted:
                return f"It has {name} {own}, and the daemon has {wanted}."
        return ""


@dataclass(frozen=True, slots=True)
class Presence:
    """What a worker says of itself, every second."""

    name: str
    version: str
    slots: int
    jobs: tuple[str, ...]
    """The ids of those that it has in hand."""
    refusals: dict[str, str]
    """For each queue that it knows of, why it cannot serve it, or "" if it does."""


@dataclass(frozen=True, slots=True)
class Order:
    """A chunk's options. Its pages travel beside it, as a PDF."""

    pages: tuple[int, ...]
    ocr: Ocr
    images: bool
    keep_hidden: bool
    timeout: float


@dataclass(frozen=True, slots=True)
class Reply:
    worker: str
    pages: tuple[Page, ...] = ()
    error: Raised | None = None
