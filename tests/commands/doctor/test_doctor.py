import importlib
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from pdfmill.cli import application
from pdfmill.commands.doctor import examine, folders, service
from pdfmill.commands.doctor.service import check_hooks, check_listen, check_sandbox, read_unit
from pdfmill.engines.protocol import Machine
from pdfmill.errors import AttemptError
from pdfmill.model import Page
from pdfmill.service.report.status import Daemon, Workers
from pdfmill.settings import Settings
from tests.support.fake_docker import FakeDocker
from tests.support.fake_docling import FakeDocling
from tests.support.waiting import free_port, wait_for

DOCTOR = ["doctor", "--engine", "stub", "--state", "state"]  # Never an installed service.


@pytest.fixture
def findings(mill):
    """A function from settings to what the doctor finds, by topic."""
    importlib.import_module("stub").Stub.script = mill.engine
    return lambda **given: {each.topic: each for each in examine(mill.settings(**given), None)}


def test_a_sound_set_up_passes_on_a_real_conversion_and_nothing_is_created(findings, mill):
    result = CliRunner().invoke(application("doctor"), DOCTOR)

    assert result.exit_code == 0
    assert [request.ocr for request in mill.engine.requests] == ["off", "force"]
    assert list(mill.root.iterdir()) == [mill.input]


def test_a_fault_is_printed_with_its_cure_and_fails_the_command(findings, mill):
    (mill.root / "file").touch()

    result = CliRunner().invoke(application("doctor"), [*DOCTOR, "--output", "file/out"])

    assert result.exit_code == 2
    assert "Move the file away, or give another --output." in result.stdout
    assert "1 fault" in result.stdout


def test_an_engine_that_crashes_or_finds_no_text_is_a_fault(findings, mill):
    def crash(job, pages):
        raise AttemptError("crashed")

    for behaviour in (crash, lambda job, pages: [Page(1, ())]):
        mill.engine.on_convert = behaviour
        assert findings()["engine"].level == "fault"


@pytest.mark.parametrize(
    ("given", "topic", "words"),
    [
        ({"engine": "nonesuch"}, "engine", "nonesuch"),
        ({"output": "input/out"}, "layout", "separate folders"),
        ({"password_file": "missing.txt"}, "passwords", "missing.txt"),
    ],
)
def test_a_wrong_setting_is_a_fault(findings, given, topic, words):
    found = findings(**given)[topic]

    assert found.level == "fault"
    assert words in found.text


def test_a_network_filesystem_suits_the_input_and_not_the_state(findings, monkeypatch):
    monkeypatch.setattr(folders, "filesystem_of", lambda _: "nfs4")

    found = findings()

    assert (found["input"].level, found["state"].level) == ("ok", "fault")


def test_a_low_disk_is_a_warning(findings, monkeypatch):
    monkeypatch.setattr(folders, "is_low", lambda *_: True)

    assert "Free some space" in findings()["output"].fix


def test_too_few_inotify_watches_come_with_the_command_to_raise_them(mill):
    (mill.input / "a/b").mkdir(parents=True)
    (mill.root / "max_user_watches").write_text("2\n")
    (mill.root / "max_user_instances").write_text("99999\n")

    [found] = folders.check_watches(mill.input, mill.root)

    assert "sysctl fs.inotify.max_user_watches=6" in found.fix


def test_a_server_is_asked_for_its_version_and_whether_it_takes_the_key(findings):
    with FakeDocling(api_key="right") as server:
        remote = {"engine": "docling-serve", "url": server.url, "ocr": "off", "rate_limit": 0}
        wrong, right = findings(**remote, api_key="wrong"), findings(**remote, api_key="right")

    assert wrong["server"].level == "fault"
    assert "PDFMILL_API_KEY" in wrong["server"].text
    assert "takes the key" in right["server"].text
    assert right["engine"].level == "ok"
    assert "Docker does not answer" in right["Docker"].text


@pytest.mark.parametrize(
    ("name", "limit", "words"),
    [("a", 2**30, "limited to 1 GiB"), ("a", 0, "no memory limit"), ("b", 0, "no container b")],
)
def test_the_container_and_its_limit_are_looked_up(findings, mill, monkeypatch, name, limit, words):
    monkeypatch.setattr("stub.Stub.remote", True)
    with FakeDocker() as docker:
        monkeypatch.setenv("DOCKER_HOST", docker.host)
        docker.add("a", 1).limit = limit

        assert words in findings(container=[name])["Docker"].text


def test_a_port_in_use_is_a_fault_unless_the_daemon_is_running(mill):
    listen = f"127.0.0.1:{free_port()}"
    mill.start(listen=listen)
    wait_for(lambda: mill.events.named("LISTENING"))

    [ours] = check_listen(mill.settings(listen=listen))
    [others] = check_listen(mill.settings(listen=listen, state="another"))

    assert (ours.level, others.level) == ("ok", "fault")


def test_a_folder_that_the_sandbox_closes_is_named_with_the_line_to_add():
    unit = read_unit(
        "LoadState=loaded\nReadWritePaths=/srv/a -/srv/b\nBindPaths=/mnt/c d:/mnt/c d:rbind\n"
    )
    service = {"state": "/var/lib/pdfmill", "log": "/var/log/pdfmill/extract.log"}
    settings = Settings(
        input="/srv/a/in", output="/srv/b", completed="/mnt/c d", failed="/mnt/e", **service
    )

    [found] = check_sandbox(settings, unit)

    assert "BindPaths=/mnt/e " in found.fix


def test_a_hook_command_that_does_not_exist_is_reported():
    settings = Settings(on_done="no-such-program --flag", on_failed="sh -c true")
    assert [finding.topic for finding in check_hooks(settings)] == ["on-done"]


@pytest.mark.parametrize(
    ("machines", "levels"),
    [
        ((), ["warning"]),
        ((Machine("a", "1", 2, 0, None),), ["ok", "ok"]),
        ((Machine("a", "1", 2, 0, "It has no OCR."),), ["warning", "warning"]),
    ],
)
def test_a_daemons_workers_are_reported_where_the_shell_does_not_name_them(
    mill, monkeypatch, machines, levels
):
    refused = sum(bool(each.refused) for each in machines)
    workers = Workers(len(machines), refused, 2, 0, machines)
    status = SimpleNamespace(daemon=Daemon("running", pid=1), pauses=(), workers=workers)
    monkeypatch.setattr(service, "read_status", lambda *_: status)
    mill.once()

    found = [e for e in service.check_daemon(mill.settings(), None) if e.topic == "workers"]

    assert [each.level for each in found] == levels
    assert "PDFMILL_WORKERS" in found[-1].text
