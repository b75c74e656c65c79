import fcntl
import os

from hypothesis import given
from hypothesis import strategies as st

from pdfmill.system.disk import files
from pdfmill.system.disk.files import Draft, numbers_to_try, sweep, write_file


def test_a_file_is_no_longer_locked_when_it_gets_its_name(tmp_path, monkeypatch):
    def rename(source, target):
        with source.open("rb") as reader:
            fcntl.flock(reader, fcntl.LOCK_SH | fcntl.LOCK_NB)
        os.rename(source, target)

    monkeypatch.setattr(files, "rename_new", rename)
    write_file(tmp_path / "a.json", b"whole", replace=False)
    assert (tmp_path / "a.json").read_bytes() == b"whole"


def test_a_sweep_spares_a_draft_that_is_being_written(tmp_path):
    (tmp_path / ".pdfmill-0.tmp").touch()
    with Draft(tmp_path) as draft:
        sweep(tmp_path)
        assert list(tmp_path.iterdir()) == [draft.path]


@given(st.integers(0, 3000), st.sets(st.integers(1, 3000)))
def test_the_number_found_is_free_and_follows_one_that_is_taken(run, exceptions):
    taken = set(range(1, run + 1)) ^ exceptions
    found = next(n for n in numbers_to_try(taken.__contains__) if n not in taken)
    assert found == 1 or found - 1 in taken
