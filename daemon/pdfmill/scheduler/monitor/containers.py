"""The server's containers as Docker reports them. They are only ever read."""

import contextlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import docker
import requests
from docker.errors import DockerException, NotFound

from pdfmill.events import log
from pdfmill.model import Memory
from pdfmill.scheduler.monitor.pressure import Reading, fullest
from pdfmill.system.loops import still_working
from pdfmill.system.network import proxies_for

_TIMEOUT = 8
_NO_LIMIT = 2**62
_BRIM = 0.95
"""A container that crashes when it was last seen this full probably ran out of memory."""
_CAUSE_SECS = 120
"""A restart this soon after a kill for memory is put down to it."""


def memory_of(stats: Mapping[str, Any], configured_limit: int | None) -> Memory | None:
    """What `docker stats` shows: usage, less the page cache that the kernel would drop first."""
    memory = stats.get("memory_stats") or {}
    details = memory.get("stats") or {}
    usage = memory.get("usage")
    limits = [n for n in (configured_limit, memory.get("limit")) if n and 0 < n < _NO_LIMIT]
    if not usage or not limits:
        return None
    cache = details.get("total_inactive_file", details.get("inactive_file")) or 0
    return Memory(usage - cache if cache < usage else usage, min(limits))


@dataclass
class _Seen:
    """A container as it last was."""

    run: tuple[str, str | None]
    """Its id and start time. `RestartCount` would miss a restart by hand."""
    crashes: int
    asked_at: float
    brimming: bool = False
    killed_at: float = 0.0


class Containers:
    """Read by the monitor's loop, which may wait for Docker without holding work up."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._api: docker.APIClient | None = None
        self._seen: dict[str, _Seen] = {}
        self._unwatched: set[str] = set()

    def read(self) -> Reading:
        readings, faults = [], {}
        for name in self._names:
            try:
                readings.append(self._read(name))
            except NotFound:
                faults[name] = "Docker has no such container"
            except (DockerException, OSError, ValueError) as error:
                self.close()
                denied = "Permission denied" in str(error) or "403" in str(error)[:3]
                faults[name] = "Docker refuses this user" if denied else "Docker does not answer"
        self._report(faults)
        return Reading(fullest(r.memory for r in readings), any(r.killed for r in readings))

    def close(self) -> None:
        api, self._api = self._api, None
        if api:
            api.close()

    def _report(self, faults: Mapping[str, str]) -> None:
        if lost := [name for name in faults if name not in self._unwatched]:
            log.warning(
                "CONTAINER_UNWATCHED",
                container=", ".join(lost),
                reason=f"{faults[lost[0]]}, so only --max-inflight limits the work. "
                "To have the server's memory watched, check --container and access to Docker.",
            )
        for name in self._unwatched - faults.keys():
            log.info("CONTAINER_WATCHED", container=name)
        self._unwatched = set(faults)

    def _read(self, name: str) -> Reading:
        still_working()
        api = self._api = self._api or _connect()
        container = api.inspect_container(name)  # By name, since a new container has a new id.
        state = container.get("State") or {}
        run, crashes = (container["Id"], state.get("StartedAt")), container.get("RestartCount", 0)
        now = time.time()
        seen = self._seen.setdefault(name, _Seen(run, crashes, now))
        killed = _killed_between(api, seen.run[0], seen.asked_at, now)
        seen.asked_at = now
        if killed:
            seen.killed_at = now
            log.warning("OUT_OF_MEMORY", container=name)
        if run != seen.run:
            cause = "unknown"
            if now - seen.killed_at < _CAUSE_SECS:
                cause = "out_of_memory"
            elif seen.brimming and crashes > seen.crashes:
                cause, killed = "suspected_out_of_memory", True
            log.warning("CONTAINER_RESTART", container=name, cause=cause)
            seen = self._seen[name] = _Seen(run, crashes, now)
        memory = None
        if state.get("Running"):
            stats: Any = api.stats(run[0], stream=False, one_shot=_has_one_shot(api) or None)
            memory = memory_of(stats, (container.get("HostConfig") or {}).get("Memory"))
        if memory:
            seen.brimming = memory.used >= _BRIM * memory.limit
        return Reading(memory, killed)


def _has_one_shot(api: docker.APIClient) -> bool:
    return tuple(map(int, api.api_version.split("."))) >= (1, 41)


def _connect() -> docker.APIClient:
    api = docker.from_env(timeout=_TIMEOUT).api
    api.proxies, api.trust_env = proxies_for(api.base_url), False
    return api


def _killed_between(api: docker.APIClient, container: str, since: float, until: float) -> bool:
    """Only events tell: a restart clears `OOMKilled`, and a killed worker may not cause one."""
    query = {
        "since": f"{since:.9f}",
        "until": f"{until:.9f}",
        "filters": f'{{"container": ["{container}"], "event": ["oom"]}}',
    }
    with contextlib.suppress(requests.RequestException):
        # Not `api.events`, which has no timeout.
        reply = api.get(f"{api.base_url}/v{api.api_version}/events", params=query, timeout=_TIMEOUT)
        return reply.ok and bool(reply.content.strip())
    return False
