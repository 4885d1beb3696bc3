import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import discord, discord_text, marks
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.dates import read_date
from games.transfer.sources.limits import LARGEST_PIECE, MB
from games.transfer.sources.messages import (
    HERO,
    NARRATOR,
    Found,
    Message,
    Remark,
    Skipped,
    Speaker,
    Text,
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
    "files": "attachments, attachment, pictures, picture, image, вложения, вложение, картинка",
}
# DiscordChatExporter's table is in Discord's Markdown, and has system notices as plain rows.
_OF_DISCORD = {"authorid", "author", "date", "content", "attachments"}
_DISCORD_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group"
    r"|Changed the channel icon|(?:Added|Removed) .{1,40} (?:to|from) the group"
    r"|(?:Added|Removed) a recipient|Started a call that lasted [\d,]+ minutes)\."
    r"|Changed the channel name[.:].*"
)
_DISCORD_FILE = re.compile(r"(?:(.+?) - )?(?:.+ - )?(.+?) \[\d+\]")
_PART = re.compile(r" \[part \d+\]$")
_SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADINGS = 20


@dataclass(frozen=True)
class Shape:
    separator: str
    heading_row: int
    width: int
    columns: dict[str, int]
    others: dict[int, str]  # The headings of the columns that are not read.
    is_discords: bool


def _keys(row: list[str]) -> list[str]:
    return [name_key("".join(c if c.isalnum() else " " for c in cell[:40])) for cell in row]


def _columns(row: list[str]) -> dict[str, int]:
    names = _keys(row)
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
                    others = {n: cell for n, cell in enumerate(row) if n not in columns.values()}
                    is_discords = _OF_DISCORD.issubset(_keys(row))
                    return Shape(separator, number, len(row), columns, others, is_discords)
    raise Refusal(
        "unknown",
        _(
            "It is no export, saved page or table that we know. A table needs a row of "
            "headings, such as: speaker, date, text."
        ),
    )


def _rows(file: File, shape: Shape, unread: set[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Adds to `unread` the heading of each other column that has something in it."""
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
                    unread |= {
                        h for n, h in shape.others.items() if "".join(row[n : n + 1]).strip()
                    }
                    yield number, cells
        except csv.Error:
            message = _("In row %(row)s a quotation mark is not closed, or stands alone.")
            raise Refusal("damaged", message, row=number + 1) from None


def _date(cells: dict[str, str]) -> str:
    date = one_line(cells.get("date"), 100)
    return f"{date} {one_line(cells.get('time'), 30)}".strip() if date else ""


def _thread(file: File, shape: Shape, scene: str) -> Thread:
    title = scene or file.name.rpartition(".")[0] or file.name
    if shape.is_discords and (named := _DISCORD_FILE.match(title := _PART.sub("", title))):
        is_direct = named[1] == "Direct Messages"
        return Thread(f"table:{title}", named[2], is_direct, "" if is_direct else named[1] or "")
    return Thread(f"table:{title}", title)


def _text(bundle: Bundle, file: File, shape: Shape, words: str, files: list[str]) -> Text:
    text = Text(discord_text.markup(words, {})) if shape.is_discords else marks.typed(words)
    attached = "\n\n".join(filter(None, (discord.attachment(bundle, file, text, f) for f in files)))
    if text.hidden and not text.body.strip():
        text.hidden += f"\n\n{attached}"
    else:
        text.body = "\n\n".join(filter(None, (text.body, attached)))
    return text


def read_table(bundle: Bundle, file: File, first_position: int) -> Iterator[Found]:
    shape, seen, unread = _shape(file), Counter[int](), set[str]()
    scene = before = thread = ""
    speakers: dict[str, Speaker] = {}
    for number, cells in _rows(file, shape, unread):
        name, date, words = one_line(cells["speaker"], 80), _date(cells), cells["text"].strip()
        files = list(filter(None, map(str.strip, re.split(r"[,\n]", cells.get("files", "")))))
        # A spreadsheet row with no scene name belongs to the same scene as the row above.
        if (named := one_line(cells.get("scene"), 120) or scene) != scene or not thread:
            yield (opened := _thread(file, shape, named))
            scene, thread = named, opened.key
        if not (words or files) or (shape.is_discords and _DISCORD_NOTICE.fullmatch(words)):
            yield Skipped("notice" if words else "empty", f"{file.name} · {number}")
            before = words or before
            continue
        if not (read := read_date(date)) and date:
            message = _("In row %(row)s, “%(date)s” is not a date. Write it as 2024-12-31 18:30.")
            raise Refusal("bad_date", message, row=number, date=date)
        moment = read and read.either
        # A spreadsheet row has no id, so a hash of its speaker, date and text identifies it.
        when, what = f"{moment:%F %R}" if moment else before, words or _names_of(files)
        seen[said := origin_of(f"{name}\n{when}\n{what}")] += 1
        before = words or before
        speaker = Speaker(f"table:{name_key(name)}", name, HERO if name else NARRATOR)
        # Discord's rows go by time, as an export may run backwards.
        is_timed = shape.is_discords and moment and moment.tzinfo
        yield Message(
            key=f"table:{said}:{seen[said]}",
            thread=thread,
            position=int(moment.timestamp() * 10**6)
            if moment and is_timed
            else first_position + number,
            speaker=speakers.setdefault(speaker.key, speaker),
            date=date,
            text=_text(bundle, file, shape, words, files),
            listed=len(files),
            is_roll=shape.is_discords and marks.is_dice_command(words),
            may_be_roll=shape.is_discords and marks.gives_a_result(words, asked=False),
            is_full=bool(is_timed) and len(words) >= discord.NEARLY_FULL,
        )
    for heading in sorted(unread - {"AuthorID"}):
        yield Remark("column", f"{file.name} · {heading}")


def _names_of(files: list[str]) -> str:
    """Leaves out each address's query, which Discord signs anew for every export."""
    return " ".join(address.partition("?")[0] for address in files)
