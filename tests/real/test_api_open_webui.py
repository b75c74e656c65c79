"""Open WebUI's own loader class, from its package, against the real daemon."""

import json
import os
import subprocess

from tests.real.rig import CACHE
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import ANY_PORT

KEY = "open-sesame"
# Importing these two would start Open WebUI's database and models. The loader calls neither.
LOAD = """
import json, sys
from unittest.mock import Mock

sys.modules["open_webui.models.groups"] = sys.modules["open_webui.utils.oauth"] = Mock(
    spec=["Groups", "get_system_oauth_token"]
)
from open_webui.retrieval.loaders.external_document import ExternalDocumentLoader

pages = ExternalDocumentLoader(*sys.argv[1:], mime_type="application/pdf").load()
print(json.dumps([[page.page_content, page.metadata] for page in pages]))
"""


def test_open_webuis_loader_gets_each_page_and_the_reason_for_a_refusal(box):
    box.environment["PDFMILL_HTTP_KEY"] = KEY
    box.start("--listen", ANY_PORT)
    url = box.wait_for("LISTENING")[0]["url"]

    def load(name, content, key=KEY):
        (box.root / name).write_bytes(content)
        own = {"DATA_DIR": str(box.root / "webui"), "WEBUI_SECRET_KEY": "-", "no_proxy": "*"}
        command = [CACHE / "open-webui/bin/python", "-c", LOAD, name, f"{url}/", key]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | own)

    loaded = load("résumé 100%.pdf", make_pdf(3))
    assert loaded.returncode == 0, loaded.stderr
    pages = json.loads(loaded.stdout.splitlines()[-1])
    assert [(text, metadata["page"]) for text, metadata in pages] == [
        (page_text(number), number - 1) for number in (1, 2, 3)
    ]
    assert box.files("completed") == [pages[0][1]["source"]] == ["résumé 100%.pdf"]
    assert "needs_password" in load("locked.pdf", make_pdf(encrypt="x")).stderr
    assert "Error loading document: 401" in load("a.pdf", make_pdf(), key="wrong").stderr
