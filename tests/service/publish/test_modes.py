"""A result is never open to more people than its original was."""

import os
import struct

import pytest

from pdfmill.model import Block, Page, Survey
from pdfmill.system.disk import files
from pdfmill.system.disk.permissions import READ, Permissions, User
from tests.support.batches import SEPARATOR, make_batch
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf

PDF, NO_PDF = make_pdf(), b"This is no PDF.\n%%EOF\n"
NAMED_USER, GROUP_MEMBER = User(4242, frozenset()), User(4243, frozenset([os.getegid()]))


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def run(mill):
    def with_a_picture(job, pages):
        blocks = (Block("paragraph", "Salary"), Block("image", png=b"png"))
        return [Page(1, blocks, survey=Survey(inked=True))]

    mill.engine.on_convert = with_a_picture
    return lambda: mill.once(failed=mill.root / "failed", formats=["json", "md"], images=True)


@pytest.fixture
def other_group():
    groups = [4242] if os.geteuid() == 0 else set(os.getgroups()) - {os.getegid()}
    return next(iter(groups), None) or pytest.skip("This user is in only one group.")


def open_to(mill, bits):
    """The files and subfolders that the group (0o050) or others (0o005) can reach and read."""

    def under(folder):
        for path in folder.iterdir():
            if path.stat().st_mode & bits & 0o044:
                yield str(path.relative_to(mill.root))
                yield from under(path) if path.is_dir() else ()

    tops = (mill.root / name for name in ("outputs", "completed", "failed"))
    return sorted(path for top in tops for path in under(top))


def everything(stem, *folders):
    made = ("outputs/{}.json", "outputs/{}.md", "outputs/{}.images", "completed/{}.pdf")
    made += ("outputs/{}.images/page-1-1.png", "failed/{}-bad.pdf", "failed/{}-bad.pdf.txt")
    subfolders = (f"{top}/{f}" for top in ("outputs", "completed", "failed") for f in folders)
    return sorted([*(name.format(stem) for name in made), *subfolders])


def drop(mill, stem, mode=0o644):
    mill.drop(f"{stem}.pdf", PDF).chmod(mode)
    mill.drop(f"{stem}-bad.pdf", NO_PDF).chmod(mode)


@pytest.mark.parametrize("across_filesystems", [False, True])
def test_only_what_everyone_could_read_gives_files_that_everyone_can(
    mill, run, monkeypatch, across_filesystems
):
    if across_filesystems:
        from tests.support.crashes import _rename_within_a_folder

        monkeypatch.setattr(files, "rename_new", _rename_within_a_folder)
    drop(mill, "open/public")
    drop(mill, "private", 0o600)
    drop(mill, "open/hr/deeper/a")
    (mill.input / "open/hr").chmod(0o700)
    run()
    assert open_to(mill, 0o055) == everything("open/public", "open")
    assert mill.result("private")["markdown"].startswith("Salary")
    assert len(mill.files("completed")) == 3


def test_a_private_input_folder_gives_private_files_and_a_redo_keeps_them_so(mill, run):
    drop(mill, "a")
    mill.input.chmod(0o700)
    run()
    assert open_to(mill, 0o055) == []
    assert pdfmill("redo", "a.pdf", "--engine=stub").returncode == 0
    assert open_to(mill, 0o055) == []


def test_a_subfolder_is_closed_once_its_match_in_the_input_folder_is(mill, run):
    drop(mill, "hr/a")
    run()
    drop(mill, "hr/b")
    (mill.input / "hr").chmod(0o700)
    run()
    assert open_to(mill, 0o055) == []


def test_a_file_for_one_group_gives_files_for_that_group(mill, run, other_group):
    drop(mill, "hr/a")
    os.chown(mill.input / "hr", -1, other_group)
    (mill.input / "hr").chmod(0o750)
    run()
    assert (open_to(mill, 0o005), open_to(mill, 0o050)) == ([], everything("hr/a", "hr"))
    assert (mill.outputs / "hr/a.json").stat().st_gid == other_group


def test_an_output_folder_that_names_its_readers_takes_the_place_of_the_droppers(
    mill, run, other_group
):
    mill.input.chmod(0o2770)
    mill.outputs.mkdir()
    os.chown(mill.outputs, -1, other_group)
    mill.outputs.chmod(0o2775)
    drop(mill, "shared", 0o660)
    drop(mill, "private", 0o600)
    run()
    shared, private = ((mill.outputs / f"{stem}.json").stat() for stem in ("shared", "private"))
    assert (shared.st_gid, shared.st_mode & 0o777) == (other_group, 0o640)
    assert private.st_mode & 0o777 == 0o600


def test_an_acl_that_names_one_reader_does_not_pass_for_the_whole_group(mill, run):
    entries = [(0x01, 6, 0), (0x02, 4, 4242), (0x04, 0, 0), (0x10, 4, 0), (0x20, 0, 0)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    os.setxattr(mill.drop("a.pdf", PDF), "system.posix_acl_access", acl)
    run()
    assert (mill.outputs / "a.json").stat().st_mode & 0o777 == 0o600


def test_convert_and_export_keep_a_private_file_private(mill, run):
    def mode(name):
        return (mill.root / name).stat().st_mode & 0o777

    drop(mill, "public")
    run()
    assert pdfmill("export", "all.jsonl").returncode == 0
    assert mode("all.jsonl") == 0o644

    drop(mill, "private", 0o600)
    assert pdfmill("convert", "input/private.pdf", "--output=out", "--engine=stub").returncode == 0
    run()
    for name in ("all.jsonl", "all.zip"):
        assert pdfmill("export", name).returncode == 0
    assert mode("out/private.json") == mode("all.jsonl") == mode("all.zip") == 0o600


def test_the_queue_is_private_in_a_state_folder_that_is_not(mill):
    (mill.root / ".pdfmill").mkdir(0o755)
    mill.start()
    assert {file.stat().st_mode & 0o077 for file in mill.root.glob(".pdfmill/queue.db*")} == {0}


def name_a_reader_of_new_files(folder):
    entries = [(0x01, 7, 0), (0x02, 5, 4242), (0x04, 5, 0), (0x10, 7, 0), (0x20, 0, 0)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    folder.chmod(0o2770)
    os.setxattr(folder, "system.posix_acl_default", acl)


def readers(file):
    return [Permissions.of(file).allow(each, READ) for each in (NAMED_USER, GROUP_MEMBER)]


@pytest.mark.parametrize("by_redo", [False, True])
def test_a_part_does_not_take_on_a_default_acl_that_its_batch_lacks(mill, by_redo):
    mill.drop("scan.pdf", make_batch("a", SEPARATOR)).chmod(0o640)
    name_a_reader_of_new_files(mill.input)
    if by_redo:
        mill.once()
        mill.completed.chmod(0o2750)
        assert pdfmill("redo", "scan.pdf", "--engine=stub", "--split=PATCHT").returncode == 0
    else:
        mill.once(split="PATCHT")
    assert readers(mill.completed / "scan-part1.pdf") == [False, True]


def test_a_part_in_another_groups_folder_keeps_its_batchs_group(mill, other_group):
    mill.drop("hr/scan.pdf", make_batch("a", SEPARATOR)).chmod(0o640)
    mill.input.chmod(0o2775)
    os.chown(mill.input / "hr", -1, other_group)
    (mill.input / "hr").chmod(0o2770)
    mill.outputs.mkdir()
    mill.outputs.chmod(0o2775)
    mill.once(split="PATCHT")
    part = (mill.outputs / "hr/scan-part1.json").stat()
    assert (part.st_gid, part.st_mode & 0o777) == (other_group, 0o640)


def test_what_convert_writes_beside_an_original_gains_no_reader(mill):
    """The searchable copy is written for the same readers as the JSON."""
    mill.drop("a.pdf", PDF).chmod(0o640)
    name_a_reader_of_new_files(mill.input)
    assert pdfmill("convert", "input/a.pdf", "--output=input", "--engine=stub").returncode == 0
    assert readers(mill.input / "a.json") == [False, True]
