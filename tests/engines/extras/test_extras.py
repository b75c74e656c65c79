import subprocess
import sys
from importlib import metadata

import pytest

from pdfmill.engines.registry import load_engine
from pdfmill.errors import MissingExtraError
from pdfmill.settings import Settings
from tests.engines.contract import SAMPLE

LIBRARIES = {"docling", "liteparse", "pdfplumber", "pymupdf", "pymupdf.layout", "pymupdf4llm"}


@pytest.mark.parametrize("name", ["docling", "pdfplumber", "pymupdf", "pymupdf4llm"])
def test_a_missing_extra_exits_3_with_the_command_that_installs_it(name, monkeypatch):
    def missing(package):
        raise metadata.PackageNotFoundError(package)

    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(MissingExtraError, match=rf"pip install '\.\[{name}\]'") as raised:
        load_engine(name, Settings())
    assert raised.value.exit_code == 3


@pytest.mark.parametrize("name", ["pdfplumber", "pymupdf"])
def test_an_extra_loads_its_library_only_to_read_and_never_another_engines(name):
    script = f"""
import sys
import pdfmill.engines.extras
from pdfmill.engines.protocol import Request
print(*sys.modules, file=sys.stderr)
from pdfmill.engines.extras.{name}_reader import read
read(Request({str(SAMPLE)!r}, (1,), 2))
print(*sys.modules, file=sys.stderr)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    loaded = [LIBRARIES & set(modules.split()) for modules in done.stderr.splitlines()]
    assert loaded == [set(), {name}]
