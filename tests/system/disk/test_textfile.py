from pathlib import Path

import pytest

from pdfmill.errors import ConfigError
from pdfmill.system.disk.textfile import read_text

TEXT = "café – 5 €\nsecond\n"


def read(data):
    Path("file").write_bytes(data)
    return read_text(Path("file"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert read(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_files_that_were_joined_leave_no_marks():
    assert read(TEXT.encode("utf-8-sig") * 2 + b"\x1a") == TEXT * 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"first\nse\0ond\n", "not a text file"),
        (b"first\n" + "appended by PowerShell\n".encode("utf-16-le"), "not a text file"),
        (b"\x81\x8d", "not a text file"),
    ],
)
def test_what_is_not_text_is_refused_and_not_guessed_at(data, message):
    with pytest.raises(ConfigError, match=message):
        read(data)


def test_a_missing_file_is_named():
    with pytest.raises(ConfigError, match="Cannot read gone: No such file"):
        read_text(Path("gone"))
