import contextlib
import os
import pickle
from pathlib import Path

import numpy
import pytest

from pdfmill.converter.members import Member
from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import Notice, PdfInfo
from pdfmill.system.children.messages import Raised
from pdfmill.system.children.plain_data import decode, encode
from pdfmill.system.children.pool import ChildPool

TRAP = """
import os

class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)
"""


def test_a_reply_runs_no_code_in_the_daemon(tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text(TRAP)
    monkeypatch.syspath_prepend(tmp_path)
    with contextlib.closing(ChildPool(2**30)) as pool, pytest.raises(AttemptError, match="plain"):
        pool.call("trap:Trap", returns=Notice, timeout=60)
    assert not os.path.exists("sprung")


@pytest.mark.parametrize("data", [pickle.dumps(1), encode({"page": "one"}), b"\x91" * 10**5, b""])
def test_what_is_not_of_the_declared_type_is_the_attempts_fault(data):
    with pytest.raises(AttemptError, match="malformed"):
        decode(data, Notice)


@pytest.mark.parametrize(
    "path", ["/state/queue.db", "/state/copies/../queue.db", "/state/copies/.."]
)
def test_a_reply_cannot_name_a_file_outside_the_workspace(path):
    workspace = Path("/state/copies")
    inside = Member(workspace / os.fsdecode(b"\xff.pdf"), PdfInfo(1))
    assert decode(encode(inside), Member, workspace) == inside
    with pytest.raises(AttemptError, match="outside its folder"):
        decode(encode(Member(Path(path), PdfInfo(1))), Member, workspace)


def test_what_parsers_hand_out_for_numbers_and_text_arrives_plain():
    class Text(str):
        pass

    sent = [numpy.float32(1.5), numpy.int64(2), numpy.bool_(True), Text("a"), "half \ud800"]
    assert decode(encode(sent), list) == [1.5, 2, True, "a", "half \ufffd"]


def test_only_our_own_errors_come_back():
    assert Raised.of(DocumentError("corrupt", "why")).error().reason == "The PDF is damaged: why."
    assert type(Raised(["builtins.SystemExit"], []).error()) is AttemptError
