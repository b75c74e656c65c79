"""Draw each stage of reading a page over its picture, and dump its facts.

python -m benchmarks.stages FILE.pdf PAGE FOLDER
"""

import argparse
import json
from pathlib import Path

from msgspec import to_builtins
from PIL import ImageDraw

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.layout import judged
from pdfmill.converter.page.imposition import pages_on
from pdfmill.converter.page.spans import bounds
from pdfmill.converter.page.visible.hidden import visibility_of
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import views
from pdfmill.converter.reader import blocks_of, page_of, read_layer
from pdfmill.model import PdfInfo
from pdfmill.model.changes import recording

SCALE = 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stages", description=__doc__)
    parser.add_argument("pdf", type=Path)
    parser.add_argument("page", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--password")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for view in views(arguments.pdf, [arguments.page], arguments.password):
        write_stages(view, arguments.folder)
    print(*sorted(arguments.folder.iterdir()), sep="\n")


def scored(region):
    faults = region.table.faults if region.table else []
    return region.box, ", ".join([f"{region.proposer} {region.kind} {region.score:.2f}", *faults])


def write_stages(view, folder: Path) -> None:
    picture = view.render(SCALE, grey=False)
    reading = Reading(view)
    facts, seen = reading.facts, visibility_of(reading)
    layer = read_layer(view, keep_hidden=False)
    page = page_of(layer)
    with recording() as later:
        blocks_of(layer)
    changes = layer.changes + later

    def draw(name, turns, **boxes):
        """Each keyword is a colour, with the boxes to outline in it and their labels."""
        image = picture.rotate(90 * turns, expand=True)
        pen, scale = ImageDraw.Draw(image), picture.width / view.width
        for colour, labelled in boxes.items():
            for box, label in labelled:
                left, top, right, bottom = (scale * at for at in box)
                pen.rectangle((left, top, max(left, right), max(top, bottom)), outline=colour)
                pen.text((left, top - 11), label, fill=colour)
        image.save(folder / f"{name}.png")

    def words(some):
        return [(facts.box_of(word), "") for word in some]

    rules = [((r.start, r.at, r.end, r.at), "") for r in facts.rules.horizontal]
    rules += [((r.at, r.start, r.at, r.end), "") for r in facts.rules.vertical]
    shapes = [(shape.box, "") for shape in facts.shapes]
    draw("1-facts", 0, blue=words(facts.words), red=rules, green=shapes, purple=facts.links)
    draw("2-visible", 0, blue=words(seen.facts.words), red=words(seen.hidden))
    sheets = [sheet for sheet in pages_on(layer.sheet)[0] if sheet.spans]
    spans = [(bounds([span]), "") for span in layer.sheet.spans]
    outlines = [(bounds(sheet.spans), f"page {at}") for at, sheet in enumerate(sheets, 1)]
    draw("3-sheets", layer.turns, blue=spans, red=outlines)
    verdicts = [judged(sheet)[0] for sheet in sheets]
    chosen = [region for verdict in verdicts for region in verdict.chosen]
    rejected = [region for verdict in verdicts for region in verdict.rejected]
    draw("4-regions", layer.turns, grey=map(scored, rejected), red=map(scored, chosen))
    blocks = [(b.box, f"{at} {b.kind}") for at, b in enumerate(page.blocks, 1) if b.box]
    draw("5-blocks", layer.turns, red=blocks)
    draw("6-changes", layer.turns, red=[(c.box, c.reason.name.lower()) for c in changes])
    (folder / "7-page.md").write_text(assemble([page], PdfInfo(1)).markdown + "\n")
    with (folder / "changes.jsonl").open("w") as file:
        for reason, before, after, box in changes:
            change = {"rule": reason.name.lower(), "before": before, "after": after, "box": box}
            print(json.dumps(change | {"evidence": reason.value}, ensure_ascii=False), file=file)
    with (folder / "facts.jsonl").open("w") as file:
        for name, own in (("word", facts.words), ("shape", facts.shapes)):
            for fact in own:
                print(json.dumps({name: to_builtins(fact)}, ensure_ascii=False), file=file)
        for name, own in (*facts.rules._asdict().items(), ("link", facts.links)):
            for fact in own:
                print(json.dumps({name: fact._asdict()}, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
