"""schemathesis against the OpenAPI description, on the real daemon."""

import subprocess
import sys
from pathlib import Path

from tests.support.pdfs import make_pdf
from tests.support.site import ANY_PORT, Site

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance,unsupported_method"
)
# The feed would wait for as long as it was asked to.
NO_WAITING = """
[[operations]]
include-path = "/v1/changes"
parameters = { "query.wait" = 0 }
"""


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_description(box):
    # With no --fetch-from, so that no made-up URL is ever asked.
    box.start("--listen", ANY_PORT, "--engine", "scripted")
    site = Site(box.wait_for("LISTENING")[0]["url"])
    ids = [site.convert(content).rpartition("/")[2] for content in (make_pdf(3), b"not a PDF")]
    # Left to itself it would never guess an id, and would meet nothing but 404.
    for known in (*ids, None):
        config = box.root / "schemathesis.toml"
        fixed = f'"path.id" = "{known}"' if known else ""
        config.write_text(f"[parameters]\n{fixed}\n{NO_WAITING}")
        command = [Path(sys.executable).with_name("schemathesis"), "--config-file", config, "run"]
        options = ["--checks", CHECKS, "--max-examples", "50", "--seed", "1"]
        if known:
            options += ["--include-path-regex", r"\{id\}", "--phases", "coverage,fuzzing"]
        run = subprocess.run(
            [*command, f"{site.url}/v1/openapi.json", *options], capture_output=True, text=True
        )
        print(run.stdout)
        assert run.returncode == 0, run.stderr
    assert not box.events().named("INTERNAL_ERROR")
    assert len(box.events().named("DOC_QUEUED")) > 10
    assert not list(box.root.glob("*.pdf"))
