"""Names: nothing is overwritten, nothing is doubled, and any name that Linux allows will do."""

import hashlib
import json
import os
import shutil

import pytest

from tests.support.pdfs import make_pdf

A, B, C = (make_pdf(1, label) for label in "abc")


def convert(mill, name, content, **settings):
    mill.drop(name, content)
    assert mill.once(**settings).ok == 1


def test_a_reused_name_gets_the_same_suffix_on_both_files(mill):
    for content in (A, B, C):
        convert(mill, "scan.pdf", content)
    for stem, content in {"scan": A, "scan-2": B, "scan-3": C}.items():
        result = mill.result(stem)
        assert (result["source_file"], result["completed_file"]) == ("scan.pdf", f"{stem}.pdf")
        assert result["sha256"] == hashlib.sha256(content).hexdigest()
        assert (mill.completed / f"{stem}.pdf").read_bytes() == content


@pytest.mark.parametrize("taken", ["outputs/scan.json", "completed/scan.pdf", "outputs/scan.md"])
def test_a_file_of_the_users_own_is_never_overwritten(mill, taken):
    (mill.root / taken).parent.mkdir()
    (mill.root / taken).write_text("mine")
    convert(mill, "scan.pdf", A, formats="md")
    assert (mill.root / taken).read_text() == "mine"
    assert mill.result("scan-2")["completed_file"] == "scan-2.pdf"


def test_overwrite_replaces_both_files(mill):
    for content in (A, B):
        convert(mill, "scan.pdf", content, on_collision="overwrite")
    assert (mill.files("outputs"), mill.files("completed")) == (["scan.json"], ["scan.pdf"])
    assert (mill.completed / "scan.pdf").read_bytes() == B
    assert mill.result("scan")["sha256"] == hashlib.sha256(B).hexdigest()


@pytest.mark.parametrize("on_collision", ["keep", "overwrite"])
@pytest.mark.parametrize("second", [A, B])
def test_names_that_differ_only_in_the_suffixs_case_give_two_outputs(mill, second, on_collision):
    mill.drop("a.pdf", A)
    mill.drop("a.PDF", second)
    mill.once(on_collision=on_collision)
    assert {mill.result(stem)["source_file"] for stem in ("a", "a-2")} == {"a.pdf", "a.PDF"}
    assert len(mill.files("completed")) == 2


@pytest.mark.parametrize("deleted", [None, "outputs", "completed", ".pdfmill"])
def test_the_same_bytes_again_make_no_second_copy_and_restore_what_is_missing(mill, deleted):
    convert(mill, "scan.pdf", B)
    convert(mill, "scan.pdf", A)
    if deleted:
        shutil.rmtree(mill.root / deleted)
    convert(mill, "scan.pdf", A)
    assert set(mill.files("outputs")) - {"scan.json"} == {"scan-2.json"}
    assert set(mill.files("completed")) - {"scan.pdf"} == {"scan-2.pdf"}
    assert mill.files("input") == []


def test_a_duplicate_is_kept_if_its_completed_copy_has_been_altered(mill):
    convert(mill, "a.pdf", A)
    (mill.completed / "a.pdf").write_bytes(A[:-1] + b" ")
    convert(mill, "a.pdf", A)
    assert (mill.completed / "a-2.pdf").read_bytes() == A


def test_what_a_consumer_removed_does_not_come_back_unasked(mill):
    convert(mill, "a.pdf", A)
    (mill.outputs / "a.json").unlink()
    convert(mill, "b.pdf", B)
    assert mill.files("outputs") == ["b.json"]


@pytest.mark.parametrize(
    "name", ["with space", "line\nbreak", "caf\u00e9", "cafe\u0301", "v1.2", "[red]$(x)*", "-"]
)
def test_any_name_is_kept_exactly(mill, name):
    convert(mill, f"{name}/{name}.pdf", A, formats="md,txt")
    assert mill.files("outputs") == [f"{name}/{name}.{kind}" for kind in ("json", "md", "txt")]
    assert mill.result(f"{name}/{name}")["source_file"] == f"{name}/{name}.pdf"
    assert mill.files("completed") == [f"{name}/{name}.pdf"]


def test_a_name_that_is_not_utf8_keeps_its_bytes_and_is_spelled_out_in_the_json(mill):
    stem = os.fsdecode(b"caf\xe9")
    convert(mill, f"{stem}.pdf", A)
    assert mill.files("completed") == [f"{stem}.pdf"]
    assert json.loads((mill.outputs / f"{stem}.json").read_text())["source_file"] == r"caf\xe9.pdf"


def test_the_longest_names_are_shortened_by_whole_characters_and_stay_apart(mill):
    names = [f"{'א' * 125}{last}.pdf" for last in "12"]
    assert len(names[0].encode()) == 255
    for name, content in ((names[0], A), (names[1], B), (names[1], C)):
        convert(mill, name, content)
    results = [mill.result(name.removesuffix(".json")) for name in mill.files("outputs")]
    assert sorted(result["source_file"] for result in results) == [*names, names[1]]
    assert sorted(result["completed_file"] for result in results) == mill.files("completed")


def test_replacing_a_result_renews_its_own_sidecars_and_no_file_of_the_users(mill):
    convert(mill, "scan.pdf", A, formats="md")
    (mill.outputs / "scan.txt").write_text("my notes")
    convert(mill, "scan.pdf", B, on_collision="overwrite")
    assert (mill.outputs / "scan.md").read_text() == mill.result("scan")["markdown"]
    assert (mill.outputs / "scan.txt").read_text() == "my notes"


def test_a_folder_whose_name_a_file_has_is_numbered_too(mill):
    convert(mill, "report.pdf", A)
    convert(mill, "report.pdf/p1.pdf", B)
    assert mill.result("report.pdf-2/p1")["completed_file"] == "report.pdf-2/p1.pdf"


def test_the_5001st_of_a_name_takes_only_a_few_looks(mill, monkeypatch):
    convert(mill, "scan.pdf", A)
    for number in range(2, 5001):
        os.link(mill.completed / "scan.pdf", f"completed/scan-{number}.pdf")
    looks, lstat = [], os.lstat
    monkeypatch.setattr(os, "lstat", lambda path, **k: looks.append(path) or lstat(path, **k))
    convert(mill, "scan.pdf", B)
    assert mill.result("scan-5001")["sha256"] == hashlib.sha256(B).hexdigest()
    assert sum("scan-" in str(path) for path in looks) < 150


def test_a_duplicate_finds_its_own_number_after_the_history_has_let_it_go(mill):
    mill.completed.mkdir()
    for name in ("scan.pdf", *(f"scan-{number}.pdf" for number in range(2, 20))):
        (mill.completed / name).touch()
    for content in (A, B, A):
        convert(mill, "scan.pdf", content, history=1)
    assert mill.files("outputs") == ["scan-20.json", "scan-21.json"]


def test_a_pipe_under_a_sidecars_name_is_never_opened(mill):
    convert(mill, "a.pdf", A)
    os.mkfifo(mill.outputs / "a.md")
    convert(mill, "a.pdf", B, on_collision="overwrite")
    assert mill.result("a")["sha256"] == hashlib.sha256(B).hexdigest()
