"""A network namespace with nothing but its own loopback, in which services keep their own ports."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

from tests.real import rig

HOSTS = ("localhost", "docling", "redis", "s3")


class Network:
    """Every name in HOSTS is the namespace's loopback, and so is its name server."""

    def __enter__(self):
        script = f"""
            ip link set lo up
            echo 127.0.0.1 {" ".join(HOSTS)} >hosts && mount --bind hosts /etc/hosts
            echo nameserver 127.0.0.1 >resolv.conf && mount --bind resolv.conf /etc/resolv.conf
            touch ready && exec sleep infinity
        """
        self._stack = contextlib.ExitStack()
        holder = rig.Process(["unshare", "--net", "--mount", "sh", "-ec", script])
        self._stack.enter_context(holder).wait_until((holder.folder / "ready").exists, "unshare")
        self._pid = holder.process.pid
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self, command, env=None, cwd=None):
        """The program runs until it is killed, or the namespace is closed."""
        return self._stack.enter_context(rig.Process(self.inside(command, cwd or "."), env))

    def run(self, command, env=None, cwd="."):
        return subprocess.run(
            self.inside(command, cwd),
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=rig.PATIENCE,
        )

    def join(self, other, number):
        """Wire the other namespace's `uplink` to this one, and return this one's address there."""
        near, subnet = f"link{number}", f"10.99.{number}"
        for network, command in (
            (self, f"link add {near} type veth peer name uplink netns {other._pid}"),
            (self, f"address add {subnet}.1/24 dev {near}"),
            (self, f"link set {near} up"),
            (other, f"address add {subnet}.2/24 dev uplink"),
            (other, "link set uplink up"),
        ):
            done = network.run(["ip", *command.split()])
            assert not done.returncode, done.stderr
        return f"{subnet}.1"

    def answers(self, url):
        return not self.run(["curl", "--silent", "--fail", "--noproxy", "*", url]).returncode

    def attempts(self):
        """How many packets were sent or found no route, over IPv4 and IPv6."""
        tables = Path(f"/proc/{self._pid}/net")
        names, values = (line.split() for line in (tables / "snmp").read_text().splitlines()[:2])
        counts = {f"Ip{name}": value for name, value in zip(names, values, strict=True)}
        if (tables / "snmp6").exists():
            counts |= dict(map(str.split, (tables / "snmp6").read_text().splitlines()))
        wanted = (
            f"Ip{version}Out{what}" for version in ("", "6") for what in ("Requests", "NoRoutes")
        )
        return sum(int(counts.get(name, 0)) for name in wanted)

    def inside(self, command, cwd):
        enter = ["nsenter", f"--target={self._pid}", "--net", "--mount", f"--wd={cwd}"]
        return [*enter, *map(str, command)]


PDFMILL = [sys.executable, "-m", "pdfmill"]
DOCLING_IMAGE = rig.WEIGHTLESS | {"PATH": f"{rig.DOCLING_VENV}/bin:{os.environ['PATH']}"}
"""What stands in for the server's image: its programs, and the plugin in place of its models."""
