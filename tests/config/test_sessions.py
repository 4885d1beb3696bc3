"""The session and its user, which are read with plain SQL."""

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.models import User
from tests.cast import Person


def signed_in(person):
    return person.get("/inbox/").status_code == 200


def test_a_session_signs_its_user_in(db):
    assert signed_in(Person("ann"))


def test_an_expired_session_does_not(db):
    ann = Person("ann")
    Session.objects.update(expire_date=timezone.now())
    assert not signed_in(ann)


def test_the_session_of_a_deactivated_account_does_not(db):
    ann = Person("ann")
    User.objects.update(is_active=False)
    assert not signed_in(ann)


@pytest.mark.parametrize("key", ["a" * 32, "abcdefgh\0"])
def test_a_key_that_the_site_never_gave_is_dropped(db, key):
    guest = Person()
    guest.cookies["sessionid"] = key
    assert guest.get("/").cookies["sessionid"].value == ""
