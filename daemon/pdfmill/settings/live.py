"""The settings that a running daemon goes by."""

from dataclasses import dataclass

from pdfmill.settings.fields import Settings


@dataclass
class LiveSettings:
    """`now` is replaced and never changed, so any thread may read it."""

    now: Settings

    def of(self, path: str) -> Settings:
        return self.now.of(path)
