from dataclasses import replace

import pytest

from pdfmill.errors import ConfigError, UnavailableError
from pdfmill.service.s3.bucket import open_session
from pdfmill.store import feed
from tests.support.blocks import make_block
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf

A, B = (make_pdf(1, label) for label in "ab")
OUT = {"s3_output": "s3://b/out"}


def folders(mill):
    names = [f"{top}/{name}" for top in ("outputs", "completed") for name in mill.files(top)]
    return {name: (mill.root / name).read_bytes() for name in names}


def test_the_json_goes_up_last_and_comes_down_first(mill, store):
    picture = make_block("image", png=b"png")
    mill.engine.on_convert = lambda job, pages: [
        replace(p, blocks=(picture,), ocr=True) for p in pages
    ]
    mill.drop("sub/a.pdf", A)
    mill.once(**OUT, formats="md,pdf", images=True)
    assert store.under("out/") == folders(mill)
    uploads = store.keys_of("upload")
    assert (len(uploads), uploads[-1]) == (5, "out/outputs/sub/a.json")

    pdfmill("forget", "sub/a.pdf", "--yes")
    mill.once(**OUT)
    assert (store.objects, store.keys_of("delete")[0]) == ({}, "out/outputs/sub/a.json")
    assert b"sub/a" not in (mill.root / ".pdfmill/queue.db").read_bytes()


def test_it_catches_up_with_what_came_before_and_follows_redos_and_overwrites(mill, store):
    mill.drop("a.pdf", A)
    mill.once()
    mill.once(**OUT)
    assert (
        pdfmill("redo", "--engine=stub", "--formats=txt", "--s3-output=s3://b/out").returncode == 0
    )
    assert store.under("out/") == folders(mill)
    assert store.keys_of("upload").count("out/completed/a.pdf") == 1
    mill.drop("a.pdf", B)
    mill.once(**OUT, on_collision="overwrite")
    assert store.under("out/") == folders(mill)


def test_a_name_that_only_the_bucket_still_has_is_not_used_again(mill, store):
    for content in (A, B):
        mill.drop("scan.pdf", content)
        mill.once(**OUT)
        for name in folders(mill):
            (mill.root / name).unlink()
    assert store.under("out/completed/") == {"scan.pdf": A, "scan-2.pdf": B}


def test_a_file_that_was_taken_away_before_its_upload_is_warned_of(mill, store):
    mill.drop("a.pdf", A)
    mill.once()
    (mill.outputs / "a.json").unlink()
    mill.once(**OUT)
    [warning] = mill.events.named("S3_NOT_UPLOADED")
    assert (warning["file"].name, list(store.objects)) == ("a.json", ["out/completed/a.pdf"])


@pytest.mark.parametrize("deletes_kept_days", [90, -1])
def test_forget_reaches_an_upload_that_was_cut_short(mill, store, monkeypatch, deletes_kept_days):
    def refuse(call, key):
        if call == "upload" and key.endswith("a.json"):
            raise ConfigError("The keys are wrong.")

    monkeypatch.setattr(feed, "DELETES_KEPT_DAYS", deletes_kept_days)
    mill.drop("b.pdf", B)
    mill.once(**OUT)
    mill.drop("a.pdf", A)
    store.before = refuse
    with pytest.raises(ConfigError, match="keys are wrong"):
        mill.once(**OUT)
    assert "out/completed/a.pdf" in store.objects
    store.before = lambda call, key: None
    pdfmill("forget", "a.pdf", "--yes")
    mill.once(**OUT)
    assert store.under("out/") == folders(mill)


def test_a_single_run_waits_out_a_short_outage(mill, store):
    def flaky(call, key):
        if call == "upload" and faults:
            raise faults.pop()

    faults, store.before = [UnavailableError("It is away.")] * 3, flaky
    mill.drop("a.pdf", A)
    assert mill.once(**OUT).failed == 0
    assert store.under("out/") == folders(mill)


@pytest.mark.parametrize(
    ("told", "asks"), [({}, False), ({"AWS_EC2_METADATA_DISABLED": "false"}, True)]
)
def test_a_clouds_metadata_address_is_among_the_sources_of_keys_only_if_told(told, asks):
    """It only looks at the list. No credentials are looked for."""
    providers = open_session(told).get_component("credential_provider").providers
    assert ("iam-role" in {each.METHOD for each in providers}) == asks
