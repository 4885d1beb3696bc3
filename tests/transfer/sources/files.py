"""Files in the shapes that other programs write. Every word in them is ours."""

import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

START = datetime(2024, 3, 1, 18, tzinfo=UTC)


def as_json(data):
    return json.dumps(data, ensure_ascii=False, indent=1).encode()


def zipped(files, **options):
    with zipfile.ZipFile(file := io.BytesIO(), "w", **{"compression": 8, **options}) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def said(number, name, content, minutes=None, author=(), **fields):
    """A Discord message."""
    sent = START + timedelta(minutes=10 * number if minutes is None else minutes)
    return {
        "id": str(1000 + number),
        "type": "Default",
        "timestamp": sent.isoformat(),
        "timestampEdited": None,
        "content": content,
        "author": {"id": name, "name": name.lower(), "nickname": name, **dict(author)},
        "attachments": [],
        "embeds": [],
        **fields,
    }


def discord(*messages, channel="harbour"):
    guild = {"id": "1", "name": "Salt"}
    return as_json(
        {"guild": guild, "channel": {"id": channel, "name": channel}, "messages": messages}
    )


CHAT = (
    said(1, "Keeper", "The tide is **out**."),
    said(2, "Mira", "I take the *lantern*."),
    said(3, "Tom", "I follow."),
    said(4, "Mira", "Hush."),
)


def sent(number, name, text, **fields):
    """A Telegram message."""
    moment = START + timedelta(minutes=number)
    return {
        "id": number,
        "type": "message",
        "date": f"{moment + timedelta(hours=3):%Y-%m-%dT%H:%M:%S}",
        "date_unixtime": str(int(moment.timestamp())),
        "from": name,
        "from_id": f"user{len(name or '')}",
        "text": text,
        **fields,
    }


def chat(*messages, name="Маяк", number=7):
    return {"name": name, "type": "private_group", "id": number, "messages": messages}


def phpbb(*posts, zone="All times are <span>UTC+02:00</span>"):
    """Each post is its number, author, date and HTML."""
    body = "".join(
        f'<div id="p{number}" class="post bg1"><div class="postbody"><p class="author">by '
        f'<strong><a href="./memberlist.php">{name}</a></strong> » {date}</p>'
        f'<div class="content">{html}</div><div class="signature">My signature</div></div></div>'
        for number, name, date, html in posts
    )
    return (
        '<!DOCTYPE html><meta charset="utf-8"><div id="page-body"><h2 class="topic-title">'
        f'<a href="./viewtopic.php?f=2&t=9">The cellar</a></h2>{body}</div>'
        f'<div id="page-footer">{zone}</div>'
    ).encode()


def punbb(*posts):
    body = "".join(
        f'<div class="post" id="p{number}"><h3><span>'
        f'<a class="permalink" href="#p{number}">{date}</a>'
        f'</span></h3><div class="post-author"><ul><li class="pa-author"><span class="acchide">'
        f'Автор:&nbsp;</span><a>{name}</a></li></ul></div><div class="post-content">{html}'
        '<dl class="post-sig"><dt>Подпись</dt><dd>Моя подпись</dd></dl></div></div>'
        for number, name, date, html in posts
    )
    return (
        '<html><head><title>Тема</title><meta http-equiv="Content-Type" content="text/html; '
        f'charset=windows-1251"></head><body><div id="pun-main"><h1><span>Погреб</span></h1>{body}'
    ).encode("cp1251")
