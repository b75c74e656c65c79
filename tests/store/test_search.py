import contextlib
import json
import shutil
from unittest import mock

import pytest

from pdfmill.errors import StorageError
from pdfmill.model import Passage
from pdfmill.store import Queue
from pdfmill.store import search as index
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf

TEXTS = {
    "invoice": "Invoice INV-2026/0041 comes to 1,240.50 euros.",
    "other": "Invoice INV-2026/0042 has 50 items, 240 boxes and 1 crate, as had 0041.",
    "lease": "The tenant pays the rent monthly.",
    "french": "Le CAFÉ de la Straße à Łódź",
    "chinese": "本公司的年度报告已经发布",
    "japanese": "請求書をお送りします",
    "thai": "ใบแจ้งหนี้ประจำเดือนมกราคม",
    "hindi": "वार्षिक किराया",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    state = tmp_path_factory.mktemp("state")
    with contextlib.closing(Queue(state, owner=True)) as queue:
        results = {}
        for name, text in TEXTS.items():
            queue.feed.put("0" * 64, name, name, name)
            results[queue.feed.at(name)[0].key] = "0" * 64, [Passage(name, text, [], 1, 1, [])]
        with index.open_index(state, create=True) as opened:
            opened.apply(results, "", queue.feed)
        yield lambda question: [hit.id for hit in index.search(queue, question, 10)]


@pytest.mark.parametrize(
    ("question", "names"),
    {
        "How much rent do the tenants pay?": ["lease"],
        "inv-2026/0041": ["invoice"],
        "1,240.50": ["invoice"],
        "cafe": ["french"],
        "STRASSE": ["french"],
        "lodz": ["french"],
        "年度报告在哪里": ["chinese"],
        "布": ["chinese"],
        "請求書": ["japanese"],
        "ประจำเดือน": ["thai"],
        "किराया": ["hindi"],
        '"rent OR -x* NEAR( text:\0\udcff': ["lease"],
        '" * -': [],
    }.items(),
    ids=ascii,
)
def test_a_question_finds_its_passage(ask, question, names):
    assert ask(question) == names


def test_a_large_index_ranks_by_rare_words_first_and_misses_nothing(ask, monkeypatch):
    monkeypatch.setattr(index, "_MOST_RANKED", 1)
    assert ask("invoice crate") == ["other", "invoice"]


def found(*words):
    lines = pdfmill("search", *words, "--json").stdout.splitlines()
    return [json.loads(line)["source_file"] for line in lines]


def convert(mill, name, label, **settings):
    mill.drop(name, make_pdf(label=label))
    mill.once(**{"search": True} | settings)


def test_it_catches_up_and_follows_an_overwrite_a_restore_and_damage(mill):
    state = mill.root / ".pdfmill"
    convert(mill, "a.pdf", "walrus", search=False)
    assert "--search" in pdfmill("search", "walrus").stderr
    backup = shutil.copy(state / "queue.db", mill.root)
    mill.once(search=True)
    assert pdfmill("search", "-walrus").stdout.startswith("== a.pdf, page 1\n")
    convert(mill, "a.pdf", "heron", on_collision="overwrite")
    assert (found("walrus"), found("heron")) == ([], ["a.pdf"])
    shutil.copy(backup, state)
    convert(mill, "b.pdf", "otter")
    assert (found("walrus"), found("otter")) == ([], ["b.pdf"])
    (state / index.FILE_NAME).write_bytes(b"damaged" * 1000)
    mill.once(search=True)
    assert found("otter") == ["b.pdf"]
    assert (state / index.FILE_NAME).stat().st_mode & 0o077 == 0


def test_forget_that_is_run_again_after_a_fault_clears_the_index_too(mill):
    convert(mill, "a.pdf", "xqzkvw")
    with mock.patch("pdfmill.commands.forget.scrub_index", side_effect=StorageError("It is full.")):
        assert pdfmill("forget", "a.pdf", "--yes").returncode == 1
    assert pdfmill("forget", mill.events.named("DOC_DONE")[0]["id"]).returncode == 0
    assert not any(b"qzkvw" in file.read_bytes() for file in mill.root.glob(".pdfmill/search.db*"))


def test_forget_leaves_no_byte_in_the_index(mill):
    def held():
        return b"".join(file.read_bytes() for file in mill.root.glob(".pdfmill/search.db*"))

    mill.drop("b.pdf", make_pdf(label="otter"))
    convert(mill, "a.pdf", "xqzkvw")
    assert held().count(b"qzkvw") >= 2  # As text, and as a term.
    assert pdfmill("forget", "a.pdf", "--yes").returncode == 0
    assert b"qzkvw" not in held()
    assert found("otter") == ["b.pdf"]
