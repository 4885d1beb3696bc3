"""What the owner sets in the browser: the site's name and access, mail and Telegram."""

import re
import socket

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from games.actions import copies
from games.models import Campaign, DutyState, LogRecord, Notice, SiteOption, User
from games.models.site import save_options, site
from games.notice_channels import telegram
from games.notice_channels.base import TryLater
from games.notify import duties, queue
from games.queries.channels import channels_down
from tests import chat_services
from tests.cast import PASSWORD, Person, fresh
from tests.mailbox import SMTP_PASSWORD
from tests.options import fix_options, turn_on_mail
from tests.pages import Page
from tests.server import free_port

BASICS, MAIL, TELEGRAM = (f"/admin/site/{name}/" for name in ("settings", "mail", "telegram"))


@pytest.fixture
def owner(db):
    return Person("owner", is_superuser=True)


@pytest.fixture
def guarded(mailbox, monkeypatch, tmp_path):
    mailbox.start_guarded(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    return mailbox


@pytest.fixture
def api(settings):
    with chat_services.running(chat_services.BotApi) as server:
        settings.TELEGRAM_API = server.url
        yield server


def try_mail(owner, port, **changes):
    typed = {"host": "127.0.0.1", "port": port, "user": "games@example.org"}
    typed |= {"password": SMTP_PASSWORD, "own_password": PASSWORD}
    return owner.attempt(MAIL, "mail", **typed | changes)


def try_token(owner, token):
    return owner.attempt(TELEGRAM, "telegram", token=token, own_password=PASSWORD)


def test_each_step_of_the_wizard_can_be_skipped(owner):
    url, seen = f"{BASICS}?wizard", []
    while "wizard" in url:
        seen.append(url.partition("?")[0])
        url = re.search(r'<a href="([^"]+)">Skip</a>', owner.page(url).source)[1]
    assert (seen, url) == ([BASICS, MAIL, TELEGRAM], "/c/new/")
    assert not SiteOption.objects.exists()


def test_the_wizard_suggests_the_owners_own_language_and_zone(owner):
    owner.cookies.load({"zone": "Asia/Omsk", "django_language": "ru"})
    assert owner.submit(f"{BASICS}?wizard", "signup") == f"{MAIL}?wizard"
    assert (site().language, site().time_zone) == ("ru", "Asia/Omsk")


def test_the_name_language_and_zone_take_effect_at_once(owner):
    owner.submit(BASICS, "signup", name="Корчма <3", language="ru", time_zone="Asia/Omsk")
    page = Person().get("/", headers={"Accept-Language": "fr"}).text
    assert all(part in page for part in ("· Корчма &lt;3</title>", 'lang="ru"', "Asia/Omsk"))
    assert Person().get("/", headers={"Accept-Language": "fr,en"})["Content-Language"] == "en"
    assert Person().get("/manifest.webmanifest").json()["name"] == "Корчма <3"
    assert (User().notice_language, User().notice_zone) == ("ru", "Asia/Omsk")
    assert LogRecord.objects.get().deed == "options"


def test_sign_up_opens_and_closes(owner):
    for is_open in (True, False):
        owner.submit(BASICS, "signup", open_signup=str(is_open))
        assert Person().page("/accounts/signup/").has_form("signup") == is_open


def test_a_stale_page_does_not_open_sign_up_again(owner):
    save_options(open_signup=True)
    stale = owner.page(BASICS).form("signup")
    owner.submit(BASICS, "signup", open_signup="False")
    owner.send(stale, BASICS, name="Inn")
    assert (site().name, site().open_signup) == ("Inn", False)


def test_only_those_allowed_start_or_import_campaigns(owner):
    ann = Person("ann")
    stale = ann.page("/c/new/").form()
    owner.submit(BASICS, "signup", anyone_founds="False")
    assert "/c/new/" not in ann.page("/inbox/").source
    assert ann.get("/c/new/").status_code == 403
    refused = ann.send(stale, "/c/new/", title="My saga").text
    assert "ask the site" in refused
    assert "My saga" in refused
    assert "ask the site" in ann.post("/import/", {"sample": "1"}).text
    assert not Campaign.objects.exists()
    owner.submit("/c/new/", title="The owner's")
    owner.submit(f"/admin/games/user/{ann.user.pk}/change/", "row", allowed_to_found="on")
    ann.submit("/c/new/", title="Ann's")
    assert Campaign.objects.count() == 2


def test_the_environment_wins_and_shows_as_fixed(owner, settings, api):
    save_options(open_signup=True, language="ru")
    fix_options(settings, open_signup=False, telegram_token="1:fixed")
    turn_on_mail(settings)
    assert (
        "Fixed on the server, by OPENPHASE_SIGNUP"
        in owner.get(BASICS, headers={"Accept-Language": "en"}).text
    )
    owner.submit(BASICS, "signup", open_signup="True", language="en")
    assert (site().open_signup, site().language) == (False, "en")
    for page, name in ((MAIL, "OPENPHASE_SMTP_URL"), (TELEGRAM, "OPENPHASE_TELEGRAM_TOKEN")):
        assert name in owner.page(page).text
        assert 'type="password"' not in owner.page(page).source
    owner.post(TELEGRAM, {"token": "2:other", "own_password": PASSWORD})
    assert api.calls == []
    assert not SiteOption.objects.filter(name="telegram_token").exists()


def test_mail_is_tested_over_starttls_saved_and_used_at_once(owner, guarded):
    save_options(name='Корчма "У моста"')
    assert try_mail(owner, guarded.port, test_to="me@example.org").status_code == 302
    assert "has gone to me@example.org" in owner.page(MAIL).text
    [letter] = guarded.letters
    assert letter["From"].addresses[0].display_name == 'Корчма "У моста"'
    assert (letter["To"], site().mail.security) == ("me@example.org", "starttls")
    Person("ann").post("/accounts/email/", {"email": "ann@example.org", "action_add": ""})
    queue.deliver("email")
    assert guarded.letters[1]["Subject"].strip().startswith('Корчма "У моста": ')


def test_a_relay_on_this_machine_needs_no_encryption_and_any_other_does(
    owner, mailbox, monkeypatch
):
    mailbox.start()
    plain = {"user": "", "password": "", "mail_from": "games@example.org"}
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr("games.notice_channels.email_trial.is_loopback", lambda host: False)
        assert "offers no encryption" in try_mail(owner, mailbox.port, **plain).text
    assert mailbox.letters == []
    assert try_mail(owner, mailbox.port, **plain).status_code == 302
    assert len(mailbox.letters) == 1


@pytest.mark.parametrize(
    ("changes", "refusals", "said"),
    [
        ({"password": "wrong"}, {}, "refused the user or the password.* 535"),
        ({"password": "пароль"}, {}, "only Latin"),
        ({"password": ""}, {}, "Give this user's password"),
        ({"user": "games"}, {}, "Give the address"),
        ({"user": "games@example,org"}, {}, "Give the address"),
        ({"user": "games@@example.org"}, {}, "Give the address"),
        ({"password": "abcd\xa0efgh"}, {}, "refused the user or the password"),
        ({"host": "smtp://a.test:25"}, {}, "only the server's name"),
        ({"own_password": "a guess"}, {}, "not your password"),
        ({}, {"RCPT": "550 5.1.1 Who?"}, "will not deliver.* 550 5.1.1 Who"),
        ({}, {"DATA": "554 Spam"}, "refused the letter.* 554 Spam"),
    ],
)
def test_a_failed_test_says_what_failed_and_saves_nothing(owner, guarded, changes, refusals, said):
    guarded.refusals = refusals
    answer = try_mail(owner, guarded.port, **changes)
    assert re.search(said, Page(answer.text).text)
    assert SMTP_PASSWORD not in answer.text
    assert (site().mail, guarded.letters) == (None, [])


def test_a_closed_port_and_an_unknown_name_are_told_apart(owner, mailbox, monkeypatch):
    assert "does not answer on this port" in try_mail(owner, free_port()).text

    def unknown(*address, **options):
        raise socket.gaierror(-2, "Name or service not known")

    monkeypatch.setattr("socket.create_connection", unknown)
    assert "no server of this name" in try_mail(owner, 587, host="smtp.invalid").text


def test_a_saved_password_is_kept_for_its_own_server_only(owner, guarded):
    try_mail(owner, guarded.port)
    assert SMTP_PASSWORD not in owner.page(MAIL).source
    owner.submit(MAIL, "mail", mail_from="gm@example.org", own_password=PASSWORD)
    assert (site().mail.password, site().mail_from) == (SMTP_PASSWORD, "gm@example.org")
    moved = owner.attempt(MAIL, "mail", host="localhost", own_password=PASSWORD)
    assert "Give this user" in moved.text
    assert guarded.passwords == [SMTP_PASSWORD] * 2


def test_mended_settings_send_at_once_what_was_held_up(owner, guarded):
    save_options(mail={"host": "127.0.0.1", "port": free_port()}, mail_from="a@example.org")
    Person("ann").post("/accounts/email/", {"email": "ann@example.org", "action_add": ""})
    queue.deliver("email")
    assert "Check its settings" in owner.page("/admin/site/").text
    try_mail(owner, guarded.port)
    queue.deliver("email")
    assert guarded.letters[-1]["To"] == "ann@example.org"
    assert "Check its settings" not in owner.page("/admin/site/").text


def test_turning_off_needs_the_password_and_erases_the_secret(owner, guarded, api):
    try_mail(owner, guarded.port)
    try_token(owner, "1:token")
    for page in (MAIL, TELEGRAM):
        assert owner.attempt(f"{page}?off", "off", own_password="a guess").status_code == 422
    assert site().mail
    assert site().telegram_token
    for page in (MAIL, TELEGRAM):
        owner.submit(f"{page}?off", "off", own_password=PASSWORD)
    stored = str(list(SiteOption.objects.values()))
    assert SMTP_PASSWORD not in stored
    assert "1:token" not in stored


def test_guessing_the_owners_password_is_limited(owner, api):
    for _ in range(6):
        owner.attempt(TELEGRAM, "telegram", token="1:token", own_password="a guess")
    assert "Too many failed" in try_token(owner, "1:token").text
    assert api.calls == []


def test_without_mail_a_new_account_is_promised_no_letter(db):
    save_options(open_signup=True)
    newcomer = Person()
    newcomer.submit("/accounts/signup/", username="ann", email="a@example.org", password1=PASSWORD)
    assert "a@example.org" not in newcomer.page("/inbox/").text
    assert (Notice.objects.count(), mail.outbox, EmailAddress.objects.count()) == (0, [], 1)


def test_a_token_is_found_in_a_pasted_message_and_its_link_works_at_once(owner, api):
    try_token(owner, "12:30 Use this token to access the HTTP API: 123:AB-c_defgh Keep it secure")
    assert site().telegram_token == "123:AB-c_defgh"
    assert "@phase_bot" in owner.page(TELEGRAM).text
    owner.post("/me/telegram/", {"link": "1"})
    assert "t.me/phase_bot?start=" in owner.page("/me/").source


@pytest.mark.parametrize(
    ("token", "said"),
    [
        ("@phase_bot", "a number, a colon"),
        ("2:revoked", "did not accept this token"),
        ("2:hooked", "Another service"),
    ],
)
def test_a_token_that_fails_leaves_the_working_one(owner, api, token, said):
    try_token(owner, "1:token")
    User.objects.update(telegram_chat=7)
    assert said in try_token(owner, token).text
    assert (site().telegram_token, fresh(owner.user).telegram_chat) == ("1:token", 7)


def test_a_telegram_that_cannot_be_reached_is_not_blamed_on_the_token(owner, settings):
    settings.TELEGRAM_API = f"http://127.0.0.1:{free_port()}"
    assert "cannot reach Telegram" in try_token(owner, "1:token").text


def test_the_old_bots_last_poll_does_not_move_the_new_bots_cursor(owner, api, monkeypatch):
    try_token(owner, "1:token")
    api.updates, call = [{"update_id": 900}], telegram.call

    def overtaken(method, *args, **parameters):
        if method == "getUpdates":
            try_token(owner, "2:token")
        return call(method, *args, **parameters)

    monkeypatch.setattr(telegram, "call", overtaken)
    telegram.poll()
    assert DutyState.objects.get(name="telegram poll").cursor == 0


def test_a_poll_that_works_again_withdraws_its_error(owner, api):
    try_token(owner, "1:token")
    api.errors = [{"error_code": 502}]
    poll = duties._watched(telegram.Telegram(), telegram.poll, is_its_own=True)
    with pytest.raises(TryLater):
        poll()
    assert [state.key for state in channels_down()] == ["telegram"]
    poll()
    assert channels_down() == []


def test_a_copy_sends_no_test(owner, guarded, api):
    copies.mark_copy("default")
    for answer in (try_mail(owner, guarded.port), try_token(owner, "1:token")):
        assert "A restored copy sends nothing" in answer.text
    assert (guarded.passwords, api.calls) == ([], [])


@pytest.mark.parametrize(
    ("refusals", "is_grave"), [({"RCPT": "550 5.1.1 Who?"}, False), ({"DATA": "554 Spam"}, True)]
)
def test_a_dropped_letter_alarms_the_owner_unless_its_address_was_wrong(
    owner, guarded, refusals, is_grave
):
    try_mail(owner, guarded.port)
    guarded.refusals = refusals
    Person("ann").post("/accounts/email/", {"email": "ann@example.org", "action_add": ""})
    queue.deliver("email")
    assert ("needs your attention" in owner.page("/inbox/").text) == is_grave


def test_another_bot_unlinks_chats_only_if_the_owner_says_so(owner, api):
    stale = owner.page(TELEGRAM).form("telegram")
    try_token(owner, "1:token")
    User.objects.update(telegram_chat=7)
    assert try_token(owner, "1:renewed").status_code == 302
    refused = Page(owner.send(stale, TELEGRAM, token="2:token", own_password=PASSWORD).text)
    assert "chats that are linked (1)" in refused.text
    assert 'name="unlink"' in refused.source
    assert (site().telegram_token, fresh(owner.user).telegram_chat) == ("1:renewed", 7)
    owner.submit(TELEGRAM, "telegram", token="2:token", unlink="on", own_password=PASSWORD)
    assert (site().telegram_token, fresh(owner.user).telegram_chat) == ("2:token", None)
