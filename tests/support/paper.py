"""Pictures of paper at 200 dpi, and what an office does to it."""

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

SIZE = 1100, 900
SCALE = 200 / 72
LINES = [
    "The council wrote to all tenants in May about the new heating",
    "plant. Work on the boiler house starts in June and should take",
    "eleven weeks. Hot water will be off for two days while the pipes",
    "are joined, and the laundry stays shut until the floor is laid.",
    "Each flat gets a new meter, which the caretaker will read once a",
    "month. The rent stays as it is until the work has been paid for.",
]


def sheet(*texts):
    """Each text is its x, y and words, and perhaps its colour and size."""
    page = Image.new("RGB", SIZE, "white")

    def write(x, y, words, colour="black", size=30):
        ImageDraw.Draw(page).text((x, y), words, colour, ImageFont.load_default(size))

    for text in texts:
        write(*text)
    return page


def written(*more):
    return sheet(*((100, 130 + 50 * at, line) for at, line in enumerate(LINES)), *more)


def grey(page):
    return cv2.cvtColor(np.asarray(page), cv2.COLOR_RGB2GRAY)


def punched(page):
    pen = ImageDraw.Draw(page)
    for y in (200, 650):
        pen.ellipse((40, y, 90, y + 50), "black")
        pen.ellipse((y, y, y + 3, y + 3), "black")
    pen.rectangle((SIZE[0] - 8, 0, *SIZE), "black")
    return page


def showing_through(page, strength):
    back = ImageOps.mirror(written()).filter(ImageFilter.GaussianBlur(0.8))
    return ImageChops.multiply(page, Image.blend(sheet(), back, strength))


def curved(page):
    y, x = np.mgrid[: SIZE[1], : SIZE[0]].astype(np.float32)
    y += 50 * np.sin(np.pi * x / SIZE[0]) - 40
    return Image.fromarray(cv2.remap(np.asarray(page), x, y, 1, borderMode=cv2.BORDER_REPLICATE))


def on_desk(page, corners, desk):
    square = np.float32([(0, 0), (SIZE[0], 0), SIZE, (0, SIZE[1])])
    warp = cv2.getPerspectiveTransform(square, np.float32(corners))
    colour = Image.new("RGB", (1, 1), desk).getpixel((0, 0))
    return Image.fromarray(cv2.warpPerspective(np.asarray(page), warp, SIZE, borderValue=colour))


def stamped(page, colour, size, *, framed):
    stamp = sheet()
    pen, font = ImageDraw.Draw(stamp), ImageFont.load_default(size)
    pen.text((500, 280), "PAID", colour, font, "mm", stroke_width=size // 30)
    if framed:
        pen.rectangle((360, 210, 640, 350), outline=colour, width=6)
    askew = stamp.rotate(15, Image.Resampling.BICUBIC, center=(500, 280), fillcolor="white")
    return ImageChops.multiply(page, askew)


def tick_boxes(shape, marks):
    page = written((146, 498, "Yes"), (146, 558, "No"))
    pen = ImageDraw.Draw(page)
    draw = pen.rectangle if shape == "box" else pen.ellipse
    for y, mark in zip((500, 560), marks, strict=True):
        draw((100, y, 130, y + 30), "black" if mark == "fill" else None, "black", 2)
        if mark == "cross":
            pen.line((103, y + 3, 127, y + 27), "black", 3)
            pen.line((103, y + 27, 127, y + 3), "black", 3)
        elif mark == "tick":
            pen.line((105, y + 15, 113, y + 25, 136, y - 10), "blue", 4)
        elif mark == "dot":
            pen.ellipse((107, y + 7, 123, y + 23), "black")
    return page
