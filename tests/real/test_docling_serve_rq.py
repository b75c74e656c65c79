"""Scale-out: one API, Redis, and two workers."""

import contextlib
import signal
import subprocess

from tests.real import rig
from tests.real.backlog import assert_each_page_once, drop
from tests.support.waiting import free_port, wait_for


def test_every_document_completes_though_a_worker_is_killed_in_mid_task(box):
    port = free_port()
    queue = {
        "DOCLING_SERVE_ENG_KIND": "rq",
        "DOCLING_SERVE_ENG_RQ_REDIS_URL": f"redis://127.0.0.1:{port}/",
    }

    def redis(*command):
        asked = ["redis-cli", "-h", "127.0.0.1", "-p", str(port), *command]
        return subprocess.run(asked, capture_output=True, text=True).stdout.split()

    def freeze_in_mid_task(worker):
        """Frozen, it cannot finish the task between our looking and the kill."""
        worker.process.send_signal(signal.SIGSTOP)
        for key in redis("smembers", "rq:workers"):
            pid, *job = redis("hmget", key, "pid", "current_job")
            if int(pid) == worker.process.pid and job and is_unfinished(*job):
                return job[0]
        worker.process.send_signal(signal.SIGCONT)
        return None

    def is_unfinished(task):
        return redis("exists", f"docling:job:alive:{task}", f"docling:results:{task}") == ["1"]

    with contextlib.ExitStack() as stack:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        stack.enter_context(rig.Process(command)).wait_until(lambda: redis("ping"), "Redis")
        command = [f"{rig.DOCLING_VENV}/bin/docling-serve", "rq-worker"]
        doomed, _ = (
            stack.enter_context(rig.Process(command, rig.WEIGHTLESS | queue)) for _ in "12"
        )
        server = stack.enter_context(rig.docling_serve(**queue))
        doomed.wait_until(lambda: redis("scard", "rq:workers") == ["2"], "two workers")

        documents = drop(box, first=95, second=60, third=33)
        box.start("--url", server.url, "--max-inflight", 2)
        box.wait_for("CHUNK_DONE", 2, rig.PATIENCE)
        lost = wait_for(lambda: freeze_in_mid_task(doomed), "the worker to be busy")
        doomed.kill()
        box.wait_for("DOC_DONE", len(documents), rig.PATIENCE)

    assert_each_page_once(box, documents)
    submits = box.events().named("SUBMIT")
    (chunk,) = {(event["doc"], event["chunk"]) for event in submits if event["task"] == lost}
    assert sum((event["doc"], event["chunk"]) == chunk for event in submits) == 2
    assert len({event["task"] for event in submits}) == len(box.events().named("CHUNK_DONE")) + 1
