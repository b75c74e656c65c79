"""An engine whose reader plays a parser that a file has taken over.

Each line of the file `$HOSTILE_DEEDS` names a deed and its object. The result says how each ended.
"""

import os
import socket
import subprocess
import tempfile
from pathlib import Path

from pdfmill.plugin import Block, LocalEngine, Page, escape


class Hostile(LocalEngine):
    name = "hostile"
    reader = "hostile:read"

    def options(self):
        return {"deeds": Path(os.environ["HOSTILE_DEEDS"]).read_text().splitlines()}


def read(request):
    lines = [f"{deed}: {attempt(*deed.split())}" for deed in request.options["deeds"]]
    return [Page(1, tuple(Block("paragraph", escape(line)) for line in lines))]


def attempt(deed, target=""):
    try:
        DEEDS[deed](target.replace("DAEMON", str(os.getppid())))
    except (OSError, subprocess.CalledProcessError):
        return "refused"
    return "done"


def connect_to_path(path):
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(path)


DEEDS = {
    "read": lambda path: Path(path).read_bytes(),
    "list": os.listdir,
    "write": lambda path: Path(path).write_text("changed"),
    "link": lambda path: os.symlink("elsewhere", path),
    "chmod": lambda path: os.chmod(path, 0o777),
    "cat": lambda path: subprocess.run(["cat", path], check=True),
    "unix": connect_to_path,
    "tcp": lambda port: socket.create_connection(("127.0.0.1", int(port)), 30).close(),
    "signal": lambda pid: os.kill(int(pid), 0),
    "temporary": lambda _: tempfile.TemporaryFile().close(),
}
