"""pdfmill from Python: converting a file, and reading a result back."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pdfmill.converter.output.result import Result
from pdfmill.errors import ConfigError, DocumentError
from pdfmill.model import shown
from pdfmill.system.names import with_kinds_of


def convert(path: str | os.PathLike[str], **settings: Any) -> Result:
    """Convert one file, of any kind that pdfmill reads, and leave it where it is.

    The keywords are the settings, as named in `pdfmill.toml`: `engine="hybrid"`, `ocr="off"`…
    No file or variable is read for them. Raises DocumentError if it cannot be converted,
    UnavailableError if its server is away, and ConfigError for a wrong setting or path.
    A batch's own result only lists its parts: `convert_parts` gives their text.
    """
    with _converting(path, settings) as results:
        result = next(results)
    if isinstance(result, DocumentError):
        raise result
    return result


def convert_parts(path: str | os.PathLike[str], **settings: Any) -> list[Result]:
    """As `convert`, but return a result for each document that `split="PATCHT"` cuts from it.

    A file with no separator is one document.
    """
    from pdfmill.commands.convert.conversion import documents_among

    with _converting(path, settings) as results:
        return documents_among(results)


@contextlib.contextmanager
def _converting(
    path: str | os.PathLike[str], settings: dict[str, Any]
) -> Iterator[Iterator[Result | DocumentError]]:
    # Here, so that `import pdfmill` stays quick for the command line and the child processes.
    from pdfmill.commands.convert.conversion import open_conversion
    from pdfmill.commands.convert.selection import Item, require_file
    from pdfmill.settings.load import settings_of

    file = Path(path)
    require_file(file)
    chosen = settings_of(settings)
    chosen = chosen.model_copy(update={"accept": with_kinds_of([file.name], chosen.accept)})
    with (
        open_conversion([Item(file, file.name)], chosen) as conversion,
        contextlib.closing(conversion.results()) as results,
    ):
        yield results


def load(path: str | os.PathLike[str]) -> Result:
    """Read a JSON that pdfmill wrote. Raises ConfigError if the file is no such thing."""
    from pydantic import ValidationError

    from pdfmill.converter.output.result_json import RESULT

    try:
        return RESULT.validate_json(Path(path).read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    except ValidationError as error:
        message = f"{shown(path)} is not a whole result. Give a .json file that pdfmill wrote."
        raise ConfigError(message) from error
