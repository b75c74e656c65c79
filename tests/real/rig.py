"""Real services for tests, each on a free loopback port or a private socket.

docling-serve runs with the plugin in `weightless/` in place of its layout and table models. Its
API, queue, PDF parser and OCR are the real ones, but it finds no headings or tables.
"""

import contextlib
import io
import os
import shutil
import signal
import subprocess
import tarfile
import tempfile
from pathlib import Path

import requests

from tests.support.waiting import free_port, wait_for

HERE = Path(__file__).parent
CACHE = Path(os.environ.get("PDFMILLTEST_CACHE", "/var/cache/pdfmill-test"))
DOCLING_VENV = CACHE / "docling-1.38.2"
OLDEST_DOCLING_VENV = CACHE / "docling-1.30.0"
PATIENCE = 600

WEIGHTLESS = {
    "DOCLING_SERVE_ALLOW_EXTERNAL_PLUGINS": "true",
    "DOCLING_SERVE_DEFAULT_LAYOUT_KIND": "weightless",
    "DOCLING_SERVE_DEFAULT_LAYOUT_PRESET": "weightless",
    "DOCLING_SERVE_DEFAULT_TABLE_STRUCTURE_KIND": "weightless",
    "DOCLING_SERVE_DEFAULT_TABLE_STRUCTURE_PRESET": "weightless",
    "DOCLING_SERVE_CUSTOM_TABLE_STRUCTURE_PRESETS": '{"weightless":{"kind":"weightless"}}',
    "DOCLING_SERVE_ENG_LOC_NUM_WORKERS": "3",
    "PYTHONPATH": str(HERE / "weightless"),  # Ahead of the installed copy, which may be older.
    "HF_HUB_OFFLINE": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYTHONDONTWRITEBYTECODE": "",  # Or every start would compile PyTorch again.
}


def installed(program):
    found = shutil.which(program)
    assert found, f"{program} is missing: run .ci/services"
    return found


class Process:
    """A program in a process group of its own, with its output in a file."""

    def __init__(self, command, env=None):
        self.folder = Path(tempfile.mkdtemp(prefix="rig-"))
        self._command = [installed(command[0]), *map(str, command[1:])]
        self._env = {**os.environ, "TMPDIR": str(self.folder), **(env or {})}
        self.start()

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self._command,
                env=self._env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def wait_until(self, condition, what):
        def met():
            assert self.process.poll() is None, self.log()[-4000:]
            return condition()

        return wait_for(met, what, PATIENCE)

    def kill(self):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)


def is_ready(url):
    with contextlib.suppress(requests.RequestException):
        return requests.get(f"{url}/ready", timeout=10).ok
    return False


def serve_command(port, venv=DOCLING_VENV):
    return [f"{venv}/bin/docling-serve", "run", "--host", "127.0.0.1", "--port", str(port)]


@contextlib.contextmanager
def docling_serve(venv=DOCLING_VENV, **env):
    """A ready server, with its address in `.url`."""
    port = free_port()
    with Process(serve_command(port, venv), {**WEIGHTLESS, **env}) as server:
        server.url = f"http://127.0.0.1:{port}"
        server.wait_until(lambda: is_ready(server.url), "docling-serve")
        yield server


class Dockerd:
    """A Docker engine of our own, with no networking: containers use `--network host`."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="dockerd-"))  # Socket paths must be short.
        self.socket = self.folder / "d.sock"
        self.host = f"unix://{self.socket}"
        self.env = {"DOCKER_HOST": self.host}
        (self.folder / "daemon.json").write_text("{}")
        self._daemon = Process(
            [
                "dockerd",
                f"--host={self.host}",
                f"--config-file={self.folder}/daemon.json",
                f"--data-root={self.folder}/data",
                f"--exec-root={self.folder}/exec",
                f"--pidfile={self.folder}/pid",
                f"--containerd-namespace={self.folder.name.replace('_', '0')}",
                *("--iptables=false", "--ip6tables=false", "--ip-forward=false"),
                *("--ip-masq=false", "--bridge=none"),
            ]
        )
        try:
            self._daemon.wait_until(lambda: self.docker("info", check=False), "dockerd")
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_):
        if containers := self.docker("ps", "--all", "--quiet").split():
            self.docker("rm", "--force", *containers, check=False)
        self._stop()

    def _stop(self):
        with self._daemon:
            self._daemon.process.terminate()
            self._daemon.process.wait(PATIENCE)
        subprocess.run(["umount", self.folder / "exec/netns/default"], capture_output=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def docker(self, *arguments, check=True, input=None):
        """Run the docker command against this engine. Its output, or "" if it may fail and did."""
        command = [installed("docker"), "--host", self.host, *map(str, arguments)]
        done = subprocess.run(command, input=input, capture_output=True, timeout=PATIENCE)
        assert not (check and done.returncode), done.stderr.decode()
        return "" if done.returncode else done.stdout.decode().strip()

    def run_docling(self, name, *options):
        """Start docling-serve in a container, on this machine's own files. Returns its URL."""
        nothing = io.BytesIO()
        with tarfile.open(fileobj=nothing, mode="w") as tar:
            scratch = tarfile.TarInfo("tmp")
            scratch.type, scratch.mode = tarfile.DIRTYPE, 0o1777
            tar.addfile(scratch)
        self.docker("import", "-", "empty", input=nothing.getvalue())
        python = Path(installed(f"{DOCLING_VENV}/bin/python")).resolve().parent.parent
        shared = {"/usr", "/lib", "/lib64", "/bin", "/etc/alternatives", python, DOCLING_VENV}
        port = free_port()
        self.docker(
            *("run", "--detach", "--name", name, "--network=host", "--restart=unless-stopped"),
            *{f"--volume={path}:{path}:ro" for path in shared if Path(path).exists()},
            *(f"--env={key}={value}" for key, value in WEIGHTLESS.items()),
            *("--env=USER=docling", "--env=HOME=/tmp", *options, "empty", *serve_command(port)),
        )
        url = f"http://127.0.0.1:{port}"
        wait_for(lambda: is_ready(url), "docling-serve in its container", PATIENCE)
        return url
