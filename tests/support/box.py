"""The real command, run in a folder of its own. The `box` fixture gives one."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.waiting import wait_for

PLUGINS = Path(__file__).with_name("plugins")


class Events(list):
    """Events as dictionaries, in order."""

    def named(self, name):
        return [event for event in self if event["event"] == name]


class Folders:
    def __init__(self, root):
        self.root = root
        self.input, self.outputs, self.completed = (
            root / name for name in ("input", "outputs", "completed")
        )
        self.input.mkdir(parents=True, exist_ok=True)

    def drop(self, name, content):
        """Put a whole file into the input folder in one move."""
        target = self.input / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.with_name(".arriving").write_bytes(content)
        target.with_name(".arriving").replace(target)
        return target

    def files(self, folder):
        """All files under `input`, `outputs`…, hidden ones too, by relative path."""
        top = self.root / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir())

    def result(self, stem):
        return json.loads((self.outputs / f"{stem}.json").read_bytes())


class Box(Folders):
    def __init__(self, root):
        super().__init__(root)
        self.environment = {"PYTHONPATH": str(PLUGINS), "PDFMILL_SETTLE": "0"}
        self.python = sys.executable
        self._started = []

    def run(self, *arguments, timeout=100, **options):
        """Run `pdfmill ARGUMENTS` to its end."""
        options = {"capture_output": True, "text": True, **options}
        return subprocess.run(**self._command(arguments), timeout=timeout, check=False, **options)

    def spawn(self, *flags, command="run", **options):
        self._started.append(subprocess.Popen(**self._command((command, *flags)), **options))
        return self._started[-1]

    def start(self, *flags):
        """Start the daemon, and return its process once it has logged RUN_START."""
        runs = len(self.events().named("RUN_START"))
        with (self.root / "stderr.log").open("a") as stderr:
            process = self.spawn(*flags, stderr=stderr)

        def started():
            ended = process.poll() is not None
            found = len(self.events().named("RUN_START")) > runs
            assert found or not ended, (self.root / "stderr.log").read_text()
            return found

        wait_for(started, "the daemon to start")
        return process

    def events(self):
        log = self.root / "logs/extract.log"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return Events(map(json.loads, lines))

    def wait_for(self, name, count=1, timeout=60):
        """The events of that name, once there are so many."""
        wait_for(lambda: len(self.events().named(name)) >= count, f"{count} × {name}", timeout)
        return self.events().named(name)

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()

    def _command(self, arguments):
        return {
            "args": [self.python, "-m", "pdfmill", *map(str, arguments)],
            "cwd": self.root,
            "env": os.environ | self.environment,
        }
