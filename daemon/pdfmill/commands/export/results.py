"""Reading the results in the output folder, while a daemon and its consumers may be changing it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from pdfmill.converter.output.result import Result
from pdfmill.converter.output.result_json import RESULT
from pdfmill.service.publish.outputs import read_summary
from pdfmill.system.disk.audience import EVERYONE, Audience, Crossing
from pdfmill.system.disk.files import open_regular
from pdfmill.system.disk.tree import walk
from pdfmill.system.names import is_clutter


@dataclass
class Results:
    """Iterating gives each result in `folder` that can be read, in the order of their paths."""

    folder: Path
    crossing: Crossing | None = None
    """To the folder of an export. With it, `audience` narrows to fit each result that is loaded."""
    audience: Audience = EVERYONE
    faults: dict[Path, str] = field(default_factory=dict)
    """What had to be left out, and why."""

    def __iter__(self) -> Iterator[Result]:
        return filter(None, map(self.load, self.paths()))

    def paths(self) -> Iterator[Path]:
        for folder, folders, names in walk(self.folder, onerror=self._cannot_read):
            folders[:] = sorted(name for name in folders if not is_clutter(name))
            for name in sorted(names):
                if name.endswith(".json") and not is_clutter(name):
                    yield Path(folder, name)

    def load(self, path: Path) -> Result | None:
        """None also for a file that has just left, and for JSON that is someone else's."""
        try:
            with open_regular(path) as file:
                result = RESULT.validate_json(file.read())
                if self.crossing:
                    self.audience &= self.crossing.audience(str(path.relative_to(self.folder)))
                return result
        except OSError as error:
            self._cannot_read(error, path)
        except ValidationError as error:
            if error.errors()[0]["type"] == "json_invalid" or read_summary(path):
                self.faults[path] = "it is damaged; delete it, and `pdfmill redo` writes it anew"
        return None

    def _cannot_read(self, error: OSError, path: Path | None = None) -> None:
        if not isinstance(error, FileNotFoundError):
            self.faults[path or Path(error.filename)] = f"it cannot be read ({error.strerror})"
