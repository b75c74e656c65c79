import os

from pdfmill.system.disk.tree import walk


def test_it_walks_as_the_standard_library_does(tmp_path):
    for folder in ("a/b/c", "a/d", "e"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "file").touch()
    (tmp_path / "e/link").symlink_to(tmp_path / "a")
    assert list(walk(tmp_path)) == list(os.walk(tmp_path))
