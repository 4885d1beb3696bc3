"""Forms that would be accepted, but for junk in one field or in all, reach their actions safely."""

import itertools
import secrets

import pytest
from django.http import QueryDict

from games.actions.change import Change
from tests.pages import Page
from tests.promises.roles import ACCESS
from tests.promises.test_routes import copy_of, sensible, waiting_for_decisions, world  # noqa: F401
from tests.promises.world import Watch

pytestmark = pytest.mark.slow

JUNK = ("9" * 30, "2147483648", "-1", "", "x" * 300, "0001-01-01", "9999-12-31T23:59")
KEYS = {"key", "csrfmiddlewaretoken"}


class Sender:
    """Notes which fields the site looks up, so that only those need junk, and what it begins."""

    def __init__(self, monkeypatch):
        self.watch, self.failures, self.read, self.actions = Watch(), [], set(), 0
        for method in ("__getitem__", "getlist"):
            monkeypatch.setattr(QueryDict, method, self._noting(getattr(QueryDict, method)))
        construct = Change.__init__

        def begin(*args, **options):
            self.actions += 1
            construct(*args, **options)

        monkeypatch.setattr(Change, "__init__", begin)

    def _noting(self, look_up):
        def noted(data, name, *rest, **options):
            self.read.add(name)
            return look_up(data, name, *rest, **options)

        return noted

    def reaches_action(self, person, address, fields, junk):
        client, before = copy_of(person), self.actions
        client.raise_request_exception = False
        with self.watch():
            answer = after = client.post(address, fields | junk | {"key": secrets.token_hex(8)})
            if answer.status_code == 302 and self.actions > before:
                after = client.get(answer["Location"])
        if after.status_code >= 500 or (answer.status_code >= 400 and self.watch.changed):
            self.failures.append(f"{address} {junk}: {after.status_code} {after.exc_info}")
        return self.actions > before


def as_rendered(person, address):
    """The fields that the page at this address has filled in, if there is such a page."""
    forms = Page(person.get(address).text).forms
    own = [form for form in forms if form.method == "post" and form.action in (None, "", address)]
    return {name: values for form in own[:1] for name, values in form.fields.items() if any(values)}


def test_junk_causes_no_failure_and_a_refusal_changes_nothing(world, monkeypatch):  # noqa: F811
    special, in_turn = waiting_for_decisions(world), itertools.cycle(JUNK)
    sender, acting, reached = Sender(monkeypatch), set(), set()
    for name, addresses in world.addresses().items():
        if not (writers := ACCESS[name][1].split()):
            continue
        person = world.people[writers[0]]
        address, fields = special.get(name, (addresses[0], {}))
        fields = fields or sensible(world) | as_rendered(person, address)
        sender.read.clear()
        if sender.reaches_action(person, address, fields, {}):
            acting.add(name)
        read = sorted(sender.read - KEYS)
        spoilt = [{field: next(in_turn)} for field in read]
        for junk in (*spoilt, *(dict.fromkeys(read, each) for each in JUNK)):
            if sender.reaches_action(person, address, fields, junk):
                reached.add(name)
    assert not sender.failures, "\n".join(sender.failures)
    assert reached >= acting
    assert len(acting) > 70
