import re
import tomllib
from pathlib import Path

import pdfmill
from tests.support.pdfs import make_pdf, page_text

GUIDE = Path(__file__).parents[2] / "docs" / "plugins.md"


def install_the_example(folder):
    """Lay out what pip would: the modules, and the metadata that holds the entry point."""
    files = dict(re.findall(r"^`(\S+)` .*?^```\w+\n(.*?)^```", GUIDE.read_text(), re.S | re.M))
    project = tomllib.loads(files.pop("pyproject.toml"))["project"]
    [(group, points)] = project["entry-points"].items()
    record = folder / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (record / "entry_points.txt").write_text("\n".join(lines))
    for name, source in files.items():
        (folder / name).write_text(source)


def test_the_engine_in_the_guide_converts_a_pdf(tmp_path, monkeypatch):
    install_the_example(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "a.pdf").write_bytes(make_pdf(2))
    result = pdfmill.convert(tmp_path / "a.pdf", engine="pypdf")
    assert result.markdown == f"{page_text(1)}\n\n{page_text(2)}"
    assert (result.engine.name, result.engine.version) == ("pypdf", "1.0")
    assert [span.engine for span in result.page_map] == ["pypdf", "pypdf"]
