"""Draws static/icons/ after static/icon.svg: `uv run python -m tests.icons`."""

from pathlib import Path

from PIL import Image, ImageDraw

FOLDER = Path(__file__).parent.parent / "static" / "icons"
PAPER, ACCENT, WHITE, CLEAR = "#faf6ee", "#8c3420", "#ffffff", "#ffffff00"
DIE = [(16, 1), (30, 12), (27, 25), (16, 31), (5, 25), (2, 12)]  # On the SVG's grid of 32.
RING_CENTRE, RING_INNER, RING_OUTER = (16, 17), 4.5, 7.5
FINE = 8  # Pillow draws no smooth edges, so it draws large and then shrinks.


def draw(name, size, share, ground=PAPER, die=ACCENT, ring=PAPER):
    """`share` is how much of the side the SVG's grid takes."""
    side = size * FINE
    unit = side * share / 32

    def at(x, y):
        return side / 2 + (x - 16) * unit, side / 2 + (y - 16) * unit

    image = Image.new("RGBA", (side, side), ground)
    pen = ImageDraw.Draw(image)
    pen.polygon([at(*corner) for corner in DIE], die)
    pen.circle(at(*RING_CENTRE), RING_OUTER * unit, ring)
    pen.circle(at(*RING_CENTRE), RING_INNER * unit, die)
    image = image.reduce(FINE)
    if ground == PAPER:
        image = image.convert("RGB").quantize(16)
    image.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    draw("192", 192, 0.82)
    draw("512", 512, 0.82)
    draw("maskable", 512, 0.66)  # A launcher may cut away all but a circle of 0.8.
    draw("apple-touch", 180, 0.74)
    draw("badge", 96, 0.9, CLEAR, WHITE, CLEAR)  # Android's status bar shows only its shape.
