"""A fresh Debian, booted under its own systemd, with no network but its own loopback."""

import contextlib
import shutil
import subprocess

import psutil

from tests.real import fresh
from tests.real.rig import PATIENCE, Process, installed

_LANDLOCK_CALLS = ("create_ruleset", "add_rule", "restrict_self")


class Machine:
    """pdfmill's source is in /src, and its dependencies are where pip finds them."""

    def __init__(self, folder):
        tools = ["systemd", "dbus", "sudo", "make", "jq", "samba", "smbclient", "procps"]
        tools += ["curl", "openssl"]
        self.root = fresh.unpack(fresh.debian(tools, ["python3-venv", "acl"]), folder / "root")
        fresh.copy_source(self.path("/src"))
        self.write("/etc/pip.conf", "[global]\nno-index = yes\nfind-links = /wheels\n")
        self.write("/etc/apt/apt.conf.d/offline", 'Acquire::Retries "0";\n')
        self.write("/etc/hostname", "box\n")
        self.write("/etc/hosts", "127.0.0.1 localhost box\n")
        self.path("/etc/systemd/system/nmbd.service").symlink_to("/dev/null")  # It awaits a LAN.

    def __enter__(self):
        self._nspawn = Process(
            [
                *("systemd-nspawn", "--quiet", "--directory", self.root, "--boot"),
                *("--register=no", "--keep-unit", "--private-network", "--console=passive"),
                # This nspawn is older than Landlock's place on its list of allowed calls.
                *(f"--system-call-filter=landlock_{call}" for call in _LANDLOCK_CALLS),
                *(f"--machine={self.root.parent.name}", f"--bind-ro={fresh.wheels()}:/wheels"),
            ]
        )
        try:
            self._init = self._nspawn.wait_until(self._find_init, "systemd")
            self._nspawn.wait_until(lambda: self.succeeds("systemctl is-active smbd"), "Samba")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        with self._nspawn:
            # Killing systemd-nspawn would leave the machine running. Without its init, both end.
            if self._nspawn.process.poll() is None and (init := self._find_init()):
                init.kill()
                self._nspawn.process.wait(PATIENCE)
        shutil.rmtree(self.root)

    def path(self, path):
        return self.root / path.lstrip("/")

    def write(self, path, content):
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_bytes(content.encode() if isinstance(content, str) else content)

    def attempt(self, script):
        """Run shell commands inside, as root."""
        enter = [installed("nsenter"), f"--target={self._init.pid}", "--all", "--root", "--wd"]
        return subprocess.run(
            [*enter, "/bin/bash", "-euo", "pipefail", "-c", script],
            env={"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "HOME": "/root", "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def on_its_network(self):
        """Return the words that run a command of the host's on this machine's loopback."""
        return [installed("nsenter"), f"--target={self._init.pid}", "--net"]

    def succeeds(self, script):
        return not self.attempt(script).returncode

    def run(self, script):
        done = self.attempt(script)
        assert not done.returncode, done.stdout + done.stderr
        return done.stdout.strip()

    def _find_init(self):
        for child in psutil.Process(self._nspawn.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):  # A helper, which ends early.
                if child.name() == "systemd":
                    return child
        return None
