import pytest

from pdfmill.system.names import matches


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("urgent/**", "urgent/a.pdf", True),
        ("urgent/**", "Urgent/deep/a.pdf", True),
        ("urgent/**", "not/urgent/a.pdf", False),
        ("urgent/**", "urgently.pdf", False),
        ("urgent/", "x/urgent/a.pdf", True),
        ("*.tmp.pdf", "x/a.tmp.pdf", True),
        ("**/fax-*", "fax-1.pdf", True),
        ("**/fax-*", "a/b/fax-1.pdf", True),
        ("/a.pdf", "x/a.pdf", False),
        ("caf\u00e9*", "cafe\u0301.pdf", True),
    ],
)
def test_patterns_match_as_in_gitignore(pattern, path, expected):
    assert matches(path, [pattern]) is expected
