"""The C library under the address and undefined behaviour sanitizers, on damaged files too."""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfWriter

from tests.real.rig import installed

ROOT = Path(__file__).parents[2]
SAMPLES = sorted((ROOT / "tests/golden").rglob("*.pdf"))
NUMBER = re.compile(rb"(?<= )-?[\d.]+(?= )")
EXTREMES = b"0", b"-1", b"0.00001", b"99999", b"-2147483648", b"9" * 38 + b".0"
OPERATORS = b" q ", b" Q ", b" BT ", b" ET ", b" W n ", b" EMC ", b" /X BMC ", b" () Tj ", b" h f "

READ = """
import sys
from pathlib import Path
from pdfmill.converter.pdf import native
from pdfmill.converter.pdf.characters import without_common
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import views
from pdfmill.errors import AttemptError, DocumentError

assert native.__file__.startswith(sys.argv[1])
for path in sys.argv[2:]:
    try:
        for view in views(Path(path), [1], None):
            reading = Reading(view)
            with reading.only((facts := reading.facts).words[:1]):
                without_common("".join(word.text for word in facts.words), "a\\U0010ffff")
            print(sum(len(facts.cut(word, lambda part: True)) for word in facts.words))
    except (AttemptError, DocumentError):
        print(0)
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Read each first page, letter by letter, with a sanitized copy of the package."""
    copy = tmp_path_factory.mktemp("sanitized")
    shutil.copytree(
        ROOT / "daemon/pdfmill", copy / "pdfmill", ignore=shutil.ignore_patterns("*.so")
    )
    folder, gcc = copy / "pdfmill/converter/pdf", installed("gcc")
    sanitizers = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    flags = "-g", "-O1", "-shared", "-fPIC", *sanitizers
    subprocess.run([gcc, *flags, *folder.glob("c/*.c"), "-o", folder / "libfacts.so"], check=True)
    runtime = subprocess.check_output([gcc, "-print-file-name=libasan.so"], text=True).strip()
    settings = {
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",  # Python's own pools would hide an overrun of a small array.
        "PYTHONPATH": str(copy),
    }

    def read(paths, first=""):
        command = [sys.executable, "-c", first + READ, copy, *paths]
        return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)

    return read


def damaged(path, chance):
    """Give the first page extreme numbers, stray operators and wrong bytes, or cut it short."""
    writer = PdfWriter()
    page = writer.add_page(PdfWriter(path).pages[0])
    contents = page.get_contents()
    data = NUMBER.sub(
        lambda found: chance.choice(EXTREMES) if chance.random() < 0.03 else found[0],
        contents.get_data(),
    )
    for _ in range(20):
        at = chance.randrange(len(data))
        data = data[:at] + chance.choice([*OPERATORS, chance.randbytes(3)]) + data[at + 1 :]
    contents.set_data(data[: chance.choice([None, len(data) // 2])])
    page.replace_contents(contents)
    writer.write(target := Path(f"{path.stem}-{chance.randrange(10**9)}.pdf"))
    return target


def test_sound_and_damaged_pages_are_read_within_bounds(read):
    chance = random.Random(1)
    paths = SAMPLES + [damaged(path, chance) for path in SAMPLES for _ in range(5)]
    done = read(paths)
    assert done.returncode == 0, done.stderr[-4000:]
    letters = list(map(int, done.stdout.split()))
    assert len(letters) == len(paths)
    assert sum(map(bool, letters)) > len(paths) / 2


def test_the_sanitizer_catches_an_array_that_is_too_small(read):
    halve = (
        "from pdfmill.converter.pdf import native\n"
        "native.array = lambda kind, count, whole=native.array: whole(kind, count // 2)\n"
    )
    assert "AddressSanitizer: heap-" in read(SAMPLES[:5], halve).stderr
