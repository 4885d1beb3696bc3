"""A scene's page in a tab that is in view. It asks and sends what static/js does, and when.

The names follow those in live.js, scene.js, updates.js and timeline.js: change them together.
"""

import asyncio
import json
import random
import re
import secrets
from urllib.parse import urlencode

from tests.pages import Page

POLL, WATCHERS_SPREAD = 60, 10
MARK_AFTER_POST, MARK_AFTER_DICE, WATCHERS_MARK = 1.5, 30, (60, 300)
PROMPT = 3  # What a page does within this many seconds of a move counts as part of that move.

DIGEST = re.compile(r'id="([\w-]+)"\s+class="\w+"\s+data-digest="(\w+)"')
ARTICLE = re.compile(r'<article\s+id="e(\d+)"\s+data-kind="(\w+)"\s+data-changed="(\d+)"')
STEP_BLOCK = re.compile(r'<section\s+id="(?:step|live)-.*?</section>', re.S)
CURSOR = re.compile(r'id="entries"[^>]*data-cursor="(\d+)"')


class OpenPage:
    def __init__(self, client, scene):
        self.client, self.scene, self.is_live = client, scene, False
        self.cursor = self.heard_up_to = self.newest_change = 0
        self.entries, self.held, self.regions, self.expected = {}, {}, {}, {}
        self.opened, self.incomplete = [], False
        self._one_at_a_time, self._progress = asyncio.Lock(), asyncio.Event()
        self._under_way, self._awaits_own_digests, self._again = 0, False, False
        self._timers, self._tasks, self._loader, self._failure = {}, set(), None, None

    async def load(self):
        html = (await self.client.request(f"{self.scene}?newest")).body.decode()
        self.language = re.search(r'<html[^>]* lang="(\w+)"', html)[1]
        self.first = re.search(r'data-first="(\d*)"', html)[1]
        self.watching = "watching" in re.search(r'<main[^>]* class="([^"]*)"', html)[1].split()
        self._saved = self._seen = max(int(seq) for seq, *_ in ARTICLE.findall(html))
        self._show(html)

    async def open(self):
        await self.load()
        self._socket = await self.client.socket(f"{self.scene}?language={self.language}")
        self.is_live = True
        self._listener = self._start(self._listen())
        await self.catch_up()
        self.client.close()  # As a proxy would, or each page would count as two sockets.
        self._after(POLL * random.random(), self._poll)  # People come at different times.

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
        """Its own cards too, even if it had to ask for them."""
        await self._until(
            lambda: (
                self.heard_up_to >= microsecond
                and not (self._awaits_own_digests or self._under_way or self._loader)
            )
        )

    async def finish(self):
        """Does at once what it would do within a few seconds, and waits for the answers."""
        soon = asyncio.get_running_loop().time() + PROMPT
        for action, timer in list(self._timers.items()):
            if timer.when() < soon and action != self._poll:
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
            self.opened.append(card[1])

    async def submit(self, form, **typed):
        fields = {**form.fields, **typed, "key": secrets.token_hex(16)}
        closing = [] if form.name == "post" else [self._card_id(form.name)]
        answer = await self._ask(form.action, fields, close=closing)
        self.opened = [card for card in self.opened if card not in closing]
        return answer

    def _card_id(self, name):
        return re.search(rf'name="{name}"[^>]*data-draft="([\w-]+)"', self.regions["moves"])[1]

    async def catch_up(self):
        return await self._ask(f"{self.scene}update/")

    async def save_read_mark(self):
        self._saved = self._seen
        async with self._one_at_a_time:  # This client has one connection, where a browser has six.
            form, headers = {"seq": self._seen}, ["HX-Request: true"]
            return await self.client.request(f"{self.scene}read/", form, 204, headers)

    async def _ask(self, path, form=None, open=(), close=()):
        self._under_way += 1
        try:
            async with self._one_at_a_time:
                position = {
                    "since": self.cursor,
                    "first": self.first or [],
                    "held": list(self.held.values()),
                    "open": [*open, *self.opened],
                    "close": close,
                }
                headers = [
                    "HX-Request: true",
                    "HX-Target: main",
                    f"HX-Current-URL: http://127.0.0.1:{self.client.port}{self.scene}",
                ]
                address = f"{path}?{urlencode(position, doseq=True)}"
                answer = await self.client.request(address, form, (200, 204), headers)
                self._show(answer.body.decode())
        finally:
            self._under_way -= 1
        self._review()
        return answer

    # Keeping up

    async def _listen(self):
        async for text in self._socket:
            if text == "changed":
                self._refresh_soon()
            elif text.startswith("{"):
                self._on_frame(json.loads(text))
        raise RuntimeError(f"A socket of {self.scene} was closed.")

    def _on_frame(self, frame):
        if "html" in frame:
            if frame["follows"] > self.heard_up_to:
                self.expected["cursor"] = frame["follows"]
            self.heard_up_to, self.expected["shared"] = frame["cursor"], frame["shared"]
            self._awaits_own_digests = not self.watching
            self._show(frame["html"])
        else:
            self.expected["own"], self._awaits_own_digests = frame["own"], False
        self._review()

    def _review(self):
        self._progress.set()
        if self._under_way:
            return
        expected, self.expected = self.expected, {}
        own = expected.get("own", [])
        lacks = {*expected.get("shared", []), *own} - set(self.held.values())
        behind = expected.get("cursor", 0) > self.cursor
        if lacks or (own and self.opened) or behind or self.incomplete:
            self._refresh_soon()

    def _refresh_soon(self):
        if not self.watching:
            self._refresh()
        elif self._refresh not in self._timers:
            self._after(WATCHERS_SPREAD / 4 * random.random(), self._refresh)

    def _refresh(self):
        async def load_until_fresh():
            while self._again:
                self._again = False
                await self.catch_up()
            self._loader = None

        self._again = True
        self._loader = self._loader or self._start(load_until_fresh())

    def _poll(self):
        self._after(POLL, self._poll)
        self._refresh()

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
            self.cursor = int(cursor[1])
        self.incomplete = "data-incomplete" in html
        if self.is_live:
            self._note_reading()

    def _note_reading(self):
        if max(self.entries) == self._seen:
            return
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
