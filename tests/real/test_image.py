"""The image, built with no network on an imported Debian, and the compose files."""

import json
import os
import shutil
import subprocess
import tarfile

import pytest

from tests.real import fresh
from tests.real.rig import PATIENCE, installed
from tests.support.box import Folders
from tests.support.pdfs import make_pdf, page_text
from tests.support.waiting import wait_for

HOST_USER = 4321
SERVER = "docling_ocr_worker_cpu"


@pytest.fixture(scope="module")
def image(dockerd, tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    base = shutil.copy(fresh.debian(["python3-venv"]), folder / "base.tar")
    with tarfile.open(base, "a") as tar:
        tar.add(fresh.wheels(), "wheels")
    dockerd.docker("import", "--change=ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels", base, "base")
    source = fresh.copy_source(folder / "source")
    dockerd.docker("build", "--network=none", "--build-arg=BASE=base", "--tag=pdfmill", source)
    return "pdfmill"


def compose(dockerd, folder, *arguments):
    has_plugin = dockerd.docker("compose", "version", check=False)
    program = [installed("docker"), "compose"] if has_plugin else [installed("docker-compose")]
    done = subprocess.run(
        [*program, *arguments],
        cwd=folder,
        env=os.environ | dockerd.env,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert not done.returncode, done.stderr
    return done.stdout


def owned_by(user, folders):
    for folder in (folders.input, folders.outputs, folders.completed):
        folder.mkdir(exist_ok=True)
        os.chown(folder, user, user)
    return folders


def is_healthy(dockerd, name):
    """By the image's own check, which Docker itself runs only once a minute."""
    [container] = json.loads(dockerd.docker("inspect", name))
    _, check = container["Config"]["Healthcheck"]["Test"]
    return bool(dockerd.docker("exec", name, "sh", "-c", f"{check} && echo yes", check=False))


def test_the_image_converts_as_an_ordinary_user_and_knows_its_own_health(dockerd, image, tmp_path):
    folders = owned_by(1000, Folders(tmp_path))
    folders.drop("a.pdf", make_pdf(2))
    volumes = [f"--volume={tmp_path}/{n}:/data/{n}" for n in ("input", "outputs", "completed")]

    dockerd.docker("run", "--detach", "--name=alone", "--network=none", *volumes, image)

    wait_for((folders.completed / "a.pdf").exists, "the conversion", PATIENCE)
    assert page_text(2) in folders.result("a")["markdown"]
    assert (folders.outputs / "a.json").stat().st_uid == 1000
    assert "builtin read a page" in dockerd.docker("exec", "alone", "pdfmill", "doctor")
    assert is_healthy(dockerd, "alone")
    dockerd.docker("kill", "--signal=STOP", "alone")
    assert not is_healthy(dockerd, "alone")
    dockerd.docker("kill", "--signal=CONT", "alone")
    dockerd.docker("stop", "alone")
    assert dockerd.docker("inspect", "--format={{.State.ExitCode}}", "alone") == "0"


def test_the_compose_files_are_valid(dockerd):
    alone = ("--file=docker-compose.yml",)
    scaled = (*alone, "--file=docker-compose.rq.yml")

    services = [
        set(compose(dockerd, fresh.PROJECT, *files, "config", "--services").split())
        for files in (alone, scaled)
    ]

    assert services == [{"docling", "pdfmill"}, {"docling", "pdfmill", "redis", "worker"}]


def test_compose_converts_through_a_watched_server_into_files_of_the_hosts_user(
    dockerd, image, tmp_path, request
):
    folders = owned_by(HOST_USER, Folders(tmp_path))
    url = dockerd.run_docling(SERVER, "--memory=4g")
    request.addfinalizer(lambda: dockerd.docker("rm", "--force", SERVER))
    files = ["docker-compose.yml", "docker-compose.watch.yml"]
    for name in files:
        shutil.copy(fresh.PROJECT / name, tmp_path)
    # This engine has no bridge and its own socket, and the server's image cannot be pulled.
    local = {
        "network_mode": "host",
        "container_name": "mill",
        "environment": {"PDFMILL_URL": url},
        "volumes": [f"{dockerd.socket}:/var/run/docker.sock"],
    }
    (tmp_path / "local.yml").write_text(json.dumps({"services": {"pdfmill": local}}))
    (tmp_path / ".env").write_text(f"COMPOSE_FILE={':'.join(files)}:local.yml\n")

    compose(dockerd, tmp_path, "up", "--detach", "--no-deps", "--no-build", "pdfmill")
    request.addfinalizer(lambda: dockerd.docker("rm", "--force", "mill"))
    folders.drop("a.pdf", make_pdf(2))
    folders.drop("bad.pdf", b"This is no PDF.\n%%EOF\n")

    made = ("completed/a.pdf", "outputs/a.json", "failed/bad.pdf", "logs/extract.log")
    wait_for(lambda: all((tmp_path / name).exists() for name in made), "the files", PATIENCE)
    assert {(tmp_path / name).stat().st_uid for name in made} == {HOST_USER}
    assert folders.result("a")["engine"]["name"] == "docling-serve"
    assert is_healthy(dockerd, "mill")
    [engine] = json.loads(dockerd.docker("exec", "mill", "pdfmill", "status", "--json"))["engines"]
    assert engine["memory"]["limit"] == 4 * 2**30
    report = dockerd.docker("exec", "mill", "pdfmill", "doctor")
    assert f"{SERVER} is watched, and limited to 4 GiB" in report
    assert "docling-serve 1.38.2 is ready" in report
    dockerd.docker("restart", "--time=1", SERVER)
    log = tmp_path / "logs/extract.log"
    wait_for(lambda: "CONTAINER_RESTART" in log.read_text(), "the restart to be seen")
