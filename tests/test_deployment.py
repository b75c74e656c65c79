"""What the compose files and the Kubernetes manifests give pdfmill."""

from pathlib import Path

import pytest
import yaml

from pdfmill.settings import Settings

PROJECT = Path(__file__).parents[1]


@pytest.mark.parametrize("file", sorted(PROJECT.glob("docker-compose*.yml")), ids=lambda f: f.name)
def test_dockers_socket_is_mounted_only_by_the_file_that_names_a_container_to_watch(file):
    service = yaml.safe_load(file.read_text())["services"].get("pdfmill", {})
    has_socket = any("docker.sock" in volume for volume in service.get("volumes", ()))
    watches = service.get("environment", {}).get("PDFMILL_CONTAINER", "[]") != "[]"
    assert has_socket == watches == (file.name == "docker-compose.watch.yml")


@pytest.mark.parametrize("overlay", [None, "builtin"])
def test_a_pod_has_room_for_its_children_at_their_limit(overlay):
    deployment = next(yaml.safe_load_all((PROJECT / "k8s/base/pdfmill/pdfmill.yaml").read_text()))
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    limits = container["resources"]["limits"]
    if overlay:
        patches = yaml.safe_load(
            (PROJECT / f"k8s/overlays/{overlay}/kustomization.yaml").read_text()
        )
        limits = yaml.safe_load(patches["patches"][0]["patch"])[0]["value"]["limits"]
    variables = {each["name"]: each.get("value") for each in container["env"]}
    child = Settings(chunk_memory=variables.get("PDFMILL_CHUNK_MEMORY", "4GiB")).chunk_memory
    children = int(limits["cpu"]) + 1  # One for each core, and one that opens or assembles.
    assert children * child < int(limits["memory"].removesuffix("Gi")) * 2**30
