"""Engines: a real conversion of one page on each, and the memory that they draw on."""

import contextlib
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from pdfmill.commands.doctor.finding import Finding
from pdfmill.converter.opening.sample import SAMPLE_TEXT, sample_pdf
from pdfmill.converter.text.languages import SCRIPTS, how_to_install, other_scripts
from pdfmill.engines.protocol import Job, Machine, Request
from pdfmill.errors import ConfigError, PdfmillError
from pdfmill.model import Ocr
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.engine_slots import BUILTIN, EngineSlots
from pdfmill.scheduler.monitor.host import Host
from pdfmill.service.report.quantities import counted, share_of, size
from pdfmill.settings import Settings
from pdfmill.settings.passwords import check_password_files
from pdfmill.system.pauses import Pauses

_OLDEST_SERVER = (1, 30)
_LEAST_MEMORY = 2**30
_TIMEOUT = 120


def check_engines(settings: Settings) -> Iterator[Finding]:
    try:
        check_password_files(settings)
    except ConfigError as error:
        yield Finding("fault", "passwords", str(error), "Fix the file, or drop --password-file.")
    settings = settings.model_copy(update={"queue_timeout": min(settings.queue_timeout, _TIMEOUT)})
    try:
        pool = EnginePool(settings, Pauses())
    except PdfmillError as error:
        yield Finding("fault", "engine", str(error))
        return
    if settings.workers:
        yield from _check_redis(settings)
    with contextlib.closing(pool), tempfile.TemporaryDirectory(prefix="pdfmill-") as scratch:
        sample = Path(scratch, "sample.pdf")
        sample.write_bytes(sample_pdf())
        checked = set()
        for folder, engines in pool.by_folder.items():
            for slots in [each for each in engines.values() if each not in checked]:
                checked.add(slots)
                with_ocr = any(
                    s.engine == slots.name and s.ocr != "off" for s in engines.route.steps
                )
                for finding in _check_engine(slots, sample, with_ocr, engines.settings):
                    yield finding._replace(text=f"In {folder}/: " * bool(folder) + finding.text)
        if any(not slots.engine.remote for slots in pool.slots):
            yield _check_own_memory(settings)
        if any(slots.engine.remote for slots in pool.slots):
            yield from map(_check_container, settings.container)


def _check_engine(
    slots: EngineSlots, sample: Path, with_ocr: bool, settings: Settings
) -> Iterator[Finding]:
    topic = "server" if slots.engine.remote else "engine" if slots.machines is None else "workers"
    try:
        version = slots.engine.identify().version
        if slots.name == "docling-serve":
            yield _check_version(version, settings)
        yield from map(check_worker, slots.machines or ())
        topic = "engine"
        yield _convert(slots, sample, "off", settings)
        if with_ocr:
            topic = "OCR"
            yield _convert(slots, sample, "force", settings)
            if slots.name == BUILTIN and settings.ocr_engine == "rapidocr":
                yield _list_scripts(settings)
    except PdfmillError as error:
        yield Finding("fault", topic, f"{slots.name}: {error}")


def _check_redis(settings: Settings) -> Iterator[Finding]:
    from pdfmill.engines.workers.broker import Broker

    with contextlib.closing(Broker(settings)) as broker:
        if broker.saves_to_disk():
            text = f"{broker.place} saves to disk, where pages may outlast `forget`."
            yield Finding("warning", "workers", text, 'Start it with --save "" --appendonly no.')


def check_worker(worker: Machine) -> Finding:
    if worker.refused:
        fix = "Install there what the daemon has, and restart that worker."
        return Finding("warning", "workers", f"{worker.name} is refused. {worker.refused}", fix)
    return Finding("ok", "workers", f"{worker.name} has {counted(worker.slots, 'slot')}")


def _list_scripts(settings: Settings) -> Finding:
    text = "It reads Latin, Chinese and Japanese script"
    if languages := other_scripts(settings.ocr_lang):
        named = ", ".join(f"{name} ({SCRIPTS[name]})" for name in languages)
        return Finding("ok", "OCR", f"{text}, and with Tesseract {named}")
    return Finding("ok", "OCR", f"{text}. To add one such as Russian: {how_to_install('rus')}")


def _check_version(version: str, settings: Settings) -> Finding:
    numbers = tuple(map(int, re.findall(r"\d+", version)[:2]))
    if numbers and numbers < _OLDEST_SERVER:
        oldest = ".".join(map(str, _OLDEST_SERVER))
        text = f"docling-serve {version} is older than any that pdfmill is tested with."
        return Finding("warning", "server", text, f"Upgrade it to {oldest} or later.")
    key = "takes the key" if settings.api_key else "asks for no key"
    return Finding("ok", "server", f"docling-serve {version} is ready, and {key}")


def _convert(slots: EngineSlots, sample: Path, ocr: Ocr, settings: Settings) -> Finding:
    started = time.monotonic()
    request = Request(sample, (1,), 1, ocr, settings.ocr_lang)
    pages = slots.engine.convert(Job(request, min(settings.chunk_timeout, _TIMEOUT)))
    words = " ".join(block.text for page in pages for block in page.blocks).split()
    topic = "engine" if ocr == "off" else "OCR"
    # OCR may be set to another script than the sample's.
    if words == SAMPLE_TEXT.split() or (words and ocr != "off"):
        secs = time.monotonic() - started
        return Finding("ok", topic, f"{slots.name} read a page in {secs:.1f} s")
    text = f"{slots.name} did not find the text of a known-good page."
    return Finding("fault", topic, text, "Install the engine again, or try another --engine.")


def _check_own_memory(settings: Settings) -> Finding:
    memory = Host().read().memory
    assert memory
    if memory.limit < _LEAST_MEMORY:
        text = f"There is only {size(memory.limit)}, which is little for OCR."
        return Finding("warning", "memory", text, "Allow more, or set --max-inflight 1.")
    if memory.used >= settings.mem_high * memory.limit:
        text = f"{share_of(memory)} is in use, so chunks run one at a time."
        return Finding("warning", "memory", text, "Free some, or raise --mem-high.")
    return Finding("ok", "memory", f"{share_of(memory)} in use")


def _check_container(name: str) -> Finding:
    import docker
    from docker.errors import DockerException, NotFound

    unwatched = "so the server's memory is not watched."
    try:
        with contextlib.closing(docker.from_env(timeout=8)) as client:
            container = client.api.inspect_container(name)
    except NotFound:
        fix = "Give --container the name that `docker ps` shows."
        return Finding("warning", "Docker", f"There is no container {name}, {unwatched}", fix)
    except (DockerException, OSError, ValueError) as error:
        if "Permission denied" in str(error):
            fix = (
                "Add the user to the group docker, which amounts to root. "
                "For the service, install the drop-in systemd/docker.conf."
            )
            return Finding("warning", "Docker", f"Docker refuses this user, {unwatched}", fix)
        fix = "If the server runs in Docker on this machine, start Docker or set DOCKER_HOST."
        return Finding("warning", "Docker", f"Docker does not answer, {unwatched}", fix)
    if not (container.get("State") or {}).get("Running"):
        fix = "Start it, or give --container the name that `docker ps` shows."
        return Finding("warning", "Docker", f"{name} is not running, {unwatched}", fix)
    if not (limit := (container.get("HostConfig") or {}).get("Memory")):
        text = f"{name} has no memory limit, so a leak can take the whole machine."
        return Finding("warning", "Docker", text, "Set mem_limit, as docker-compose.yml does.")
    return Finding("ok", "Docker", f"{name} is watched, and limited to {size(limit)}")
