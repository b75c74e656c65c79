"""The reference pages list what the code has, no more and no less."""

import re
from pathlib import Path

import pytest

from pdfmill.errors import FAILURES
from pdfmill.settings.fields import FLAGS
from pdfmill.settings.load import flag_of

ROOT = Path(__file__).parents[1]
SOURCE = "\n".join(path.read_text() for path in (ROOT / "daemon").rglob("*.py"))


def listed(page, pattern):
    return set(re.findall(rf"^\| `({pattern})[` ]", (ROOT / "docs" / page).read_text(), re.M))


def test_every_setting_is_documented():
    flags = {flag_of(name) for name in FLAGS}
    assert listed("configuration.md", r"--[a-z0-9-]+") == flags


def test_every_event_is_documented():
    calls = re.findall(
        r'(?:\blog\.\w+\((?:level, )?|"event": )\s*((?:"[A-Z0-9_]+"[^",\n]*)+)', SOURCE
    )
    assert listed("events.md", r"[A-Z0-9_]+") == set(re.findall(r'"([A-Z0-9_]+)"', " ".join(calls)))


def test_every_failure_code_is_documented():
    assert listed("reliability.md", r"[a-z_]+(?=`)") == set(FAILURES)


@pytest.mark.parametrize(
    "page",
    [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))],
    ids=lambda p: Path(p).name,
)
def test_every_link_leads_somewhere(page):
    page = ROOT / page
    prose = re.sub(r"`[^`\n]*`", "", page.read_text())
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
