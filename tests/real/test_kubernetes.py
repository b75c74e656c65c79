"""The manifests, against a real API server and as real processes. No pod is run."""

import json
import re
import subprocess
import sys

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.real import rig
from tests.real.fresh import PROJECT
from tests.real.network import DOCLING_IMAGE, PDFMILL, Network
from tests.support.pdfs import make_pdf, page_text

BIN = rig.CACHE / "kubernetes/bin"
OVERLAYS = [".", "overlays/builtin", "overlays/s3", "overlays/workers"]
SECRETS = {
    "pdfmill-keys": {"http-key": "front", "docling-key": "back", "redis-password": "c0ffee"},
    "pdfmill-s3": {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "testtest",
        "AWS_ENDPOINT_URL": "http://s3:8333",
        "AWS_EC2_METADATA_DISABLED": "true",
    },
}


def containers(overlay):
    """The one container of each Deployment, by name."""
    built = subprocess.check_output([BIN / "kubectl", "kustomize", PROJECT / "k8s" / overlay])
    deployments = (item for item in yaml.safe_load_all(built) if item["kind"] == "Deployment")
    return {
        item["metadata"]["name"]: item["spec"]["template"]["spec"]["containers"][0]
        for item in deployments
    }


@pytest.fixture(scope="module")
def network():
    with Network() as network:
        yield network


@pytest.fixture(scope="module")
def kubectl(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (folder / "key").write_bytes(key)
    (folder / "tokens").write_text("token,admin,1,system:masters\n")
    etcd = network.start([rig.installed(BIN / "etcd")])
    server = network.start(
        [
            *(BIN / "kube-apiserver", "--etcd-servers=http://127.0.0.1:2379"),
            *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
            *("--cert-dir=.", f"--token-auth-file={folder}/tokens"),
            f"--service-account-key-file={folder}/key",
            f"--service-account-signing-key-file={folder}/key",
            *("--service-account-issuer=https://test", "--service-cluster-ip-range=10.0.0.0/24"),
        ]
    )

    def kubectl(*arguments):
        login = ("--server=https://127.0.0.1:6443", "--insecure-skip-tls-verify", "--token=token")
        own = ("--kubeconfig=/dev/null", f"--cache-dir={folder}", "--warnings-as-errors")
        return network.run([BIN / "kubectl", *login, *own, *arguments])

    server.wait_until(lambda: not kubectl("get", "--raw=/readyz").returncode, "the API server")
    yield kubectl
    server.kill()
    etcd.kill()


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_api_server_takes_it_with_no_warning_at_the_restricted_level(kubectl, overlay):
    applied = kubectl("apply", "--validate=strict", "--kustomize", PROJECT / "k8s" / overlay)
    assert (applied.returncode, applied.stderr) == (0, "")
    lax = kubectl("create", "deployment", "lax", "--image=x", "-n=pdfmill", "--dry-run=server")
    assert 'would violate PodSecurity "restricted' in lax.stderr


class Pod:
    """A container's command, run with its environment as the kubelet would make it."""

    def __init__(self, network, container, cwd=None):
        self.network, self.container, self.env = network, container, {}
        for source in container.get("envFrom", ()):
            self.env |= SECRETS[source["secretRef"]["name"]]
        for variable in container["env"]:
            if secret := variable.get("valueFrom", {}).get("secretKeyRef"):
                self.env[variable["name"]] = SECRETS[secret["name"]][secret["key"]]
            else:
                self.env[variable["name"]] = self._expanded(variable["value"])
        words = [*container.get("command", PDFMILL), *container.get("args", ())]
        self.env |= DOCLING_IMAGE if "docling-serve" in container["image"] else {}
        self.process = network.start(map(self._expanded, words), self.env, cwd)

    def wait_until_ready(self):
        for name in ("startupProbe", "readinessProbe", "livenessProbe"):
            if probe := self.container.get(name):
                self.process.wait_until(lambda probe=probe: self._passes(probe), name)

    def _expanded(self, text):
        return re.sub(r"\$\((\w+)\)", lambda found: self.env[found[1]], text)

    def _passes(self, probe):
        if "exec" in probe:
            return not self.network.run(probe["exec"]["command"], self.env).returncode
        ports = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        if get := probe.get("httpGet"):
            return self.network.answers(f"http://127.0.0.1:{ports[get['port']]}{get['path']}")
        connect = f"</dev/tcp/127.0.0.1/{ports[probe['tcpSocket']['port']]}"
        return not self.network.run(["bash", "-c", connect]).returncode


@pytest.fixture(scope="module")
def _docling(network):
    base = containers("base")
    Pod(network, base["redis"]).wait_until_ready()
    for pod in [Pod(network, base["docling"]), Pod(network, base["worker"])]:
        pod.wait_until_ready()


@pytest.fixture
def start_pdfmill(network, box):
    """When the test is over, it must stop well within its grace period."""
    pods = []

    def start(overlay):
        pods.append(Pod(network, containers(overlay)["pdfmill"], box.root))
        pods[-1].wait_until_ready()
        return pods[-1].process

    yield start
    for pod in pods:
        pod.process.process.terminate()
        assert pod.process.process.wait(30) == 0


@pytest.mark.usefixtures("_docling")
@pytest.mark.parametrize(
    ("overlay", "engine"), [(".", "docling-serve"), ("overlays/builtin", "builtin")]
)
def test_an_upload_is_converted(network, box, start_pdfmill, overlay, engine):
    start_pdfmill(overlay)
    (box.root / "a.pdf").write_bytes(make_pdf(12))
    curl = ["curl", "-s", "-F", "file=@a.pdf", "http://localhost:8080/v1/documents?wait=300"]
    assert "unauthorized" in network.run(curl, cwd=box.root).stdout
    result = json.loads(network.run([*curl, "--header", "X-Api-Key: front"], cwd=box.root).stdout)
    assert (result["engine"]["name"], result["status"]) == (engine, "success")
    assert page_text(12) in result["markdown"]
    assert [event for event in box.events() if event["level"] != "info"] == []


@pytest.mark.usefixtures("_docling")
def test_the_s3_overlay_converts_from_a_bucket_into_it(network, box, start_pdfmill):
    def s3(call):
        script = f"import boto3; s3 = boto3.client('s3'); print({call})"
        done = network.run([sys.executable, "-c", script], SECRETS["pdfmill-s3"], box.root)
        return not done.returncode and done.stdout

    flags = "-dir=. -ip=127.0.0.1 -master.telemetry=false -volume.port=8081 -s3 -s3.port.iceberg=0"
    command = [rig.CACHE / "seaweedfs/bin/weed", "server", *flags.split(), "-volume.max=100"]
    store = network.start([*command, "-master.volumeSizeLimitMB=64"], SECRETS["pdfmill-s3"])
    (box.root / "a.pdf").write_bytes(make_pdf(2))
    store.wait_until(lambda: s3("s3.create_bucket(Bucket='example-bucket')"), "SeaweedFS")
    store.wait_until(lambda: s3("s3.upload_file('a.pdf', 'example-bucket', 'inbox/a.pdf')"), "room")

    daemon = start_pdfmill("overlays/s3")

    read = "s3.get_object(Bucket='example-bucket', Key='converted/outputs/a.json')['Body'].read()"
    daemon.wait_until(lambda: box.events().named("DOC_DONE"), "the conversion")
    result = json.loads(daemon.wait_until(lambda: s3(f"{read}.decode()"), "the upload"))
    assert (result["engine"]["name"], result["pages"]) == ("docling-serve", 2)


def test_the_workers_overlay_has_a_worker_read_a_file(box):
    parts = containers("overlays/workers")
    box.drop("a.pdf", make_pdf())
    with Network() as network:
        Pod(network, parts["redis"]).wait_until_ready()
        Pod(network, parts["pdfmill-worker"])
        Pod(network, parts["pdfmill"], box.root)
        assert "worker" in box.wait_for("CHUNK_DONE")[0]
