"""Documents for a real server to convert, and the check that it lost and repeated nothing."""

import io

from PIL import Image, ImageDraw, ImageFont

from tests.real.rig import PATIENCE
from tests.support.pdfs import make_pdf, page_text


def scan_of(words):
    image = Image.new("L", (1200, 400), 255)
    ImageDraw.Draw(image).text((100, 150), words, font=ImageFont.load_default(56))
    image.save(buffer := io.BytesIO(), "PDF", resolution=150)
    return buffer.getvalue()


def drop(box, **page_counts):
    for name, pages in page_counts.items():
        box.drop(f"{name}.pdf", make_pdf(pages, name))
    return page_counts


def run_once(box, url, *flags):
    return box.run("run", "--once", "--url", url, *flags, timeout=PATIENCE)


def assert_each_page_once(box, page_counts):
    assert not box.events().named("DOC_FAILED")
    assert not box.files("input")
    for name, pages in page_counts.items():
        result = box.result(name)
        markdown, wanted = result["markdown"], [page_text(n + 1, name) for n in range(pages)]
        assert [markdown[at["start"] : at["end"]].strip() for at in result["page_map"]] == wanted
        assert markdown.split() == " ".join(wanted).split()
        assert {at["engine"] for at in result["page_map"]} == {"docling-serve"}
        assert (box.completed / f"{name}.pdf").exists()


def most_at_once(events):
    running, most = set(), 0
    for event in events:
        if event["event"] == "SUBMIT":
            running.add((event["doc"], event["chunk"]))
        elif event["event"] == "CHUNK_DONE":
            running.remove((event["doc"], event["chunk"]))
        most = max(most, len(running))
    return most
