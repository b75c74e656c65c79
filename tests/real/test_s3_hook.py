"""The S3 example of docs/integrations.md, with the real rclone and moto's S3 server."""

import contextlib
import json
import shlex

import requests

from tests.real import rig
from tests.support.examples import examples
from tests.support.pdfs import make_pdf
from tests.support.waiting import free_port


def has_bucket(url):
    with contextlib.suppress(requests.ConnectionError):
        return requests.put(f"{url}/results", timeout=30).ok
    return False


def test_results_reach_s3_even_if_it_was_down_when_they_were_made(box):
    script, command = examples()["Copy each result to S3"]
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    (box.root / "to_s3.py").write_text(script)
    (box.root / "rclone.conf").write_text(
        f"[s3]\ntype = s3\nprovider = Other\nendpoint = {url}\nregion = us-east-1\n"
        "access_key_id = test\nsecret_access_key = test\nacl = public-read\n"
    )
    rig.installed("rclone")
    box.environment |= {
        "RCLONE_CONFIG": str(box.root / "rclone.conf"),
        "RCLONE_RETRIES": "1",
        "RCLONE_LOW_LEVEL_RETRIES": "1",
        "AWS_CA_BUNDLE": "",
    }
    stems = ["a/report", "-v $(café)"]
    for stem in stems:
        box.drop(f"{stem}.pdf", make_pdf(2))

    assert box.run(*shlex.split(command)[1:]).returncode == 0
    assert box.events().named("HOOK_PENDING")[0]["events"] == 2

    moto = [f"{rig.CACHE}/moto/bin/moto_server", "--host", "127.0.0.1", "--port", port]
    with rig.Process(moto) as server:
        server.wait_until(lambda: has_bucket(url), "the S3 server")
        assert box.run(*shlex.split(command)[1:]).returncode == 0
        for stem in stems:
            stored = requests.get(f"{url}/results/{stem}.json", timeout=30)
            assert json.loads(stored.content) == box.result(stem)
