"""What guests and crawlers may cost a public campaign."""

from types import SimpleNamespace

import pytest

from games.views import allowance
from games.views.robots import robots
from tests.cast import Person, Table


@pytest.fixture
def public(db, monkeypatch):
    monkeypatch.setattr(allowance, "BOOKS_PER_VISITOR", 2)
    monkeypatch.setattr(allowance, "BOOKS_FOR_GUESTS", 4)
    # A quarter past an hour.
    monkeypatch.setattr(allowance, "time", SimpleNamespace(time=lambda: 900))
    table = Table(public=True)
    table.book = f"{table.home}export.html"
    return table


def statuses(person, url, times, **options):
    return [person.get(url, **options).status_code for _ in range(times)]


def test_a_guest_gets_a_few_books_and_is_then_told_when_to_return(public):
    guest = Person()
    assert b"The gate" in b"".join(guest.get(public.book))
    assert statuses(guest, f"{public.url}export.html", 2) == [200, 429]
    refusal = guest.get(public.book, headers={"Accept-Language": "ru"})
    assert "через 45 мин" in refusal.text
    assert refusal["Retry-After"] == "2700"


def test_guests_at_many_addresses_share_one_allowance(public):
    answers = [Person().get(public.book, REMOTE_ADDR=f"192.0.2.{n}").status_code for n in range(5)]
    assert answers == [200, 200, 200, 200, 429]


def test_a_refused_guest_does_not_use_up_the_others_books(public):
    assert statuses(Person(), public.book, 6)[-1] == 429
    assert statuses(Person(), public.book, 1, REMOTE_ADDR="192.0.2.1") == [200]


def test_an_account_outside_the_campaign_has_an_allowance_of_its_own(public):
    for number in range(4):
        Person().get(public.book, REMOTE_ADDR=f"192.0.2.{number}")
    assert statuses(public.outsider, public.book, 3) == [200, 200, 429]


def test_members_are_not_counted(public):
    assert statuses(public.watcher, public.book, 5) == [200] * 5


def test_asking_for_headers_alone_is_not_counted(public):
    assert [Person().head(public.book).status_code for _ in range(3)] == [200] * 3


def test_a_book_is_not_for_search_engines(public):
    assert Person().get(public.book)["X-Robots-Tag"] == "noindex, nofollow"


def test_crawlers_are_asked_to_leave_books_alone(rf):
    response = robots(rf.get("/robots.txt"))
    lines = response.text.splitlines()
    assert response["Content-Type"].startswith("text/plain")
    assert lines[0] == "User-agent: *"
    assert "Disallow: /*/export." in lines
    assert "Disallow: /" not in lines
