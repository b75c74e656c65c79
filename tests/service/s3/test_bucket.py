"""The real client, against a store that refuses as Amazon's documentation says it does."""

import json
import os
import shutil
import ssl
from pathlib import Path

import pytest
from boto3.s3.transfer import TransferConfig

from pdfmill.commands.doctor.s3 import check_s3
from pdfmill.errors import ConfigError
from pdfmill.service.s3 import bucket, loop, mirror, source
from tests.support.certificates import self_signed
from tests.support.command import pdfmill
from tests.support.fake_s3 import FakeS3
from tests.support.pdfs import make_pdf

A, B = (make_pdf(1, label) for label in "ab")
IN, OUT = {"s3_input": "s3://b/in"}, {"s3_output": "s3://b/out"}
ONLY_WRITES = {"GetObject", "ListBucket"}


@pytest.fixture(autouse=True)
def _own_credentials(monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "CONFIG_FILE", "SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(f"AWS_{name}", name.lower())
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(loop, "_LONGEST_WAIT", 0.01)
    for module in (mirror, source):
        monkeypatch.setattr(module, "LOOK_EVERY", 0.01)


@pytest.fixture
def s3(monkeypatch):
    with FakeS3() as store:
        monkeypatch.setenv("AWS_ENDPOINT_URL", store.url)
        yield store


def doctor(mill, **settings):
    [finding] = check_s3(mill.settings(**settings))
    return finding.level


def lose(mill, *folders):
    for folder in folders:
        shutil.rmtree(mill.root / folder)


@pytest.mark.parametrize("denied", [set(), ONLY_WRITES], ids=["reading", "write-only"])
def test_after_the_queue_and_folders_are_lost_a_namesake_overwrites_nothing(mill, s3, denied):
    s3.denied = denied
    mill.drop("sub/scan.pdf", A)
    mill.once(**OUT, formats="md")
    first = s3.under("out/")
    lose(mill, ".pdfmill", "outputs", "completed")
    mill.drop("sub/scan.pdf", B)
    mill.once(**OUT, formats="md")

    both = s3.under("out/")
    assert (first.items() < both.items(), len(both)) == (True, 6)
    [second] = (json.loads(both[n]) for n in both.keys() - first.keys() if n.endswith(".json"))
    assert both[f"completed/{second['completed_file']}"] == B
    assert second["markdown"] == mill.result("sub/scan")["markdown"]
    pdfmill("forget", "sub/scan.pdf", "--yes")
    mill.once(**OUT)
    assert s3.under("out/") == first


def test_after_the_queue_alone_is_lost_its_objects_are_known_again(mill, s3):
    mill.drop("scan.pdf", A)
    mill.once(**OUT)
    lose(mill, ".pdfmill")
    mill.once(**OUT)
    assert sorted(s3.under("out/")) == ["completed/scan.pdf", "outputs/scan.json"]


def test_a_result_whose_original_has_left_the_bucket_is_not_overwritten(mill, s3):
    s3.denied = ONLY_WRITES
    s3.put("out/outputs/scan.json", b"earlier")
    mill.drop("scan.pdf", A)
    mill.once(**OUT)
    assert s3.objects.pop("out/outputs/scan.json") == [b"earlier"]
    assert ["/~" in name for name in s3.objects] == [True, True]


def test_a_store_that_can_neither_be_read_nor_check_a_name_gets_no_upload(mill, s3):
    s3.denied, s3.honours_conditions = ONLY_WRITES, False
    s3.put("out/completed/scan.pdf", B)
    mill.drop("scan.pdf", A)
    with pytest.raises(ConfigError, match="s3:GetObject"):
        mill.once(**OUT)
    assert (doctor(mill, **OUT), s3.under("out/")) == ("fault", {"completed/scan.pdf": B})


def test_a_bucket_with_object_lock_gets_its_checksums_for_parts_too(mill, s3, monkeypatch):
    s3.is_locked = True
    monkeypatch.setattr(bucket, "_TRANSFER", TransferConfig(2000, use_threads=False))
    mill.drop("large.pdf", large := make_pdf(9))
    mill.once(**OUT)
    mill.drop("small.pdf", A)
    mill.once(**OUT)
    assert s3.under("out/completed/") == {"large.pdf": large, "small.pdf": A}


def test_doctor_tries_what_the_daemon_will_do_and_leaves_nothing(mill, s3):
    s3.put("in/a.pdf", A)
    assert (doctor(mill, **IN), doctor(mill, **OUT), list(s3.objects)) == ("ok", "ok", ["in/a.pdf"])
    for action, side in (("GetObject", IN), ("PutObject", OUT), ("DeleteObject", OUT)):
        s3.denied = {action}
        assert doctor(mill, **side) == "fault"


@pytest.mark.parametrize("denied", ["ListBucketVersions", "GetObjectVersion"])
def test_a_versioned_bucket_gives_its_current_objects_without_the_optional_rights(mill, s3, denied):
    s3.is_versioned, s3.denied = True, {denied}
    for content in (A, B):
        s3.put("in/a.pdf", content)
    tally = mill.once(**IN)
    assert (tally.ok, tally.failed, (mill.completed / "a.pdf").read_bytes()) == (1, 0, B)


def test_an_object_under_a_disabled_key_is_named_and_holds_up_no_other(mill, s3):
    for name in ("a", "b"):
        s3.put(f"in/{name}.pdf", A)
    s3.faults["in/a.pdf"] = 400, "KMS.DisabledException"
    assert (mill.once(**IN).failed, mill.files("completed")) == (1, ["b.pdf"])
    assert "KMS.DisabledException" in mill.service.intake.waiting["s3://b/in/a.pdf"]


def test_expired_credentials_pause_the_bucket_until_they_are_renewed(mill, s3, monkeypatch):
    def issue(year):
        keys = {"AccessKeyId": "a", "SecretAccessKey": "b", "SessionToken": "c", "Version": 1}
        Path("new").write_text(json.dumps(keys | {"Expiration": f"{year}-01-01T00:00:00Z"}))
        Path("new").replace("keys.json")

    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    Path("config_file").write_text("[default]\ncredential_process = cat keys.json\n")
    issue(2020)
    s3.put("in/a.pdf", A)
    with pytest.raises(ConfigError, match="have expired"):
        mill.once(**IN)
    mill.start(**IN)
    mill.wait_for("PAUSED", 2)
    issue(2120)
    mill.wait_for("DOC_DONE")


def test_a_broken_tls_record_in_mid_download_is_tried_again(mill, monkeypatch):
    def break_off(request):
        request.answer(A[:100], length=len(A))
        os.write(request.connection.fileno(), b"\x17\x03\x03\x00\x20" + bytes(32))
        request.close_connection = True
        s3.faults.clear()

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate := self_signed("localhost"))
    with FakeS3(tls=context) as s3:
        monkeypatch.setenv("AWS_ENDPOINT_URL", s3.url.replace("127.0.0.1", "localhost"))
        monkeypatch.setenv("AWS_CA_BUNDLE", str(certificate))
        s3.put("in/a.pdf", A)
        s3.faults["in/a.pdf"] = break_off
        assert mill.once(**IN).ok == 1
    assert "broke off" in mill.events.named("PAUSED")[0]["reason"]
