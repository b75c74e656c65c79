"""A fresh Debian, and what it takes to install pdfmill there with no network. Both are cached."""

import hashlib
import shutil
import subprocess
import sys
import tomllib

from tests.real.rig import CACHE, HERE, installed

PROJECT = HERE.parent.parent
RELEASE = "bookworm"
PINS = PROJECT / "requirements-dev.txt"


def debian(packages, downloaded=()):
    """A tar of a minimal system. What is `downloaded` is not installed, but apt has it at hand."""

    def build(target):
        targets = _output("apt-get", "indextargets", "--format", "$(RELEASE) $(REPO_URI)")
        mirror = dict(map(str.split, targets.splitlines()))[RELEASE]
        download = f'chroot "$1" apt-get install -qqd {" ".join(downloaded)}'
        _output(
            *("mmdebstrap", "--variant=apt", "--format=tar", f"--include={','.join(packages)}"),
            *(["--skip=cleanup/apt", f"--customize-hook={download}"] if downloaded else []),
            *(RELEASE, target, mirror),
        )

    return _cached("debian", [RELEASE, packages, downloaded], build)


def wheels():
    """A folder of all that pip needs to build and install pdfmill on that system."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    wanted = project["project"]["dependencies"] + project["build-system"]["requires"]
    wanted += project["project"]["optional-dependencies"]["workers"]
    wanted += ["async-timeout"]  # redis needs it on Debian's Python, and pip goes by our own.

    def build(target):
        _output(
            *(sys.executable, "-m", "pip", "download", "--dest", target, "--constraint", PINS),
            *("--python-version=3.11", "--only-binary=:all:", *wanted),
        )

    return _cached("wheels", [wanted, PINS.read_text()], build)


def copy_source(target):
    """What a clone would hold, with the changes that are not yet committed."""
    listed = _output("git", "-C", PROJECT, "ls-files", "-z", "-co", "--exclude-standard")
    for name in listed.split("\0"):
        if (PROJECT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, target / name)
    return target


def unpack(tar, target):
    target.mkdir()
    _output("tar", "--extract", "--numeric-owner", "--file", tar, "--directory", target)
    return target


def _cached(kind, recipe, build):
    path = CACHE / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        build(draft := path.with_suffix(".draft"))
        draft.rename(path)
    return path


def _output(program, *arguments):
    done = subprocess.run([installed(program), *arguments], capture_output=True, text=True)
    assert not done.returncode, done.stderr[-4000:]
    return done.stdout
