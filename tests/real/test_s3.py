"""`--s3-input` and `--s3-output` with the real client, against SeaweedFS."""

import contextlib
import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.real import rig
from tests.support.pdfs import make_pdf
from tests.support.waiting import free_port, wait_for

KEY, SECRET = "AKIAPDFMILLTEST", "not-to-be-logged"
WRITER = "AKIAPDFMILLWRITER"
BUCKETS = (f"bucket{number}" for number in count())


class Seaweed(rig.Process):
    def __init__(self, config):
        ports = {
            f"{part}.port{kind}": free_port()
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        }
        self.environment = {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        flags = "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3"
        flags += " -s3.port.iceberg=0 -volume.max=100 -master.volumeSizeLimitMB=64"
        rights = {KEY: ["Admin"], WRITER: ["Write"]}
        identities = [
            {"name": key, "credentials": [{"accessKey": key, "secretKey": SECRET}], "actions": may}
            for key, may in rights.items()
        ]
        config.write_text(json.dumps({"identities": identities}))
        flags += f" -s3.config={config}"
        command = [f"{rig.CACHE}/seaweedfs/bin/weed", "server", *flags.split()]
        super().__init__([*command, *(f"-{k}={v}" for k, v in ports.items())], self.environment)
        self.client = boto3.client(
            "s3",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
            config=Config(proxies={}, retries={"total_max_attempts": 1}),
        )

    def new_bucket(self, **options):
        name = next(BUCKETS)
        self._insist(self.client.create_bucket, Bucket=name, **options)
        self.put(name, "probe", b"-")
        self._insist(self.client.delete_object, Bucket=name, Key="probe")
        return name

    def put(self, bucket, key, content):
        self._insist(self.client.put_object, Bucket=bucket, Key=key, Body=content)

    def _insist(self, call, **arguments):
        """SeaweedFS answers with errors as it starts, and again while it adds volumes."""

        def succeeds():
            with contextlib.suppress(BotoCoreError, ClientError):
                return call(**arguments)

        self.wait_until(succeeds, "SeaweedFS")

    def objects(self, bucket, prefix):
        def read(key):
            body = self.client.get_object(Bucket=bucket, Key=key)["Body"]
            return key.removeprefix(prefix), body.read()

        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
        keys = [key for key in pages.search("Contents[].Key") if key and not key.endswith("/")]
        with ThreadPoolExecutor(4) as pool:
            return dict(pool.map(read, keys))


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with Seaweed(tmp_path_factory.mktemp("seaweed") / "s3.json") as server:
            yield server


@pytest.fixture
def bucket(s3, box):
    name = s3.new_bucket()
    box.environment |= s3.environment | {
        "PDFMILL_ENGINE": "scripted",
        "PDFMILL_S3_INPUT": f"s3://{name}/in",
        "PDFMILL_S3_OUTPUT": f"s3://{name}/out",
    }
    return name


def folders(box):
    names = [f"{top}/{name}" for top in ("outputs", "completed") for name in box.files(top)]
    return {name: (box.root / name).read_bytes() for name in names}


@pytest.mark.timeout(900)
def test_1200_objects_go_in_and_out_once_though_both_ends_are_killed(s3, bucket, box):
    pdfs = {f"{n % 7}/{n}.pdf": make_pdf(1, f"n{n}") for n in range(1200)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: s3.put(bucket, f"in/{name}", pdfs[name]), pdfs))

    def has_completed(least):
        return wait_for(lambda: len(box.files("completed")) >= least, f"{least} documents", 600)

    daemon = box.start()
    has_completed(200)
    daemon.kill()
    daemon.wait()
    daemon = box.start()
    has_completed(500)
    s3.kill()
    assert {each["cause"] for each in box.wait_for("PAUSED", 2)} == {"s3_input", "s3_output"}
    assert "AWS_ENDPOINT_URL" in box.run("status").stdout
    s3.start()
    has_completed(900)
    daemon.kill()
    daemon.wait()
    assert box.run("run", "--once", timeout=600).returncode == 0

    assert {name: (box.completed / name).read_bytes() for name in box.files("completed")} == pdfs
    assert max(Counter(each["doc"] for each in box.events().named("DOC_QUEUED")).values()) == 1
    assert max(Counter(each["doc"] for each in box.events().named("DOC_DONE")).values()) == 1
    assert box.events().named("DOC_FAILED") == box.files("input") == []
    assert s3.objects(bucket, "out/") == folders(box)
    assert s3.objects(bucket, "in/") == pdfs


def test_a_versioned_bucket_gives_each_version_in_order_and_forget_reaches_it(s3, bucket, box):
    box.environment["PDFMILL_S3_OUTPUT"] = f"s3://{(copies := s3.new_bucket())}"
    name, versions = "ü +%?#&/a b.pdf", [make_pdf(1, label) for label in "abc"]
    s3.put(bucket, f"in/{name}", versions[0])
    assert box.run("run", "--once").returncode == 0
    s3.client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    for content in versions[1:]:
        s3.put(bucket, f"in/{name}", content)
    s3.put(bucket, "in/deleted.pdf", versions[0])
    s3.client.delete_object(Bucket=bucket, Key="in/deleted.pdf")

    assert box.run("run", "--once").returncode == 0
    done = box.events().named("DOC_DONE")
    assert [(box.root / each["moved"]).read_bytes() for each in done] == versions
    assert box.run("forget", done[0]["id"], "--yes").returncode == 0
    assert box.run("run", "--once").returncode == 0
    assert len(folders(box)) == 4
    assert s3.objects(copies, "") == folders(box)


def test_a_version_that_was_passed_over_never_overwrites_a_newer_one(s3, bucket, box):
    s3.client.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    old, new = make_pdf(9, "old"), make_pdf(1, "new")
    for content in (old, new):
        s3.put(bucket, "in/a.pdf", content)
    assert box.run("run", "--once", f"--max-size={len(new)}").returncode == 1
    assert box.run("run", "--once", "--on-collision=overwrite").returncode == 0
    assert (box.completed / "a.pdf").read_bytes() == new


def test_wrong_keys_show_with_their_cure_fail_no_document_and_are_mended_without_a_restart(
    s3, bucket, box
):
    keys = box.root / "credentials"
    keys.write_text(f"[default]\naws_access_key_id={KEY}\naws_secret_access_key={SECRET}-wrong\n")
    del box.environment["AWS_ACCESS_KEY_ID"], box.environment["AWS_SECRET_ACCESS_KEY"]
    box.environment["AWS_SHARED_CREDENTIALS_FILE"] = str(keys)
    s3.put(bucket, "in/a.pdf", make_pdf(1, "a"))
    box.drop("b.pdf", make_pdf(1, "b"))

    once, doctor = box.run("run", "--once"), box.run("doctor")
    assert (once.returncode, box.files("completed")) == (2, ["b.pdf"])
    assert doctor.returncode
    box.start()
    box.wait_for("PAUSED", 4)
    status = box.run("status", "--json").stdout
    assert json.loads(status)["ready"]
    for said in (once.stderr, doctor.stdout, status):
        assert "AWS_SECRET_ACCESS_KEY" in said
        assert SECRET not in said
        assert KEY not in said

    keys.write_text(keys.read_text().replace("-wrong", ""))
    box.wait_for("RESUMED", 2)
    assert box.run("doctor").stdout.count("answers at 127.0.0.1") == 2
    wait_for(lambda: len(s3.objects(bucket, "out/")) == 4)


@pytest.mark.parametrize("keys", ["all", "write-only"])
def test_after_the_queue_and_folders_are_lost_a_namesake_overwrites_nothing(s3, bucket, box, keys):
    del box.environment["PDFMILL_S3_INPUT"]
    if keys == "write-only":
        box.environment["AWS_ACCESS_KEY_ID"] = WRITER
    pdfs = [make_pdf(1, label) for label in "ab"]
    for pdf in pdfs:
        box.drop("scan.pdf", pdf)
        assert box.run("run", "--once").returncode == 0
        for folder in (".pdfmill", "outputs", "completed"):
            shutil.rmtree(box.root / folder)
    objects = s3.objects(bucket, "out/")
    results = [json.loads(objects[name]) for name in sorted(objects) if name.endswith(".json")]
    assert [objects[f"completed/{each['completed_file']}"] for each in results] == pdfs
    assert len(objects) == 4


def test_a_bucket_with_object_lock_is_written_to_and_passes_doctor(s3, bucket, box):
    locked = s3.new_bucket(ObjectLockEnabledForBucket=True)
    rule = {"DefaultRetention": {"Mode": "GOVERNANCE", "Days": 1}}
    s3.client.put_object_lock_configuration(
        Bucket=locked, ObjectLockConfiguration={"ObjectLockEnabled": "Enabled", "Rule": rule}
    )
    box.environment["PDFMILL_S3_OUTPUT"] = f"s3://{locked}"
    s3.put(bucket, "in/a.pdf", make_pdf())
    assert box.run("doctor").stdout.count("answers at 127.0.0.1") == 2
    assert box.run("run", "--once").returncode == 0
    assert s3.objects(locked, "") == folders(box)
    assert f"s3://{bucket}/in/a.pdf" in box.run("forget", "a.pdf", "--yes").stdout
