import re

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command

from games.models import LogRecord
from tests import totp
from tests.cast import PASSWORD, Person

CODE_PAGE = "/accounts/2fa/authenticate/"


def with_password(name, wanted="/inbox/"):
    visitor = Person()
    address = f"/accounts/login/?next={wanted}"
    return visitor, visitor.submit(address, "login", login=name, password=PASSWORD)


def test_a_password_alone_opens_neither_the_site_nor_the_admin(db):
    secret = totp.turn_on(Person("owner", is_superuser=True))
    visitor, led_to = with_password("owner", "/admin/site/")
    assert led_to == CODE_PAGE
    assert [visitor.get(page).status_code for page in ("/inbox/", "/admin/site/")] == [302, 302]
    assert "Incorrect code" in visitor.attempt(CODE_PAGE, code=totp.code(secret, 300)).text
    assert visitor.submit(CODE_PAGE, code=totp.code(secret, 30)) == "/admin/site/"
    assert "only a password guards it" not in visitor.page("/admin/site/").text


def test_a_recovery_code_works_once_and_the_factor_can_be_turned_off(db):
    ann = Person("ann")
    EmailAddress.objects.create(user=ann.user, email="ann@example.org", verified=False)
    totp.turn_on(ann)
    spare = re.search(r"<code>(\d+)", ann.page("/accounts/2fa/recovery-codes/").source)[1]
    statuses = [with_password("ann")[0].attempt(CODE_PAGE, code=spare).status_code for _ in "12"]
    assert statuses == [302, 200]
    ann.submit("/accounts/2fa/totp/deactivate/")
    assert with_password("ann")[1] == "/inbox/"


def test_guessing_codes_locks_that_account_alone(db):
    secrets = {name: totp.turn_on(Person(name)) for name in ("ann", "bo")}
    guesser, _page = with_password("ann")
    for _ in range(5):
        guesser.attempt(CODE_PAGE, code="wrong")
    assert "Too many failed" in guesser.attempt(CODE_PAGE, code=totp.code(secrets["ann"], 30)).text
    assert with_password("bo")[0].submit(CODE_PAGE, code=totp.code(secrets["bo"], 30)) == "/inbox/"


def test_whoever_runs_the_server_can_turn_it_off_on_the_record(db):
    totp.turn_on(Person("Пётр", is_superuser=True))
    call_command("turn_off_second_factor", "петр")
    assert with_password("Пётр")[1] == "/inbox/"
    assert LogRecord.objects.get(deed="second_factor").subject == "Пётр"
    for name, words in (("Пётр", "no second factor"), ("nobody", "no account")):
        with pytest.raises(CommandError, match=words):
            call_command("turn_off_second_factor", name)
