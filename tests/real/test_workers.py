"""`pdfmill worker` on a real Redis."""

import io
import json
import os
import subprocess
from pathlib import Path

import msgspec
import psutil
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.real import rig
from tests.real.fresh import PROJECT
from tests.real.network import PDFMILL, Network
from tests.support.box import Box
from tests.support.certificates import self_signed
from tests.support.pdfs import make_pdf, page_text
from tests.support.redis_server import PASSWORD, RedisServer
from tests.support.waiting import free_port, wait_for

PAGES = 4
OF_THE_RUN = ("received_at", "converted_at", "processing_time")


def scan(label, pages=PAGES):
    sheets = [Image.new("L", (1200, 500), 255) for _ in range(pages)]
    for number, sheet in enumerate(sheets, 1):
        for line in range(4):
            text = page_text(10 * number + line, label)
            ImageDraw.Draw(sheet).text((80, 80 + 70 * line), text, font=ImageFont.load_default(44))
    sheets[0].save(
        pdf := io.BytesIO(), "PDF", save_all=True, append_images=sheets[1:], dpi=(200, 200)
    )
    return pdf.getvalue()


def jobs_of(redis, worker):
    keys = redis.client.keys(f"rq:worker:*-{worker.process.pid}-????")
    records = filter(None, (redis.client.hget(key, "pdfmill") for key in keys))
    return [job for record in records for job in msgspec.msgpack.decode(record)["jobs"]]


def chunks_in(redis):
    return redis.client.keys("rq:job:*") + redis.client.keys("rq:results:*")


def lasting(result):
    return {key: value for key, value in result.items() if key not in OF_THE_RUN}


@pytest.mark.timeout(600)
def test_a_killed_worker_a_restart_and_a_cut_link_leave_the_result_as_on_one_box(box, tmp_path):
    scans = {label: scan(label) for label in ("killed", "restarted", "cut")}
    with (
        Network() as hub,
        Network() as east,
        Network() as west,
        RedisServer("--bind", "0.0.0.0", prefix=hub.inside([], ".")) as redis,
    ):
        addresses = {each: redis.url(hub.join(each, n)) for n, each in enumerate((east, west))}

        def start_worker(network):
            command = [*PDFMILL, "worker", "--max-inflight=1"]
            return network.start(command, {"PDFMILL_WORKERS": addresses[network]})

        def is_scanned_page(job):
            """A worker may still list the chunk for the text layer, which has left Redis."""
            return redis.client.exists(f"rq:job:{job}")

        def in_mid_run(label, worker):
            """Return once the worker holds a page of this scan, whose text layer has been read."""
            box.drop(f"{label}.pdf", scans[label])
            wait_for(lambda: f"{label}.pdf" in [e["doc"] for e in box.events().named("CHUNK_DONE")])
            wait_for(lambda: any(map(is_scanned_page, jobs_of(redis, worker))), "a page in hand")

        def setbacks(label):
            wait_for((box.completed / f"{label}.pdf").exists, f"{label}.pdf", 120)
            failed = box.events().named("CHUNK_FAILED")
            return " ".join(each["reason"] for each in failed if each["doc"] == f"{label}.pdf")

        environment = box.environment | {"PDFMILL_WORKERS": redis.url()}
        daemon = hub.start([*PDFMILL, "run", "--retries=0"], environment, box.root)
        assert "No worker is ready" in box.wait_for("PAUSED")[0]["reason"]
        doomed, other = start_worker(east), start_worker(west)
        box.wait_for("WORKER_JOINED", 2)

        in_mid_run("killed", doomed)
        doomed.kill()
        assert f"-{doomed.process.pid}-" in setbacks("killed")
        successor = start_worker(east)
        box.wait_for("WORKER_JOINED", 3)

        in_mid_run("restarted", other)
        redis.restart()
        assert setbacks("restarted") or len(box.events().named("PAUSED")) > 1
        wait_for(lambda: json.loads(box.run("status", "--json").stdout)["workers"]["slots"] == 2)

        in_mid_run("cut", other)
        assert not west.run(["ip", "link", "set", "uplink", "down"]).returncode
        assert f"-{other.process.pid}-" in setbacks("cut")
        joined = len(box.events().named("WORKER_JOINED"))
        west.run(["ip", "link", "set", "uplink", "up"])
        assert f"-{other.process.pid}-" in box.wait_for("WORKER_JOINED", joined + 1)[-1]["worker"]

        wait_for(lambda: not chunks_in(redis), "Redis to hold no chunk")
        children = [
            child
            for each in (daemon, other)
            for child in psutil.Process(each.process.pid).children()
        ]
        seen = [each.log() for each in (daemon, successor, other)] + [box.run("status").stdout]
        assert children
        assert PASSWORD not in repr([seen, [(c.environ(), c.cmdline()) for c in children]])

    done = box.events().named("CHUNK_DONE")
    assert all("worker" in each for each in done)
    # Each scan is one chunk for its text layer, and then one for each page.
    assert len({(each["doc"], each["chunk"]) for each in done}) == len(done) == 3 * (1 + PAGES)
    alone = Box(tmp_path / "alone")
    for label, content in scans.items():
        alone.drop(f"{label}.pdf", content)
    assert alone.run("run", "--once").returncode == 0
    for label in scans:
        assert page_text(10 * PAGES, label) in box.result(label)["markdown"]
        assert lasting(box.result(label)) == lasting(alone.result(label))


def test_rediss_needs_a_trusted_certificate_and_the_right_password(box):
    certificate, port = self_signed("localhost").absolute(), free_port()
    tls = ["--tls-port", port, "--tls-auth-clients", "no"]
    tls += ["--tls-cert-file", certificate, "--tls-key-file", certificate]
    url = f"rediss://:{PASSWORD}@localhost:{port}"
    trusting = f"{url}?ssl_ca_certs={certificate}"

    def convert(address):
        box.environment["PDFMILL_WORKERS"] = address
        ran = box.run("convert", "a.pdf")
        assert PASSWORD not in ran.stderr
        return ran

    Path("a.pdf").write_bytes(make_pdf(3))
    with (
        RedisServer(*tls),
        rig.Process([*PDFMILL, "worker"], {"PDFMILL_WORKERS": trusting}) as worker,
    ):
        assert "CERTIFICATE_VERIFY_FAILED" in convert(url).stderr
        assert "refuses the user or password" in convert(trusting.replace("@", "x@", 1)).stderr
        worker.wait_until(lambda: "WORKER_START" in worker.log(), "the worker")
        assert convert(trusting).returncode == 0
        assert "JOB_DONE" in worker.log()


def test_forget_takes_a_document_out_of_redis_and_a_greedy_page_fails_as_on_one_box(box):
    with RedisServer() as redis:
        box.environment["PDFMILL_WORKERS"] = redis.url()
        with rig.Process([*PDFMILL, "worker"], box.environment) as worker:
            daemon = box.start()
            box.drop("long.pdf", scan("long", 30))
            box.wait_for("CHUNK_DONE", 3)
            assert chunks_in(redis)
            forgotten = box.run("forget", "long.pdf", "--yes")
            assert f"Redis at 127.0.0.1:{redis.port}: any pages in flight" in forgotten.stdout
            wait_for(lambda: not chunks_in(redis) and not jobs_of(redis, worker), timeout=10)
            daemon.terminate()
            daemon.wait()

            box.drop("greedy.pdf", scan("greedy", 1))
            box.run("run", "--once", "--chunk-memory=100MiB", "--retries=0")
            assert [each["code"] for each in box.events().named("DOC_FAILED")] == ["out_of_memory"]


def test_the_compose_files_commands_have_a_worker_read_a_file(box):
    compose = [rig.installed(rig.CACHE / "kubernetes/bin/docker-compose"), "--env-file=/dev/null"]
    compose += [f"--file={PROJECT}/docker-compose.workers.yml", "config", "--format=json"]
    said = subprocess.check_output(compose, env=os.environ | {"REDIS_PASSWORD": PASSWORD})
    box.drop("a.pdf", make_pdf())
    with Network() as network:
        for name, service in json.loads(said)["services"].items():
            command = [*PDFMILL * (name != "redis"), *(service["command"] or ["run"])]
            network.start(command, box.environment | service["environment"], box.root)
        assert "worker" in box.wait_for("CHUNK_DONE")[0]
        assert "NOAUTH" in network.run(["redis-cli", "ping"]).stdout
