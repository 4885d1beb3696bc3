"""The site from outside: the forms of its pages, and the JSON export."""

import html
import json
import re

from tests.pages import Page


def read(person, url):
    response = person.get(url)
    assert response.status_code == 200, (url, response.status_code)
    return Page(response.text)


def card(person, scene, name):
    """The scene's form of that name, unfolded if need be, or None if it is not offered."""
    page = read(person, scene)
    if not page.has_form(name) and (link := re.search(rf"\?open={name}-[\w-]+", page.source)):
        page = read(person, scene + html.unescape(link[0]))
    return page.form(name) if page.has_form(name) else None


def one(rows, **wanted):
    [row] = [row for row in rows if wanted.items() <= row.items()]
    return row


def export(gm, campaign):
    response = gm.get(f"{campaign}export.json")
    assert response.status_code == 200
    streamed = getattr(response, "streaming", False)
    return json.loads(b"".join(response) if streamed else response.content)


def number(path):
    """The id in an address such as /s/12/."""
    return int(re.findall(r"\d+", path)[-1])


def faces(roll):
    return [die["face"] for die in roll["dice"]]
