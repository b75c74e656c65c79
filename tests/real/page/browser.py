"""Steps that several tests of the page take."""

from pdfmill.model import Stamp
from tests.real.rig import CACHE

AXE = CACHE / "axe/node_modules/axe-core/axe.min.js"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def address(site, path, page=None):
    """Where the page shows the document that the API has at `path`."""
    return f"{site.url}/#{path.rpartition('/')[2]}" + (f"/{page}" if page else "")


def add_history(mill, names):
    queue = mill.service.queue
    with queue.database.transaction():
        for name in names:
            done = {"state": "done", "sha256": "0", "pages": 1, "output": name, "completed": name}
            queue.documents.add(name, Stamp(1, 1, 1), **done)


def choose(page, name, content):
    page.locator("#choose").wait_for()
    page.set_input_files("#files", {"name": name, "mimeType": "", "buffer": content})


def poll(page):
    """Have the page ask now, as it does when its tab comes to the front."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def check_accessibility(page):
    """axe finds nothing serious, in light or dark, and nothing is wider than the screen."""
    page.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
