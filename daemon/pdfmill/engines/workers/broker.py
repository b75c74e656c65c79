"""All that is asked of Redis: RQ's queues, jobs, results and register of workers.

RQ's own work loop is not used. It would call any function, callback or webhook that a job names,
take the expiry off a job that it starts, and store a deleted job's pages again when that ends.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
import redis
from rq import Queue, Worker, worker_registration
from rq.exceptions import DequeueTimeout
from rq.job import Job
from rq.results import Result

from pdfmill.engines.workers.messages import Order, Presence, Reply, Setup
from pdfmill.errors import AttemptError, ConfigError, UnavailableError
from pdfmill.events import log
from pdfmill.settings import Settings
from pdfmill.system.children.plain_data import decode, encode

T = TypeVar("T")

LEASE_SECS = 30
"""How long a chunk or its result outlasts the daemon's last sign that it still waits for it."""
SILENCE_SECS = 10
"""A worker or a Redis that says nothing for so long is taken to be gone."""
_SETUPS_SECS = 600
_SETUPS = "pdfmill:setups"
_REGISTER = "pdfmill"
"""Every worker registers under this queue's name, whichever queues it serves."""
_FIELD = "pdfmill"
"""Where a worker's `Presence` stands, in RQ's record of it."""
_FUNCTION = "pdfmill.read_chunk"
"""What our jobs are called. Nothing is ever imported by a name that comes from Redis."""


class _MessagePack:
    """RQ's default serializer is pickle."""

    dumps: Any = staticmethod(encode)
    loads: Any = staticmethod(msgspec.msgpack.decode)


class Taken(NamedTuple):
    queue: str
    id: str
    order: Order
    pdf: bytes


class Broker:
    """Any thread may use it. Each method raises UnavailableError or ConfigError if Redis fails."""

    def __init__(self, settings: Settings) -> None:
        assert settings.workers
        url = settings.workers.get_secret_value()
        self.place = settings.workers_place
        trusts = settings.ca_bundle and url.startswith("rediss:")
        self._redis: Any = redis.Redis.from_url(
            url,
            protocol=2,
            socket_timeout=SILENCE_SECS,
            socket_connect_timeout=SILENCE_SECS / 2,
            max_connections=2**16,  # Each chunk in flight waits on its own.
            **({"ssl_ca_certs": str(settings.ca_bundle)} if trusts else {}),
        )
        self._queues: dict[str, Queue] = {}

    def close(self) -> None:
        self._redis.close()

    def saves_to_disk(self) -> bool:
        """False also if Redis does not say, as a hosted one may not."""
        try:
            found = self._redis.config_get("save") | self._redis.config_get("appendonly")
        except (redis.RedisError, OSError):
            return False
        return bool(found.get("save")) or found.get("appendonly") == "yes"

    # The daemon's side.

    def roll_call(self, setup: Setup) -> list[Presence]:
        """Ask for workers that can serve this, and return all that are present."""
        with self._asking(), self._redis.pipeline() as pipeline:
            keys = Worker.all_keys(queue=self._queue(_REGISTER))
            for key in keys:
                pipeline.hget(key, _FIELD)
            pipeline.zadd(_SETUPS, {encode(setup): self._redis.time()[0]})
            pipeline.expire(_SETUPS, _SETUPS_SECS)
            found = pipeline.execute()[: len(keys)]
            if None in found:
                worker_registration.clean_worker_registry(self._queue(_REGISTER))
        return sorted(_readable(found, Presence), key=lambda each: each.name)

    def send(self, queue: str, job_id: str, order: Order, pdf: bytes) -> None:
        with self._asking():
            # As an argument, RQ would spend longer compressing the PDF than all the rest takes.
            self._queue(queue).enqueue_call(
                _FUNCTION,
                (encode(order),),
                meta={"pdf": pdf},
                job_id=job_id,
                description="A chunk",
                ttl=LEASE_SECS,
            )

    def await_reply(self, job_id: str, secs: int) -> Reply | None:
        """Raises ValueError if what comes is no reply."""
        with self._asking():
            try:
                result: Any = self._job(job_id).latest_result(timeout=secs)
                return decode(result.return_value, Reply) if result else None
            except redis.RedisError:
                raise
            except Exception as error:
                raise ValueError("its reply is malformed") from error

    def renew(self, queue: str, job_id: str) -> tuple[bool, bool]:
        """Return whether Redis still has the job, and whether that is still in the queue."""
        key = self._queue(queue).key
        with self._asking(), self._redis.pipeline() as pipeline:
            pipeline.expire(Job.key_for(job_id), LEASE_SECS).expire(key, LEASE_SECS)
            exists, _, position = pipeline.lpos(key, job_id).execute()
        return bool(exists), position is not None

    def erase(self, queue: str, job_ids: Iterable[str]) -> None:
        """`Job.delete` would fail on a job that has expired, and leave its result."""
        with self._asking(), self._redis.pipeline() as pipeline:
            for job_id in job_ids:
                pipeline.delete(Job.key_for(job_id), Result.get_key(job_id))  # type: ignore[no-untyped-call]
                self._queue(queue).remove(job_id, pipeline)
            pipeline.execute()

    # A worker's side.

    def setups(self) -> list[Setup]:
        """Return those that daemons have asked for lately."""
        with self._asking(), self._redis.pipeline() as pipeline:
            pipeline.zremrangebyscore(_SETUPS, 0, self._redis.time()[0] - _SETUPS_SECS)
            return _readable(pipeline.zrange(_SETUPS, 0, -1).execute()[1], Setup)

    def sign_on(self, presence: Presence) -> set[str]:
        """Register anew, as Redis may have restarted. Return those of its jobs that are gone."""
        worker = self._worker(presence.name)
        with self._asking(), self._redis.pipeline() as pipeline:
            for job_id in presence.jobs:
                pipeline.exists(Job.key_for(job_id))
            pipeline.hset(worker.key, _FIELD, encode(presence))
            worker.set_state("busy" if presence.jobs else "idle", pipeline)
            worker.heartbeat(SILENCE_SECS, pipeline)
            worker_registration.register(worker, pipeline)
            found = zip(presence.jobs, pipeline.execute(), strict=False)
        return {job_id for job_id, exists in found if not exists}

    def sign_off(self, name: str) -> None:
        with self._asking():
            worker_registration.unregister(worker := self._worker(name))
            self._redis.delete(worker.key)

    def take(self, queues: Sequence[str], secs: int) -> Taken | None:
        """Wait for a chunk, and take its pages out of Redis. Any other job is dropped."""
        names = {self._queue(name).key: name for name in queues}
        with self._asking():
            try:
                key, job_id = Queue.lpop(list(names), secs, connection=self._redis)
            except DequeueTimeout:
                return None
            try:
                name = names[key.decode()]
                if not (job := self._queue(name).fetch_job(job_id.decode())):
                    return None  # It has expired.
                if job.func_name != _FUNCTION or not isinstance(pdf := job.meta["pdf"], bytes):
                    raise ValueError
                taken = Taken(name, job.id, decode(job.args[0], Order), pdf)
            except (redis.ConnectionError, redis.TimeoutError):
                raise
            except Exception:
                log.warning("JOB_REFUSED", reason="A job in the queue is no chunk of pdfmill's.")
                return None
            self._redis.hdel(job.key, "meta")
        return taken

    def reply(self, job_id: str, reply: Reply) -> None:
        job = self._job(job_id)
        with self._asking(), self._redis.pipeline() as pipeline:
            pipeline.exists(job.key)
            Result.create(job, Result.Type.SUCCESSFUL, LEASE_SECS, encode(reply), pipeline=pipeline)
            if not pipeline.execute()[0]:  # The daemon has just erased the chunk.
                Result.delete_all(job)

    def _queue(self, name: str) -> Queue:
        if name not in self._queues:
            self._queues[name] = Queue(name, self._redis, serializer=_MessagePack)
        return self._queues[name]

    def _job(self, job_id: str) -> Job:
        return Job(job_id, self._redis, serializer=_MessagePack)

    def _worker(self, name: str) -> Worker:
        # RQ raises the connection's timeout to suit `worker_ttl`, so that is kept short.
        queues = [self._queue(_REGISTER)]
        return Worker(
            queues,
            name,
            worker_ttl=1,
            connection=self._redis,
            serializer=_MessagePack,
            prepare_for_work=False,
        )

    @contextlib.contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except (redis.AuthenticationError, redis.exceptions.NoPermissionError):
            raise ConfigError(
                f"{self.place} refuses the user or password in PDFMILL_WORKERS. "
                "Write it as redis://:PASSWORD@HOST:PORT."
            ) from None
        except (redis.RedisError, OSError) as error:
            raise UnavailableError(f"{self.place} cannot be used: {error}") from None


def _readable(messages: Iterable[bytes | None], kind: type[T]) -> list[T]:
    found = []
    for message in filter(None, messages):
        with contextlib.suppress(AttemptError):
            found.append(decode(message, kind))
    return found
