"""A scene's page that keeps up by the rules of static/js, to test the server's side."""

import json
import re
from urllib.parse import urlencode

from tests.pages import Page

HTMX = {"HX-Request": "true"}
_ITEM = re.compile(
    r'<(section|article)\s+id="(step-\d+|e\d+)".*?data-changed="(\d+)".*?</\1>', re.S
)
_REGION = re.compile(r'<div id="([\w-]+)" class="region" data-digest="(\w+)">')
# Keys differ in each copy of a form. The page itself words times, tucks remarks under their posts
# and marks what is unread.
_ONE_OFF = re.compile(
    r'(?<=name="key" )value="\w+"|(?<=token" )value="\w*"'
    r'|(?<=class=")(?:under|unread) '
    r'| title="[^"]*"(?=>[^<]*</time>)|>[^<]*(?=</time>)'
)


def _regions(html):
    for opening in _REGION.finditer(html):
        depth = 0
        for tag in re.compile(r"<(/?)div\b").finditer(html, opening.start()):
            depth += -1 if tag[1] else 1
            if depth == 0:
                yield opening[1], (opening[2], html[opening.end() : tag.start()])
                break


class LivePage:
    def __init__(self, person, url, sockets=None, language="en"):
        self.person, self.url, self.fetches = person, url, 0
        self.entries, self.regions, self.cursor, self.heard, self.count = {}, {}, 0, 0, ""
        self.opened, self._sockets, self._language = [], sockets, language
        html = person.get(f"{url}?newest").text
        self.reader = re.search(r'data-reader="(\w+)"', html)[1]
        self._take_answer(html)
        if sockets:
            self.connect()

    def connect(self):
        self.socket = self._sockets.connect(self.person, f"{self.url}?language={self._language}")
        self.beat()

    def beat(self):
        self._sockets.say(self.socket, f"beat?{self.position}")
        self.socket.frames.remove("beat")

    @property
    def shown(self):
        entries = {name: html for name, (_changed, html) in self.entries.items()}
        return {k: v for k, v in entries.items() if 'data-kind="gone"' not in v}, self.regions

    @property
    def held(self):
        return [self.count, *(digest for digest, _html in self.regions.values())]

    @property
    def position(self):
        held = list(filter(None, self.held))
        said = {"since": self.cursor, "reader": self.reader, "held": held, "open": self.opened}
        return urlencode(said, doseq=True)

    def _show(self, html):
        html = _ONE_OFF.sub("", html)
        self.regions |= dict(_regions(html))
        live = dict(_regions(html)).get("live", ("", ""))[1]
        for item in _ITEM.finditer(html.replace(live, "") if live else html):
            name, rank = item[2], (int(item[3]), "data-private" in item[0])
            if name not in self.entries or rank > self.entries[name][0]:
                self.entries[name] = rank, item[0]

    def _take_answer(self, html):
        self._show(html)
        self.cursor = int(re.search(r'data-cursor="(\d+)"', html)[1])
        if self.person.user:  # A guest's page has no place for it.
            self.count = re.search(r'data-digest="(inbox\d+)"', html)[1]

    def catch_up(self):
        self.fetches += 1
        answer = self.person.get(f"{self.url}update/?{self.position}", headers=HTMX)
        if answer.status_code != 204:
            self._take_answer(answer.text)
        return answer

    def submit(self, name, **values):
        form = self.person.page(self.url).form(name)
        fields = {**form.fields, **values}
        answer = self.person.post(f"{form.action}?{self.position}", fields, headers=HTMX)
        assert answer.status_code == 200, answer.text
        self._take_answer(answer.text)
        return Page(answer.text)

    def _take(self, frame):
        """False if the page must say what it holds."""
        in_step = frame["follows"] <= max(self.heard, self.cursor)
        if "open" not in frame:
            self._show(frame["html"])
        elif frame["follows"] <= self.cursor <= frame["cursor"] and frame["open"] == self.opened:
            self._take_answer(frame["html"])
        else:
            return False
        self.heard = frame["cursor"]
        return in_step and set(frame["digests"]) <= set(self.held)

    def follow(self, on_the_way=list):
        """Acts on what its socket has said, after `on_the_way` has had its way with the frames."""
        texts = on_the_way(self.socket.take())
        taken = [self._take(json.loads(text)) for text in texts if text.startswith("{")]
        if "changed" in texts:
            self.catch_up()
        if not all(taken):
            self.beat()
            self.follow(on_the_way)
