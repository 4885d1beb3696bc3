"""The cover of a book that has no picture for one: a JPEG, as some e-readers show no SVG."""

import io
import textwrap
import unicodedata

from font_source_serif_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont

SIZE, MARGIN = (1200, 1800), 80
LETTERS_IN_A_LINE, MOST_LINES = 18, 7


def drawn_cover(title: str) -> bytes:
    cover = Image.new("RGB", SIZE, "#232a4a")
    pen = ImageDraw.Draw(cover)
    pen.circle((860, 1280), 120, "#e8d9ae")
    pen.ellipse((-700, 1330, 1500, 2300), "#343c66")
    pen.ellipse((-100, 1500, 2100, 2400), "#161a30")
    # The font has no emoji, and would draw a box for each.
    letters = "".join(c for c in title if unicodedata.category(c) not in ("So", "Cf", "Sk"))
    lines = textwrap.wrap(letters.replace("\ufe0f", ""), LETTERS_IN_A_LINE)[:MOST_LINES]
    font = ImageFont.truetype(font_files_ttf["SourceSerifPro"], 110)
    if (widest := max(map(font.getlength, lines), default=0)) > (room := SIZE[0] - 2 * MARGIN):
        font = font.font_variant(size=font.size * room / widest)
    pen.text((SIZE[0] / 2, 200), "\n".join(lines), "#f6efe0", font, "ma", 30, "center")
    cover.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()
