"""Refusing a layout of folders in which the daemon would read what it wrote."""

import os
from itertools import permutations
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.settings.fields import Settings


def check_layout(settings: Settings) -> None:
    folders = {name: Path(os.path.realpath(path)) for name, path in settings.roots.items()}
    for (inner, inside), (outer, around) in permutations(folders.items(), 2):
        if "input" in (inner, outer) and inside.is_relative_to(around):
            # Nothing is mirrored into the state folder, so that one may hold the input.
            if inner == "input" and outer == "state" and inside != around:
                continue
            raise ConfigError(
                f"--{inner} ({shown(inside)}) is inside --{outer} ({shown(around)}), so pdfmill "
                "would read its own output. Give them separate folders."
            )
    for name, folder in folders.items():
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise ConfigError(f"--{name} ({shown(folder)}) is a file. Give a folder.")
