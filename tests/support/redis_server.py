"""A real Redis that keeps nothing on disk."""

import contextlib
import shutil
import subprocess
import tempfile

import redis

from tests.support.waiting import free_port, wait_for

PASSWORD = "correct-horse-battery"


class RedisServer:
    """`client` reaches it by a Unix socket, so also when `prefix` puts it in another network."""

    def __init__(self, *options, prefix=()):
        assert shutil.which("redis-server"), "redis-server is missing: run .ci/services"
        self._folder = tempfile.mkdtemp(prefix="redis-")
        self.port, socket = free_port(), f"{self._folder}/socket"
        self._command = [*prefix, "redis-server", "--port", self.port, "--bind", "127.0.0.1"]
        self._command += ["--unixsocket", socket, "--dir", self._folder, "--save", ""]
        self._command += ["--requirepass", PASSWORD, *options]
        self.client = redis.Redis(unix_socket_path=socket, password=PASSWORD, retry=None)

    def url(self, host="127.0.0.1"):
        return f"redis://:{PASSWORD}@{host}:{self.port}"

    def restart(self):
        self._kill()
        self.__enter__()

    def __enter__(self):
        def answers():
            with contextlib.suppress(redis.ConnectionError):
                return self.client.ping()

        self._process = subprocess.Popen(list(map(str, self._command)), stdout=subprocess.DEVNULL)
        wait_for(answers, "Redis")
        return self

    def __exit__(self, *_):
        self._kill()
        shutil.rmtree(self._folder)

    def _kill(self):
        self._process.kill()
        self._process.wait()
