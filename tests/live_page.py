"""A scene's page that keeps up by the rules of static/js, to test the server's side."""

import json
import re

from tests.pages import Page

HTMX = {"HX-Request": "true"}
_ITEM = re.compile(
    r'<(section|article)\s+id="(step-\d+|e\d+)".*?data-changed="(\d+)".*?</\1>', re.S
)
_REGION = re.compile(r'<div id="([\w-]+)" class="region" data-digest="(\w+)">')
# Keys differ in each copy of a form. The page itself words times, tucks remarks under their posts
# and marks what is unread.
_ONE_OFF = re.compile(
    r'(?<=name="key" )value="\w+"|(?<=token" )value="\w+"'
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
        self._take_answer(person.get(f"{url}?newest").text)
        if sockets:
            self.socket = sockets.connect(person, f"{url}?language={language}")

    @property
    def shown(self):
        entries = {name: html for name, (_changed, html) in self.entries.items()}
        return {k: v for k, v in entries.items() if 'data-kind="gone"' not in v}, self.regions

    @property
    def held(self):
        return [self.count, *(digest for digest, _html in self.regions.values())]

    @property
    def position(self):
        return "&".join([f"since={self.cursor}", *(f"held={digest}" for digest in self.held)])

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

    def follow(self, lose=lambda: False):
        """Acts on what its socket has said, but for the frames that are lost."""
        behind, expected = False, {}
        for text in (text for text in self.socket.take() if not lose()):
            if text == "changed":
                behind = True
                continue
            frame = json.loads(text)
            expected |= {name: frame[name] for name in ("own", "shared") if name in frame}
            if "html" in frame:
                behind |= frame["follows"] > max(self.heard, self.cursor)
                self.heard = frame["cursor"]
                self._show(frame["html"])
        if behind or any(set(digests) - set(self.held) for digests in expected.values()):
            self.catch_up()
