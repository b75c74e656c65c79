"""Compile the page reader's C library whenever pdfmill is built or installed.

The compiler comes from the `ziglang` package, so the machine needs none of its own.
"""

import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIBRARY = "daemon/pdfmill/converter/pdf/libfacts.so"
FLAGS = [
    *("-std=c11", "-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-s", "-fvisibility=hidden"),
    *("-ffreestanding", "-nostdlib", "-fno-stack-protector"),
    "-ffp-contract=off",  # Every processor must round alike, so that a page reads the same on each.
]


class CompileHook(BuildHookInterface):
    def initialize(self, version, build_data):
        compile_library(Path(self.root, LIBRARY))
        build_data["artifacts"].append(LIBRARY)
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{sysconfig.get_platform().replace('-', '_')}"


def compile_library(library: Path) -> None:
    """Replace the file in one step, since a running pdfmill may have the old one mapped."""
    sources = sorted(library.with_name("c").glob("*.c"))
    target = f"{platform.machine()}-linux-gnu"  # Naming it keeps out this processor's extensions.
    with tempfile.TemporaryDirectory(dir=library.parent, prefix=".build-") as folder:
        built = Path(folder, library.name)
        subprocess.run(
            [
                sys.executable,
                "-m",
                "ziglang",
                "cc",
                "-target",
                target,
                *FLAGS,
                *sources,
                "-o",
                built,
            ],
            env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": folder, "ZIG_LOCAL_CACHE_DIR": folder},
            check=True,
        )
        built.replace(library)
