"""What django-allauth does for us, where its defaults do not fit."""

import re
from pathlib import Path

import allauth
import polib
import pytest
from allauth.account.models import EmailAddress

from games.accounts.views.account_wording import RETRANSLATED
from games.models import Notice
from games.notice_channels.email import unsubscribe_signer
from tests.cast import PASSWORD, Person
from tests.options import fix_options, turn_on_mail
from tests.pages import Page


@pytest.fixture(autouse=True)
def open_signup(settings):
    fix_options(settings, open_signup=True)


def sign_in(name, password, **request):
    return Person().post("/accounts/login/", {"login": name, "password": password}, **request)


@pytest.mark.parametrize(
    ("name", "host"),
    [
        ("Пётр", "localhost"),
        ("ПЁТР", "localhost"),
        ("Петр", "localhost"),
        ("Пё\u00adтр", "localhost"),
        ("Пётр", "localhost:81"),
        ("Пётр", "127.0.0.1"),
    ],
)
def test_a_locked_account_is_locked_however_it_is_reached(db, name, host):
    Person("Пётр")
    assert sign_in(name, PASSWORD, HTTP_HOST=host).status_code == 302
    for _ in range(5):
        sign_in("Пётр", "a guess", HTTP_HOST="localhost")
    assert "Too many failed" in sign_in(name, PASSWORD, HTTP_HOST=host).text


def test_signing_in_often_or_anothers_failures_lock_nobody(db):
    Person("ann")
    for _ in range(5):
        sign_in("bo", "a guess")
    assert [sign_in("ann", PASSWORD).status_code for _ in range(6)] == [302] * 6


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/accounts/password/reset/", {"email": "ann@example.org"}),
        ("/accounts/signup/", {"username": "bo", "email": "bo@example.org", "password1": PASSWORD}),
    ],
)
def test_a_letters_link_leads_to_the_site_whatever_host_was_asked(db, settings, path, fields):
    turn_on_mail(settings)
    ann = Person("ann", email="ann@example.org").user
    EmailAddress.objects.create(user=ann, email=ann.email, verified=True, primary=True)
    Person().post(path, fields, HTTP_HOST="localhost:81")
    body = Notice.objects.get().letter["body"]
    assert f"{settings.SITE_URL}/accounts/" in body
    assert "localhost:81" not in body


def test_too_many_tries_get_one_of_our_pages_in_the_readers_language(db, settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "1/m/ip"}
    for _ in range(2):
        answer = Person().post("/accounts/signup/", headers={"Accept-Language": "ru"})
    assert answer.status_code == 429
    assert "Слишком много попыток" in answer.text
    assert "/static/css/base" in answer.text


def test_the_page_of_addresses_is_in_good_russian(db):
    text = Page(Person("ann", language="ru").get("/accounts/email/").text).text
    assert "У вас пока нет адреса почты" in text
    assert not re.search("и и т.д.|прикрепленного адрес |E-mail", text)


def test_a_short_password_is_refused_in_good_russian(db):
    fields, russian = {"username": "ann", "password1": "xq1"}, {"Accept-Language": "ru"}
    answer = Person().post("/accounts/signup/", fields, headers=russian)
    assert "нужно хотя бы 8 символов" in answer.text


def test_every_retranslated_phrase_is_still_one_of_allauths():
    catalog = polib.mofile(str(Path(allauth.__file__).parent / "locale/ru/LC_MESSAGES/django.mo"))
    assert set(RETRANSLATED) - {entry.msgid for entry in catalog} == set()


def test_a_name_with_a_space_is_refused_in_plain_words(db):
    answer = Person().post("/accounts/signup/", {"username": "Ann Kim", "password1": PASSWORD})
    assert "one word, with no spaces" in answer.text


def test_a_password_reset_ends_at_a_way_to_sign_in(db, settings):
    turn_on_mail(settings)
    ann, guest = Person("ann", email="ann@example.org").user, Person()
    EmailAddress.objects.create(user=ann, email=ann.email, verified=True, primary=True)
    guest.post("/accounts/password/reset/", {"email": ann.email})
    link = re.search(r"/accounts/password/reset/key/\S+", Notice.objects.get().letter["body"])[0]
    form = guest.get(link).url
    done = guest.post(form, {"password1": "a new secret", "password2": "a new secret"}).url
    assert 'href="/accounts/login/"' in guest.page(done).source.partition("<main")[2]


def test_the_link_that_stops_mail_names_its_account_whoever_is_signed_in(db):
    link = f"/unsubscribe/{unsubscribe_signer.sign(str(Person('annika').user.pk))}/"
    other = Person("bo")
    assert "The account annika will" in other.page(link).text
    assert "annika gets no more" in Page(other.post(link).text).text
