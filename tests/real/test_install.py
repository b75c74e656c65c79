"""The package as users get it, on a machine with no compiler: from a wheel, and from a git URL."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.real.fresh import PINS, copy_source
from tests.real.rig import installed


@pytest.fixture
def run(tmp_path):
    """Run a command with nothing on its PATH but git."""
    (tools := tmp_path / "tools").mkdir()
    (tools / "git").symlink_to(installed("git"))
    bare = {name: value for name, value in os.environ.items() if name not in ("CC", "CXX")}

    def run(*command, check=True):
        done = subprocess.run(
            command, env=bare | {"PATH": str(tools)}, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stderr[-4000:]
        return done

    return run


def wheel(run, source):
    run(sys.executable, "-m", "build", "--outdir", "dist", source)
    return next(Path("dist").glob("*.whl"))


def git_url(run, source):
    git = "git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com"
    for command in ("init", "add --all", "commit --message=Everything"):
        run(*git, *command.split())
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_it_installs_with_no_compiler_and_converts_what_is_dropped(tmp_path, run, package):
    source = copy_source(tmp_path / "source")
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", "--constraint", PINS, package(run, source))
    assert list(tmp_path.glob("venv/lib/*/site-packages/pdfmill/py.typed"))

    Path("input").mkdir()
    shutil.copy(source / "examples/sample.pdf", "input")
    run("venv/bin/pdfmill", "run", "--once")
    result = json.loads(Path("outputs/sample.json").read_text())
    assert result["sections"]
    assert "| --- |" in result["markdown"]
    assert Path("completed/sample.pdf").exists()

    extra = run("venv/bin/pdfmill", "run", "--engine=pymupdf4llm", check=False)
    assert (extra.returncode, "pip install" in extra.stderr) == (3, True)
