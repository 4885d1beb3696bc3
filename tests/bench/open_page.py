"""A scene's page in a tab that is in view. It asks and sends what static/js does, and when.

The names follow those in live.js, scene.js, updates.js and reading.js, and
tests/browser/test_benchmarks_page.py compares its traffic with Chromium's.
"""

import asyncio
import json
import random
import re
import secrets
from urllib.parse import urlencode

from tests.pages import Page

HEARTBEAT, WATCHERS_SPREAD = 60, 10
MARK_AFTER_POST, MARK_AFTER_DICE, WATCHERS_MARK = 1.5, 30, (60, 300)
MARK_IS_SAVED = 0.27  # The server gathers read marks, and does not answer them.
PROMPT = 3  # What a page does within this many seconds of a move counts as part of that move.

DIGEST = re.compile(r'id="([\w-]+)"\s+class="\w+"\s+data-digest="(\w+)"')
ARTICLE = re.compile(r'<article\s+id="e(\d+)"\s+data-kind="(\w+)"\s+data-changed="(\d+)"')
STEP_BLOCK = re.compile(r'<section\s+id="(?:step|live)-.*?</section>', re.S)
CURSOR = re.compile(r'id="entries"[^>]*data-cursor="(\d+)"')


class OpenPage:
    def __init__(self, client, scene):
        self.client, self.scene, self.is_live = client, scene, False
        self.cursor = self.heard_up_to = self.newest_change = 0
        self.entries, self.held, self.regions, self.opened = {}, {}, {}, []
        self._crossed, self._expected = [], []
        self._out_of_step = self._incomplete = False
        self._one_at_a_time, self._progress = asyncio.Lock(), asyncio.Event()
        self._under_way = self._sending = self._unanswered = 0
        self._timers, self._tasks, self._failure = {}, set(), None

    async def load(self):
        html = (await self.client.request(f"{self.scene}?newest")).body.decode()
        self.language = re.search(r'<html[^>]* lang="(\w+)"', html)[1]
        self.first = re.search(r'data-first="(\d*)"', html)[1]
        self.watching = "watching" in re.search(r'<main[^>]* class="([^"]*)"', html)[1].split()
        self.reader = re.search(r'data-reader="(\w+)"', html)[1]
        self._saved = self._seen = max(int(seq) for seq, *_ in ARTICLE.findall(html))
        self._run_from = None
        self._show(html)

    async def open(self):
        await self.load()
        self.client.close()  # As a proxy would, or each page would count as two sockets.
        await self.connect()

    def duplicate(self):
        """Another tab that shows the same, without the server's work to draw it."""
        tab = OpenPage(self.client, self.scene)
        for name in ("language", "first", "watching", "reader", "cursor", "_saved", "_seen"):
            setattr(tab, name, getattr(self, name))
        tab.entries, tab.held, tab._run_from = dict(self.entries), dict(self.held), None
        return tab

    async def connect(self):
        self._socket = await self.client.socket(f"{self.scene}?language={self.language}")
        self.is_live = True
        self._listener = self._start(self._listen())
        await self.heartbeat()
        self._after(HEARTBEAT * random.random(), self._every_minute)  # People come at any time.

    async def close(self):
        for job in (*self._timers.values(), *self._tasks):
            job.cancel()
        self.client.close()
        await self._socket.close()
        if self._failure:
            raise self._failure

    # What the benchmark waits for

    async def hold_entry_after(self, microsecond):
        """An entry's tick is the time at which it was written."""
        await self._until(lambda: self.newest_change >= microsecond)

    async def hold_all_after(self, microsecond):
        """Its own cards too, which come in the frame that moves it past that time."""
        await self._until(
            lambda: max(self.heard_up_to, self.cursor) >= microsecond and not self._under_way
        )

    async def heartbeat(self):
        self._beat()
        await self._until(lambda: not self._unanswered)

    async def finish(self):
        """Does at once what it would do within a few seconds. It waits for the server too."""
        soon = asyncio.get_running_loop().time() + PROMPT
        for action, timer in list(self._timers.items()):
            if timer.when() < soon and action != self._every_minute:
                self._fire(action)
        await self._until(lambda: self._tasks == {self._listener})

    async def _until(self, condition):
        while not (self._failure or condition()):
            self._progress.clear()
            await self._progress.wait()
        if self._failure:
            raise self._failure

    # Requests

    def form(self, name):
        """None if the page has no such form."""
        page = Page(self.regions["writing" if name == "post" else "moves"])
        return page.form(name) if page.has_form(name) else None

    async def open_card(self, name):
        card = re.search(rf'data-open="({name}-[\w-]+)"', self.regions["moves"])
        if card:
            await self._ask(f"{self.scene}update/", open=[card[1]])

    async def submit(self, form, **typed):
        fields = {**form.fields, **typed, "key": secrets.token_hex(16)}
        closing = [] if form.name == "post" else [self._card_id(form.name)]
        return await self._ask(form.action, fields, close=closing)

    def _card_id(self, name):
        return re.search(rf'name="{name}"[^>]*data-draft="([\w-]+)"', self.regions["moves"])[1]

    async def catch_up(self):
        return await self._ask(f"{self.scene}update/")

    async def save_read_mark(self):
        self._saved = self._seen
        await self._say("read", {"from": self._run_from or self._seen, "seq": self._seen})
        await asyncio.sleep(MARK_IS_SAVED)

    def _holds(self):
        return {
            "since": self.cursor,
            "reader": self.reader,
            "first": self.first or [],
            "held": list(self.held.values()),
            "open": self.opened,
        }

    async def _ask(self, path, form=None, open=(), close=()):
        self._under_way += 1
        self._sending += form is not None
        try:
            async with self._one_at_a_time:
                position = self._holds() | {"open": [*open, *self.opened], "close": close}
                headers = [
                    "HX-Request: true",
                    "HX-Target: main",
                    f"HX-Current-URL: http://127.0.0.1:{self.client.port}{self.scene}",
                ]
                address = f"{path}?{urlencode(position, doseq=True)}"
                answer = await self.client.request(address, form, (200, 204), headers)
                self._show(answer.body.decode())
                self.opened = [card for card in (*open, *self.opened) if card not in close]
        finally:
            self._under_way -= 1
            self._sending -= form is not None
        for frame in self._crossed:
            self._take(frame)
        if not self._under_way:
            self._crossed = []
        self._review()
        return answer

    # Keeping up

    async def _say(self, word, fields):
        await self._socket.send(f"{word}?{urlencode(fields, doseq=True)}")

    async def _listen(self):
        async for text in self._socket:
            self._hear(text)
        raise RuntimeError(f"A socket of {self.scene} was closed.")

    def _hear(self, text):
        if text == "beat":
            self._unanswered -= 1
        elif text == "changed":
            self._soon(self._refresh)
        elif text.startswith("{"):
            frame = json.loads(text)
            if self._under_way:
                self._crossed.append(frame)
            if not ("open" in frame and self._sending):
                self._take(frame)
        self._review()

    def _take(self, frame):
        fits = frame["follows"] <= self.cursor <= frame["cursor"]
        if "open" in frame and not (fits and frame["open"] == self.opened):
            self._out_of_step = True
            return
        self._out_of_step |= frame["follows"] > max(self.heard_up_to, self.cursor)
        self.heard_up_to, self._expected = frame["cursor"], frame["digests"]
        self._show(frame["html"])

    def _review(self):
        self._progress.set()
        if self._under_way:
            return
        if self._incomplete:
            self._incomplete = False  # The next answer is marked too if entries still remain.
            self._refresh()
        elif self._out_of_step or set(self._expected) - set(self.held.values()):
            self._soon(self._beat)
        self._expected, self._out_of_step = [], False

    def _soon(self, action):
        if not self.watching:
            action()
        elif action not in self._timers:
            self._after(WATCHERS_SPREAD / 4 * random.random(), action)

    def _refresh(self):
        self._start(self.catch_up())

    def _beat(self):
        self._unanswered += 1
        self._start(self._say("beat", self._holds()))

    def _every_minute(self):
        self._after(HEARTBEAT, self._every_minute)
        self._beat()

    def _show(self, html):
        if not html:
            return
        # A page marks a block as read as it does dice, even if it holds a declaration.
        in_blocks = {seq for seq, *_ in ARTICLE.findall("".join(STEP_BLOCK.findall(html)))}
        for seq, kind, changed in ARTICLE.findall(html):
            self.entries[int(seq)] = "block" if seq in in_blocks else kind
            self.newest_change = max(self.newest_change, int(changed))
        _before, *parts = DIGEST.split(html)
        for name, digest, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            self.held[name], self.regions[name] = digest, content
        if cursor := CURSOR.search(html):
            self.cursor, self._incomplete = int(cursor[1]), "data-incomplete" in html
        if self.is_live:
            self._note_reading()

    def _note_reading(self):
        if max(self.entries) == self._seen:
            return
        self._run_from = self._run_from or min(seq for seq in self.entries if seq > self._seen)
        self._seen = max(self.entries)
        if self.watching:
            delay = random.uniform(*WATCHERS_MARK)
        elif any(kind == "post" and seq > self._saved for seq, kind in self.entries.items()):
            delay = MARK_AFTER_POST
        else:
            delay = MARK_AFTER_DICE
        self._after(delay, self._mark_read)

    def _mark_read(self):
        self._start(self.save_read_mark())

    # Timers and tasks

    def _after(self, seconds, action):
        """Unless it is due sooner already."""
        loop = asyncio.get_running_loop()
        if timer := self._timers.get(action):
            if timer.when() <= loop.time() + seconds:
                return
            timer.cancel()
        self._timers[action] = loop.call_later(seconds, self._fire, action)

    def _fire(self, action):
        self._timers.pop(action).cancel()
        action()

    def _start(self, work):
        def ended(task):
            self._tasks.remove(task)
            if not task.cancelled():
                self._failure = self._failure or task.exception()
            self._progress.set()

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(ended)
        return task
