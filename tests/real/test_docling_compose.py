"""The compose files' commands and environments, run as real processes, and the real models.

No image is pulled: the server comes from its virtual environment, and pdfmill from this one.
"""

import contextlib
import io
import json
import os
import re
import subprocess

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.real import rig
from tests.real.backlog import assert_each_page_once, drop, scan_of
from tests.real.fresh import PROJECT
from tests.real.network import DOCLING_IMAGE, PDFMILL, Network

MODELS = ("ibm-granite/granite-docling-258M", "HuggingFaceTB/SmolVLM-256M-Instruct")
UNREACHABLE_PROXY = {"http_proxy": "http://127.0.0.1:9"}
"""Docker hands the host's proxy to every container."""


def resolved(*overrides, key=""):
    """The services, as `docker compose config` gives them."""
    files = [f"--file={PROJECT}/docker-compose{name}.yml" for name in ("", *overrides)]
    command = [rig.installed(rig.CACHE / "kubernetes/bin/docker-compose"), "--env-file=/dev/null"]
    said = subprocess.check_output(
        [*command, *files, "config", "--format=json"],
        env=os.environ | ({"PDFMILL_API_KEY": key} if key else {}),
    )
    return json.loads(said)["services"]


class Stack:
    """One process for each service but pdfmill, which each test starts."""

    def __init__(self, network, services, env):
        self.network, self._mill = network, services.pop("pdfmill")
        if redis := services.pop("redis", None):
            check = redis["healthcheck"]["test"][1:]
            network.start(redis["command"]).wait_until(lambda: self._passes(check), "Redis")
        started = {
            name: network.start(service["command"], env | service["environment"])
            for name, service in services.items()
        }
        check = services["docling"]["healthcheck"]["test"][1:]
        started["docling"].wait_until(lambda: self._passes(check), "docling-serve")

    def start(self, box, *flags):
        return self.network.start([*PDFMILL, "run", *flags], self._environment(), box.root)

    def run_once(self, box, *flags, **env):
        command = [*PDFMILL, "run", "--once", *flags]
        return self.network.run(command, self._environment() | env, box.root)

    def _environment(self):
        return UNREACHABLE_PROXY | self._mill["environment"] | {"PDFMILL_SETTLE": "0"}

    def _passes(self, check):
        return not self.network.run(check, DOCLING_IMAGE | UNREACHABLE_PROXY).returncode


@contextlib.contextmanager
def compose_up(*overrides, key="", **env):
    with Network() as network:
        yield Stack(network, resolved(*overrides, key=key), DOCLING_IMAGE | env)


def dropped_on_a_daemon(stack, box, pdf, *flags):
    """The result of `pdf`, dropped while the daemon runs."""
    daemon = stack.start(box, *flags)
    daemon.wait_until(lambda: box.events().named("RUN_START"), "the daemon")
    box.drop("page.pdf", pdf)
    ends = ("DOC_DONE", "DOC_FAILED", "PAUSED")
    [end] = daemon.wait_until(lambda: [e for e in box.events() if e["event"] in ends], "the result")
    daemon.kill()
    assert end["event"] == "DOC_DONE", end
    return box.result("page")


def test_logs_rotate_and_pdfmills_image_is_never_pulled():
    services = resolved(".rq", ".gpu")
    assert services.keys() == {"docling", "pdfmill", "redis", "worker"}
    assert {service["logging"]["driver"] for service in services.values()} == {"local"}
    assert services["pdfmill"]["pull_policy"] == "build"
    [gpu] = services["docling"]["deploy"]["resources"]["reservations"]["devices"]
    assert gpu["capabilities"] == ["gpu"]


@pytest.mark.parametrize(
    ("overrides", "key"),
    [((), "a $key with 'signs'"), ((".rq",), ""), ((".rq",), "a-key")],
    ids=["key", "rq", "rq and key"],
)
def test_the_stack_converts_and_asks_for_a_key_only_if_one_is_set(box, overrides, key):
    documents = drop(box, first=12)
    with compose_up(*overrides, key=key) as stack:
        assert stack.run_once(box).returncode == 0
        assert stack.run_once(box, PDFMILL_API_KEY="wrong").returncode == (2 if key else 0)
    assert_each_page_once(box, documents)


@pytest.fixture(scope="module")
def models():
    """A cache that holds the two models, and nothing else."""
    script = "import sys, huggingface_hub as hub; [*map(hub.snapshot_download, sys.argv[1:])]"
    folder = rig.CACHE / "models"
    command = [rig.DOCLING_VENV / "bin/python", "-c", script, *MODELS]
    env = {"HF_HUB_CACHE": str(folder), "HF_HUB_DISABLE_TELEMETRY": "1"}
    subprocess.run(command, env=os.environ | env, check=True)
    return folder


def illustrated_page():
    photograph = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(photograph).ellipse((100, 50, 300, 250), fill="red")
    canvas = Canvas(buffer := io.BytesIO(), (420, 420))
    canvas.drawString(40, 380, "The sign is shown below.")
    canvas.drawImage(ImageReader(photograph), 70, 120, 280, 210)
    canvas.drawString(40, 60, "It hangs by the gate.")
    canvas.save()
    return buffer.getvalue()


def report():
    """A page with a heading and a table, and one of prose."""
    canvas = Canvas(buffer := io.BytesIO())
    canvas.setFont("Helvetica-Bold", 20)
    canvas.drawString(72, 760, "Rainfall in May")
    canvas.setFont("Helvetica", 12)
    canvas.drawString(
        72, 725, "The gauges in three towns were read at dawn on each day of the month."
    )
    canvas.grid([72, 200, 320, 440], [690, 666, 642, 618, 594])
    rows = ("Town Days Millimetres", "Ashford 12 48.5", "Bray 9 31.0", "Corvale 17 102.3")
    for y, row in zip(range(674, 0, -24), rows, strict=False):
        for x, cell in zip((78, 206, 326), row.split(), strict=True):
            canvas.drawString(x, y, cell)
    canvas.drawString(72, 560, "Corvale was the wettest.")
    canvas.showPage()
    canvas.drawString(72, 600, "The gauges will be read again on each day of the next month.")
    canvas.save()
    return buffer.getvalue()


@pytest.fixture(scope="module")
def stack(models):
    # docling's four threads, spinning as they wait, crawl on fewer cores or a busy machine.
    threads = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "PASSIVE"}
    with compose_up(HF_HUB_CACHE=str(models), **threads) as stack:
        yield stack


class TestWithNoKey:
    def test_the_stack_converts(self, stack, box):
        documents = drop(box, first=12)
        assert stack.run_once(box).returncode == 0
        assert_each_page_once(box, documents)

    @pytest.mark.parametrize("language", ["eng", "ja", "zh"])
    def test_a_language_is_spelt_as_for_the_built_in_engine(self, stack, box, language):
        box.drop("scan.pdf", scan_of("Invoice for seven lamps"))
        assert stack.run_once(box, "--ocr-lang", language).returncode == 0
        assert box.result("scan")["markdown"].strip() == "Invoice for seven lamps"

    def test_a_language_with_no_model_is_refused_at_the_start(self, stack, box):
        drop(box, first=1)
        refused = stack.run_once(box, "--ocr-lang", "ru")
        assert (refused.returncode, box.events().named("SUBMIT")) == (2, [])
        assert "no model for that --ocr-lang" in refused.stderr

    def test_formulas_with_no_model_name_the_cure_and_fail_no_document(self, stack, box):
        drop(box, first=1)
        options = ("do_formula_enrichment=true", "code_formula_preset=codeformulav2")
        refused = stack.run_once(box, *(f"--docling-option={option}" for option in options))
        assert (refused.returncode, box.files("input")) == (2, ["first.pdf"])
        assert "the published image lacks" in refused.stderr

    def test_formulas_need_only_the_model_that_the_cure_names(self, stack, box):
        drop(box, first=1)
        assert stack.run_once(box, "--docling-option=do_formula_enrichment=true").returncode == 0

    def test_granite_docling_reads_a_heading_and_a_table(self, stack, box):
        flags = ("--docling-option=pipeline=vlm", "--chunk-timeout=900")
        result = dropped_on_a_daemon(stack, box, report(), *flags)
        print(result["markdown"], result["warnings"])
        assert result["sections"][0]["heading"] == "Rainfall in May"
        assert "| Bray | 9 | 31.0 |\n| Corvale | 17 | 102.3 |" in result["markdown"]
        assert result["markdown"].endswith("read again on each day of the next month.")
        # On some processors the model gives the table no cells, and pdfmill fills it in.
        for warning in result["warnings"]:
            assert warning["page"] == 1
            assert "left part of the page empty" in warning["message"]

    def test_smolvlm_describes_a_picture_in_its_place(self, stack, box):
        flags = ("--describe-pictures", "--ocr=off")
        result = dropped_on_a_daemon(stack, box, illustrated_page(), *flags)
        print(result["markdown"])
        before, description, after = result["markdown"].split("\n\n")
        assert (before, after) == ("The sign is shown below.", "It hangs by the gate.")
        assert re.fullmatch(r"\[Generated description of a picture: .*\bred\b.*\]", description)
