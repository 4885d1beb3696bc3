"""People who keep posting and rolling, and remember what the server acknowledged."""

import itertools
import threading

import httpx

MOVES = ("roll", "wind_roll", "declare", "terms", "narrate", "stop")
WORDS = {"goal": "g", "intention": "i", "body": "Told.", "about": "Again", "reason": "Again"}


def next_move(person, scene):
    page = person.page(scene)
    return next((page.form(name) for name in MOVES if page.has_form(name)), None)


def finish_conflict(people, scene, server):
    """Play with whatever the pages offer, until the scene has no conflict."""
    for _ in range(100):
        forms = [(person, form) for person in people if (form := next_move(person, scene))]
        if not forms:
            return
        for person, form in forms:
            assert person.send(form, **WORDS).status_code in (302, 422), server.log
    raise AssertionError("the conflict did not end")


class Load:
    def __init__(self, server):
        wind = server.demo["wind"]
        self.scene, self.gm = wind["scene"], server.play_as(wind["gm"])
        self.players = [server.play_as(name) for name in wind["players"]]
        self.acknowledged, self.unanswered, self.failures, self._numbers = (
            [],
            [],
            [],
            itertools.count(),
        )

    def __enter__(self):
        self._running = True
        jobs = [(self._post, self.players[0]), (self._post, self.players[1]), (self._play, None)]
        self._threads = [threading.Thread(target=self._repeat, args=job) for job in jobs]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self._running = False
        for thread in self._threads:
            thread.join()
        assert not self.failures

    def _repeat(self, job, person):
        try:
            while self._running:
                job(person)
        except httpx.TransportError:
            pass
        except AssertionError as failure:
            self.failures.append(failure)

    def _send(self, person, form, **values):
        self.unanswered.append((person, form, values))
        status = person.send(form, **values).status_code
        assert status in (302, 422)
        self.unanswered.remove((person, form, values))
        if status == 302:
            self.acknowledged.append((person, form, values))

    def _post(self, person):
        label = f"load {next(self._numbers)}"
        self._send(
            person, person.page(self.scene).form("post"), body=label, roll="3d6", roll_label=label
        )

    def _play(self, _):
        """Rewinding each step as it ends keeps the conflict going for ever."""
        for person in self.players:
            page = person.page(self.scene)
            for name in ("roll", "declare"):
                if page.has_form(name):
                    self._send(person, page.form(name), **WORDS)
        page = self.gm.page(f"{self.scene}?open=rewind-0-0")
        if page.has_form("rewind") and "rolling" not in page.text:
            self._send(self.gm, page.form("rewind"), **WORDS)
