"""A third channel, made as docs/internals/extending.md says, with no edit but its registration."""

import copy

import pytest

from games.models import Notice, User
from games.notice_channels.base import NoticeChannel, ProfilePart, TryLater, Undeliverable
from games.notice_channels.registry import CHANNELS
from games.notify import duties, queue
from tests.cast import fresh


class Pigeon(NoticeChannel):
    """It borrows `User.email` for the loft's address, since a test can add no column."""

    key = "pigeon"
    profile_fields = ("email",)

    def __init__(self):
        self.on, self.sent, self.failure = True, [], None

    def is_on(self):
        return self.on

    def reachable(self, users):
        return [user for user in users if user.email]

    def send(self, user, message):
        if self.failure:
            raise self.failure
        self.sent.append((user.email, message))

    def duties(self):
        return {"feed the pigeons": print}

    def profile_part(self, user):
        return ProfilePart("pigeon.html", f"Loft of {user.username}", in_form=True)


@pytest.fixture
def pigeon(monkeypatch):
    monkeypatch.setitem(CHANNELS, Pigeon.key, Pigeon())
    return CHANNELS[Pigeon.key]


@pytest.fixture
def table(wind, pigeon):
    """Only Ann has a loft."""
    User.objects.filter(pk=wind.ann.user.pk).update(email="ann@loft.test")
    return wind


def test_a_move_is_sent_to_those_whom_the_channel_reaches(table, pigeon):
    table.start()
    queue.deliver("pigeon")
    [(address, message)] = pigeon.sent
    assert (address, message.subject) == ("ann@loft.test", "Your move: Saga")
    assert table.url in message.link


def test_nothing_is_queued_for_a_channel_that_is_off(table, pigeon):
    pigeon.on = False
    table.start()
    assert not Notice.objects.exists()


def test_nothing_is_queued_of_a_kind_that_the_person_has_turned_off(table):
    User.objects.update(notify_moves=False)
    table.start()
    assert not Notice.objects.exists()


def test_nothing_is_sent_to_someone_who_has_moved_since(table, pigeon):
    table.start()
    table.declare(table.anna)
    queue.deliver("pigeon")
    assert pigeon.sent == []


def test_nothing_is_sent_to_someone_who_has_left_the_channel_since(table, pigeon):
    table.start()
    User.objects.update(email="")
    queue.deliver("pigeon")
    assert pigeon.sent == []


@pytest.mark.parametrize(("failure", "kept"), [(TryLater("fog"), 1), (Undeliverable("hawk"), 0)])
def test_a_notice_is_kept_only_if_a_retry_may_help(table, pigeon, failure, kept):
    table.start()
    pigeon.failure = failure
    queue.deliver("pigeon")
    assert Notice.objects.count() == kept


def test_its_queue_and_its_own_duties_get_a_thread_each(pigeon, monkeypatch):
    started = []
    monkeypatch.setattr(duties, "repeat", lambda name, duty, interval=0: started.append(name))
    duties.start()
    assert (started.count("pigeon"), started.count("feed the pigeons")) == (1, 1)


def test_the_settings_page_shows_its_part_and_saves_its_field(table, settings, tmp_path):
    (tmp_path / "pigeon.html").write_text("{{ state }} {{ form.email }}")
    [templates, *others] = copy.deepcopy(settings.TEMPLATES)
    templates["DIRS"].append(tmp_path)
    settings.TEMPLATES = [templates, *others]
    assert "Loft of bo" in table.bo.page("/me/").text
    table.bo.submit("/me/", email="bo@loft.test")
    assert fresh(table.bo.user).email == "bo@loft.test"


def test_every_key_fits_the_queues_column():
    assert max(map(len, CHANNELS)) <= Notice._meta.get_field("channel").max_length
