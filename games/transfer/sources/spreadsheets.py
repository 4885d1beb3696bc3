import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import marks
from games.transfer.sources.bundle import File
from games.transfer.sources.dates import read_date
from games.transfer.sources.limits import LARGEST_PIECE, MB
from games.transfer.sources.messages import (
    HERO,
    NARRATOR,
    Found,
    Message,
    Skipped,
    Speaker,
    Thread,
    one_line,
    origin_of,
)

# The headings by which each column of an imported spreadsheet is recognised, likeliest first.
HEADINGS = {
    "speaker": (
        "speaker, character, author, name, from, player, user, username, who, poster, "
        "персонаж, говорящий, автор, имя, игрок, кто, ник, отправитель, герой"
    ),
    "date": (
        "date, datetime, date time, date and time, timestamp, posted, when, created, sent, "
        "дата, дата и время, дата время, когда, time, время"
    ),
    "time": "time, время",
    "text": "text, post, message, content, body, текст, пост, сообщение, реплика, текст поста",
    "scene": "scene, thread, topic, chapter, сцена, тема, эпизод, глава",
}
_SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADINGS = 20


@dataclass(frozen=True)
class Shape:
    separator: str
    heading_row: int
    width: int
    columns: dict[str, int]


def _columns(row: list[str]) -> dict[str, int]:
    names = [name_key("".join(c if c.isalnum() else " " for c in cell[:40])) for cell in row]
    columns: dict[str, int] = {}
    for column, headings in HEADINGS.items():
        places = (names.index(name) for name in headings.split(", ") if name in names)
        if (place := next(places, None)) is not None and place not in columns.values():
            columns[column] = place
    return columns


def _shape(file: File) -> Shape:
    with file.open() as stream:
        start = stream.read(MB).decode(file.encoding, "ignore")
    for number, line in enumerate(start.splitlines()[:ROWS_ABOVE_HEADINGS], start=1):
        for separator in _SEPARATORS:
            if {"speaker", "text"} <= _columns(line.replace('"', "").split(separator)).keys():
                row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if {"speaker", "text"} <= (columns := _columns(row)).keys():
                    return Shape(separator, number, len(row), columns)
    raise Refusal(
        "unknown",
        _(
            "It is no export, saved page or table that we know. A table needs a row of "
            "headings, such as: speaker, date, text."
        ),
    )


def _rows(file: File, shape: Shape) -> Iterator[tuple[int, dict[str, str]]]:
    csv.field_size_limit(LARGEST_PIECE)
    number = shape.heading_row
    with file.open_text() as text:
        lines = islice(iter(lambda: text.readline(LARGEST_PIECE), ""), shape.heading_row, None)
        try:
            for row in csv.reader(
                lines, delimiter=shape.separator, skipinitialspace=True, strict=True
            ):
                number += 1
                if any(cell.strip() for cell in row[shape.width :]):
                    message = _("Row %(row)s has more cells than headings. Put its text in quotes.")
                    raise Refusal("damaged", message, row=number)
                cells = {n: row[at] if at < len(row) else "" for n, at in shape.columns.items()}
                if any(map(str.strip, row)) and _columns(row) != shape.columns:
                    yield number, cells
        except csv.Error:
            message = _("In row %(row)s a quotation mark is not closed, or stands alone.")
            raise Refusal("damaged", message, row=number + 1) from None


def _date(cells: dict[str, str]) -> str:
    date = one_line(cells.get("date"), 100)
    return f"{date} {one_line(cells.get('time'), 30)}".strip() if date else ""


def read_table(file: File, first_position: int) -> Iterator[Found]:
    shape, seen = _shape(file), Counter[int]()
    title, before = file.name.rpartition(".")[0] or file.name, ""
    scene = ""
    speakers: dict[str, Speaker] = {}
    for number, cells in _rows(file, shape):
        name, date, words = one_line(cells["speaker"], 80), _date(cells), cells["text"].strip()
        if not words:
            yield Skipped("empty", f"{file.name} · {number}")
            continue
        if not (read := read_date(date)) and date:
            message = _("In row %(row)s, “%(date)s” is not a date. Write it as 2024-12-31 18:30.")
            raise Refusal("bad_date", message, row=number, date=date)
        # A spreadsheet row with no scene name belongs to the same scene as the row above.
        if (named := one_line(cells.get("scene"), 120) or scene or title) != scene:
            scene = named
            yield Thread(f"table:{scene}", scene)
        moment = read and read.either
        # A spreadsheet row has no id, so a hash of its speaker, date and text identifies it.
        said = origin_of(f"{name}\n{f'{moment:%F %R}' if moment else before}\n{words}")
        seen[said] += 1
        before = words
        speaker = Speaker(f"table:{name_key(name)}", name, HERO if name else NARRATOR)
        speaker = speakers.setdefault(speaker.key, speaker)
        key, position = f"table:{said}:{seen[said]}", first_position + number
        yield Message(key, f"table:{scene}", position, speaker, date, marks.typed(words))
