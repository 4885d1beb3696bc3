"""The demo's pictures. Each is drawn at twice its size and scaled down, which smooths its edges."""

import io
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw

from games.actions.pictures import Redrawn

Pen = ImageDraw.ImageDraw
PAPER, INK, WATER = "#efe3c6", "#4a3b2a", "#8fb0b8"


def _picture(width: int, height: int, ground: str, draw: Callable[[Pen], None]) -> Redrawn:
    image = Image.new("RGB", (width * 2, height * 2), ground)
    draw(ImageDraw.Draw(image))
    file = io.BytesIO()
    image.reduce(2).save(file, "WEBP", quality=75, method=2)
    return Redrawn(file.getvalue(), width, height)


def _disc(pen: Pen, x: float, y: float, radius: float, colour: str) -> None:
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)


@dataclass(frozen=True)
class Face:
    ground: str
    coat: str
    hair: str
    skin: str = "#e8bd98"
    has: str = ""  # A portrait's features, any of: long (hair), cap, hood, beard, glasses.


@cache
def portrait(face: Face) -> Redrawn:
    def draw(pen: Pen) -> None:
        if "hood" in face.has:
            pen.ellipse((140, 90, 500, 600), face.coat)
        if "long" in face.has:
            pen.rounded_rectangle((170, 130, 470, 540), 140, face.hair)
        pen.ellipse((60, 490, 580, 900), face.coat)
        pen.rounded_rectangle((275, 400, 365, 540), 40, face.skin)
        pen.ellipse((190, 125, 450, 380), face.hair)
        pen.ellipse((205, 185, 435, 465), face.skin)
        pen.chord((195, 140, 445, 340), 170, 355, face.hair)
        if "beard" in face.has:
            pen.chord((205, 250, 435, 500), 0, 180, face.hair)
        if "cap" in face.has:
            pen.chord((180, 110, 460, 350), 180, 360, face.coat)
            pen.rounded_rectangle((170, 215, 490, 245), 15, "#2b2622")
        for x in (272, 368):
            _disc(pen, x, 312, 11, "#2b2622")
            pen.line((x - 22, 280, x + 20, 277), face.hair, 8)
            if "glasses" in face.has:
                pen.ellipse((x - 42, 272, x + 42, 352), None, "#2b2622", 6)
        pen.line((320, 325, 308, 365, 326, 368), "#b98561", 6, "curve")
        pen.arc((282, 372, 358, 416), 25, 155, "#a3503f", 8)

    return _picture(320, 320, face.ground, draw)


def _house(pen: Pen, x: float, y: float, size: float = 46) -> None:
    pen.rectangle((x - size, y - size, x + size, y + size * 0.6), "#f8f1dd", INK, 6)
    roof = ((x - size * 1.3, y - size), (x, y - size * 2), (x + size * 1.3, y - size))
    pen.polygon(roof, "#a8553a", INK, 6)


def _river_at(y: float) -> float:
    return 1650 + 260 * math.sin(y / 380) - y * 0.1


@cache
def river_map() -> Redrawn:
    def draw(pen: Pen) -> None:
        chance = random.Random(1)
        rows = range(-40, 2200, 40)
        banks = [(_river_at(y) - 200, y) for y in rows], [(_river_at(y) + 200, y) for y in rows]
        pen.polygon([*banks[0], *reversed(banks[1])], WATER, INK, 8)
        pen.line([(x, 1560 + 50 * math.sin(x / 130)) for x in range(0, 1160, 30)], WATER, 44)
        for y in range(60, 2100, 70):
            x = _river_at(y) + chance.uniform(-130, 90)
            pen.polygon(((x, y), (x + 60, y - 8), (x + 44, y + 24), (x + 8, y + 20)), "#e9f1f0")
        woods = ((520, 1060, 330), (2650, 1600, 380), (2150, 230, 170))
        trees = [
            (y + chance.gauss(0, spread / 3), x + chance.gauss(0, spread / 2))
            for x, y, spread in woods
            for _ in range(spread // 7)
        ]
        for foot, x in sorted(trees):
            pen.polygon(((x - 34, foot), (x, foot - 100), (x + 34, foot)), "#6f8a5b", INK, 4)
        road = [(420, 420), (900, 620), (1020, 1000), (880, 1420), (1380, 1100), (1800, 1080)]
        pen.line([*road, (2500, 760)], "#b79a6b", 16, "curve")
        for x, y in ((420, 380), (800, 1460), (1300, 1030)):
            _house(pen, x, y, 58)
        for x, y in ((2380, 640), (2560, 600), (2720, 690), (2440, 860), (2640, 850)):
            _house(pen, x, y)
        pen.line((420, 190, 420, 270), INK, 10)
        pen.line((392, 218, 448, 218), INK, 10)
        pen.polygon(((2950, 150), (2990, 330), (2950, 300), (2910, 330)), INK)
        pen.rectangle((30, 30, 3170, 2102), None, INK, 10)

    return _picture(1600, 1066, PAPER, draw)


@cache
def sealed_letter() -> Redrawn:
    def draw(pen: Pen) -> None:
        pen.rectangle((110, 90, 1290, 790), PAPER, INK, 5)
        pen.line((110, 790, 560, 400), "#b9a67f", 5)
        pen.line((1290, 790, 840, 400), "#b9a67f", 5)
        pen.polygon(((110, 90), (700, 500), (1290, 90)), "#e4d4ae", INK, 5)
        for step in range(11):
            angle = step * math.tau / 11
            _disc(pen, 700 + 75 * math.cos(angle), 490 + 75 * math.sin(angle), 42, "#8c2a20")
        _disc(pen, 700, 490, 78, "#a8382b")
        pen.line((700, 440, 700, 540), "#6d1d16", 14)
        pen.line((665, 475, 735, 475), "#6d1d16", 14)

    return _picture(700, 440, "#5c4a38", draw)


@cache
def childs_drawing() -> Redrawn:
    def draw(pen: Pen) -> None:
        pen.line((0, 620, 300, 330, 520, 560, 900, 240, 1400, 640), "#7d93b8", 12, "curve")
        _house(pen, 560, 700, 130)
        pen.line((860, 780, 900, 260, 940, 780), INK, 10)
        for y in range(360, 780, 70):
            pen.line((868, y, 932, y + 6), INK, 8)
        for x, height, colour in ((1080, 260, "#35507a"), (1220, 160, "#b23a48")):
            top = 790 - height
            pen.ellipse((x - 32, top - 64, x + 32, top), None, colour, 10)
            pen.line((x - 36, 790, x, 720, x, top, x, 720, x + 36, 790), colour, 10)
            pen.line((x - 50, top + 70, x, top + 30, 1150, 680), colour, 10)
        _disc(pen, 170, 150, 70, "#e7b93c")

    return _picture(700, 440, "#faf6ea", draw)
