"""A real Redis and two workers for `chaos`, which kills them too."""

import contextlib
import random
import subprocess
from collections.abc import Iterator

from tests.support.box import Box
from tests.support.redis_server import RedisServer
from tests.support.waiting import wait_for

_WORKER_KILLS, _REDIS_RESTARTS = 0.08, 0.02
"""For each kill of the daemon."""


class Fleet:
    def __init__(self, box: Box, redis: RedisServer) -> None:
        self._box = box
        self._redis = redis
        box.environment["PDFMILL_WORKERS"] = redis.url()
        self._workers = [self._start(), self._start()]
        self.await_workers()

    def meddle(self, rng: random.Random) -> list[str]:
        """Now and then, kill a worker or restart Redis empty. Return what was done."""
        luck = rng.random()
        if luck < _WORKER_KILLS:
            oldest = self._workers.pop(0)
            oldest.kill()
            oldest.wait()
            self._workers.append(self._start())
            return ["kills of a worker"]
        if luck < _WORKER_KILLS + _REDIS_RESTARTS:
            self._redis.restart()
            return ["restarts of Redis"]
        return []

    def await_workers(self) -> None:
        keys = [f"rq:worker:*-{each.pid}-????" for each in self._workers]
        wait_for(lambda: all(map(self._redis.client.keys, keys)), "the workers")

    def lasting_chunks(self) -> list[str]:
        """Return the keys that may hold pages, and that would never expire."""
        client = self._redis.client
        keys = client.keys("rq:job:*") + client.keys("rq:results:*")
        return [key.decode() for key in keys if client.ttl(key) == -1]

    def _start(self) -> subprocess.Popen[bytes]:
        return self._box.spawn("--max-inflight=1", command="worker", stderr=subprocess.DEVNULL)


@contextlib.contextmanager
def fleet_for(box: Box) -> Iterator[Fleet]:
    with RedisServer() as redis:
        yield Fleet(box, redis)
