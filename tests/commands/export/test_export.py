import json
import os
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from pdfmill import ConfigError, load
from pdfmill.commands.export.results import Results
from pdfmill.model import Page, Survey
from tests.support.blocks import make_block
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf, page_text

BOX = (72, 90.5, 300, 102)
PAGES = [
    [make_block("paragraph", "Some **bold** words.")],
    [make_block("heading", "Terms", level=1), make_block("paragraph", "They start here.", box=BOX)],
    [],
    [make_block("paragraph", "They end here."), make_block("heading", "Fees", level=1)],
]


@pytest.fixture
def archive(mill):
    mill.engine.on_convert = lambda job, pages: [
        Page(n, tuple(blocks), survey=Survey(inked=bool(blocks)))
        for n, blocks in enumerate(PAGES, 1)
    ]
    mill.drop("sub/a.pdf", make_pdf(4))
    mill.once(ocr="off")
    mill.engine.on_convert = lambda job, pages: None
    return mill


def rows(*flags):
    assert pdfmill("export", "all.jsonl", *flags).returncode == 0
    return [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]


def unzipped():
    with zipfile.ZipFile("all.zip") as bundle:
        assert len(set(bundle.namelist())) == len(bundle.namelist())
        return {name: bundle.read(name).decode() for name in bundle.namelist()}


def rewrite(mill, stem, to=None, **fields):
    (mill.outputs / f"{to or stem}.json").write_text(json.dumps(mill.result(stem) | fields))


def test_every_row_names_its_source_and_its_pages(archive):
    result = archive.result("sub/a")
    assert rows() == [
        {
            "source_file": "sub/a.pdf",
            "completed_file": "sub/a.pdf",
            "sha256": result["sha256"],
            "status": "success",
            "first_page": 1,
            "last_page": 4,
            "heading": None,
            "level": None,
            "text": result["markdown"],
        }
    ]
    assert [(r["first_page"], r["text"]) for r in rows("--by=page", "--format=text")] == [
        (1, "Some bold words."),
        (2, "Terms\n\nThey start here."),
        (3, ""),
        (4, "They end here.\n\nFees"),
    ]
    sections = rows("--by=section")
    places = [(r["heading"], r["first_page"], r["last_page"]) for r in sections]
    assert places == [(None, 1, 1), ("Terms", 2, 4), ("Fees", 4, 4)]
    assert "".join(row["text"] for row in sections) == result["markdown"]


def test_passages_are_rows_with_their_source_and_the_same_as_from_python(archive):
    passages = load(archive.outputs / "sub/a.json").passages(30)
    exported = rows("--by=passage", "--max-chars=30")
    assert [(r["id"], r["text"]) for r in exported] == [(p.id, p.text) for p in passages]
    assert [(r["source_file"], r["headings"], r["first_page"]) for r in exported] == [
        ("sub/a.pdf", [], 1),
        ("sub/a.pdf", ["Terms"], 2),
        ("sub/a.pdf", ["Terms"], 4),
    ]


def test_a_result_of_the_first_release_loads_and_has_passages(archive):
    older = {k: v for k, v in archive.result("sub/a").items() if k not in ("blocks", "attachments")}
    Path("older.json").write_text(json.dumps(older))
    assert [(p.last_page, p.boxes) for p in load("older.json").passages()] == [(4, [])]
    Path("other.json").write_text("[1]")
    for name, message in ("other.json", "not a whole result"), ("absent.json", "No such file"):
        with pytest.raises(ConfigError, match=message):
            load(name)


def test_a_row_stays_on_one_line_for_any_reader(archive):
    rewrite(archive, "sub/a", markdown="a\u2028b\x85c\x0cé")
    assert [row["text"] for row in rows()] == ["a\u2028b\x85c\x0cé"]


def test_parquet_holds_the_same_rows_and_needs_its_extra(archive, monkeypatch):
    import pyarrow.parquet

    for by in ("--by=section", "--by=passage"):
        assert pdfmill("export", "all.parquet", by).returncode == 0
        assert pyarrow.parquet.ParquetFile("all.parquet").read().to_pylist() == rows(by)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert pdfmill("export", "all.parquet").returncode == 3


def test_a_zip_gains_what_is_new_or_changed_and_keeps_what_has_left(archive):
    pdfmill("export", "all.zip")
    before = os.stat("all.zip")
    assert pdfmill("export", "all.zip").stdout == "all.zip: 0 added, 0 replaced, 1 kept.\n"
    assert os.stat("all.zip")[:7] == before[:7]

    archive.drop(os.fsdecode(b"caf\xe9.pdf"), make_pdf())
    archive.once()
    rewrite(archive, "sub/a", markdown="New.")
    assert pdfmill("export", "all.zip").stdout == "all.zip: 1 added, 1 replaced, 0 kept.\n"
    rewrite(archive, "sub/a", to="b")
    (archive.outputs / "sub/a.json").unlink()
    assert pdfmill("export", "all.zip").stdout == "all.zip: 1 added, 0 replaced, 2 kept.\n"
    assert unzipped() == {"caf%5Cxe9.md": page_text(1), "sub/a.md": "New.", "b.md": "New."}
    assert pdfmill("export", "all.zip").stdout == "all.zip: 0 added, 0 replaced, 3 kept.\n"
    pdfmill("export", "all.zip", "--replace-all", "--format=text")
    assert set(unzipped()) == {"caf%5Cxe9.txt", "b.txt"}


def test_a_zip_keeps_a_document_whose_name_has_gone_to_another(mill):
    def scan(text, *flags):
        mill.drop("scan.pdf", make_pdf(1, text))
        mill.once()
        result = mill.result("scan")
        said = pdfmill("export", "all.zip", *flags).stdout
        (mill.outputs / "scan.json").unlink()
        (mill.completed / "scan.pdf").unlink()
        return f"scan.{result['sha256'][:12]}.md", said

    mill.engine.on_convert = lambda job, pages: [
        Page(1, (make_block("paragraph", next(words)),), survey=Survey(inked=True))
    ]
    words = iter(["Monday", "Tuesday", "Wednesday"])
    monday, _ = scan("a")
    _, said = scan("b")
    assert said.splitlines() == [
        f"scan.md is now another document. The earlier one is kept as {monday}.",
        "all.zip: 1 added, 0 replaced, 1 kept.",
    ]
    assert unzipped() == {monday: "Monday", "scan.md": "Tuesday"}
    scan("c", "--on-collision=overwrite")
    assert unzipped() == {monday: "Monday", "scan.md": "Wednesday"}


@pytest.mark.parametrize("name", ["all.zip", "all.jsonl", "all.parquet"])
def test_an_interrupted_export_leaves_the_earlier_file_whole(archive, monkeypatch, name):
    pdfmill("export", f"out/{name}")
    earlier, loaded = Path("out", name).read_bytes(), Results.load
    for stem in ("b", "c"):
        rewrite(archive, "sub/a", to=stem)

    def interrupt(self, path):
        if path.stem == "c":
            raise KeyboardInterrupt
        return loaded(self, path)

    monkeypatch.setattr(Results, "load", interrupt)
    assert pdfmill("export", f"out/{name}").returncode == 130
    assert (os.listdir("out"), Path("out", name).read_bytes()) == ([name], earlier)


@pytest.mark.parametrize("name", ["all.zip", "all.jsonl"])
def test_memory_does_not_grow_with_the_text_of_the_archive(archive, name):
    pdfmill("export", name)
    for number in range(60):
        rewrite(archive, "sub/a", to=str(number), markdown="x" * 300_000)
    tracemalloc.start()
    try:
        assert pdfmill("export", name).returncode == 0
        # Half of the text. Python's own tables may grow by several MB at any time.
        assert tracemalloc.get_traced_memory()[1] < 9_000_000
    finally:
        tracemalloc.stop()


def test_a_damaged_result_is_named_and_a_strangers_json_is_passed_over(archive):
    (archive.outputs / "damaged.json").write_text('{"sha256": ')
    (archive.outputs / "other.json").write_text("[1]")
    done = pdfmill("export", "all.zip")
    assert (done.returncode, list(unzipped())) == (1, ["sub/a.md"])
    assert done.stderr.startswith("Left out outputs/damaged.json: it is damaged")
    assert "other" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["all.xlsx"], "Give a .zip, .jsonl, .parquet or .csv file"),
        (["all.zip", "--by=page"], "use .jsonl or .parquet"),
        (["all.jsonl", "--max-chars=500"], "Add --by passage"),
        (["all.zip", "--output=nowhere"], "no output folder nowhere"),
        (["all.zip"], "--replace-all"),
    ],
)
def test_wrong_usage_is_refused_and_overwrites_nothing(mill, arguments, message):
    mill.outputs.mkdir()
    Path(arguments[0]).write_text("mine")
    done = pdfmill("export", *arguments)
    assert (done.returncode, Path(arguments[0]).read_text()) == (2, "mine")
    assert message in done.stderr
