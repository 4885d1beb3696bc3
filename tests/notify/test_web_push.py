"""Against stand-ins on loopback, which check the signature and decrypt each message."""

import json
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.http import http_date
from django.utils.http import urlsafe_base64_decode as decode
from django.utils.http import urlsafe_base64_encode as encode

from config import push_services
from games.models import Notice, PushSubscription, User
from games.notice_channels.base import Message
from games.notice_channels.web_push import channel, devices, keys, services
from games.notify import queue
from tests.cast import PASSWORD, Person, fresh
from tests.push_service import CURVE, Device, decrypt, running_service


@pytest.fixture
def service(settings):
    with running_service() as running:
        settings.PUSH_SERVICES = [running.origin]
        yield running


@pytest.fixture
def elsewhere():
    """A second stand-in, which the site has not been told of."""
    with running_service() as running:
        yield running


@pytest.fixture
def phone(wind, service):
    return service.subscribe(wind.ann)


@pytest.fixture
def laptop(wind, service, phone):
    return service.subscribe(another_browser(wind.ann))


def another_browser(person):
    browser = Person()
    browser.force_login(fresh(person.user))
    return browser


def start_and_deliver(table):
    table.start()
    queue.deliver("push")


def test_the_stand_in_decrypts_the_example_of_rfc_8291():
    sealed = decode(
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWA"
        "mS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxs"
        "j_Qulcy4a-fN"
    )
    number = int.from_bytes(decode("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"))
    plain = decrypt(sealed, ec.derive_private_key(number, CURVE), decode("BTBZMqHH6r4Tts7J_aSIgg"))
    assert plain == b"When I grow up, I want to be a watermelon"


# What arrives


def test_your_move_reaches_each_device_and_its_link_opens_the_move(wind, phone, laptop, settings):
    start_and_deliver(wind)
    [message] = phone.messages
    assert laptop.messages == [message]
    assert message["title"] == "Your move: Saga"
    assert "Declare · Anna" in message["body"]
    assert wind.ann.page(message["link"].removeprefix(settings.SITE_URL)).has_form("declare")
    assert phone.headers["TTL"] == "86400"
    assert not Notice.objects.exists()


def test_it_is_in_its_readers_language(wind, phone):
    User.objects.update(language="ru")
    start_and_deliver(wind)
    assert phone.messages[0]["title"] == "Ваш ход: Saga"


def test_it_is_skipped_once_i_have_acted(wind, phone):
    wind.start()
    assert Notice.objects.exists()
    wind.declare(wind.anna)
    queue.deliver("push")
    assert phone.tries == 0


def test_it_follows_the_same_choices_as_mail(wind, phone):
    wind.ann.submit("/me/", notify_moves=None)
    start_and_deliver(wind)
    wind.post(wind.main, wind.boris, "Look, @ann")
    queue.deliver("push")
    assert [message["title"] for message in phone.messages] == [
        "You are mentioned: Saga · The gate"
    ]


def test_it_holds_nothing_that_its_reader_may_not_see(wind, phone):
    User.objects.update(notify_posts=True)
    wind.post(wind.main, wind.boris, "whispered @ann", whisper_to=frozenset({wind.gm.pk}))
    wind.post(wind.add_scene("Cellar", [wind.boris], private=True), wind.boris, "private @ann")
    wind.post(wind.main, wind.boris, "Open words", gm_note="noted @ann")
    queue.deliver("push")
    assert [message["body"] for message in phone.messages] == ["Boris: Open words"]


@pytest.mark.parametrize("letter", ["я", "🎲", "\x01", "\u0301"])
def test_a_long_message_is_cut_to_fit_and_keeps_its_link(letter):
    device, link = Device(""), "https://a.b/" + "c" * 200
    content = channel.content(Message(letter * 500, letter * 5000, link))
    assert len(keys.encrypt(content, device.fields["p256dh"], device.fields["auth"])) <= 3070
    assert json.loads(content)["link"] == link
    assert json.loads(content)["body"].endswith(f"{letter}…")


# What the service answers


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_has_ended_is_dropped(wind, phone, laptop, status):
    phone.answers = [(status, {})]
    start_and_deliver(wind)
    assert PushSubscription.objects.get().endpoint == laptop.fields["endpoint"]
    assert len(laptop.messages) == 1
    assert not Notice.objects.exists()


@pytest.mark.parametrize("status", [406, 429, 500, 503])
def test_only_the_device_that_failed_is_tried_again(wind, phone, laptop, hours_pass, status):
    phone.answers = [(status, {"Retry-After": "soon"})]
    start_and_deliver(wind)
    assert (len(phone.messages), len(laptop.messages)) == (0, 1)
    hours_pass(0.01)
    queue.deliver("push")
    assert (len(phone.messages), len(laptop.messages)) == (1, 1)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_that_device_alone(wind, phone, laptop, hours_pass, as_date):
    phone.answers = [(429, {"Retry-After": http_date(time.time() + 3600) if as_date else "3600"})]
    start_and_deliver(wind)
    hours_pass(0.5)
    wind.post(wind.main, wind.boris, "Look, @ann")
    queue.deliver("push")
    assert (phone.tries, len(laptop.messages)) == (1, 2)
    hours_pass(0.6)
    queue.deliver("push")
    assert len(phone.messages) == 2


def test_a_silent_service_is_tried_once_and_holds_up_no_other(
    wind, phone, laptop, service, elsewhere, settings, hours_pass
):
    settings.PUSH_SERVICES = [service.origin, elsewhere.origin]
    tablet = elsewhere.subscribe(another_browser(wind.ann))
    phone.answers = [(None, {})]
    start_and_deliver(wind)
    assert (len(service.requests), len(tablet.messages)) == (1, 1)
    hours_pass(0.1)
    queue.deliver("push")
    assert len(phone.messages) == len(laptop.messages) == len(tablet.messages) == 1


@pytest.mark.parametrize("status", [400, 403, 413])
def test_a_refusal_drops_the_notice_and_is_logged_without_the_address(wind, phone, caplog, status):
    phone.answers = [(status, {})]
    start_and_deliver(wind)
    assert f"answered {status} Not for /send/…" in caplog.text
    assert not Notice.objects.exists()
    assert PushSubscription.objects.exists()


@pytest.mark.parametrize(("status", "kept"), [(200, 1), (400, 0)])
def test_microsofts_reason_is_read_from_its_headers(wind, phone, caplog, status, kept):
    state = "channelthrottled" if kept else "dropped"
    phone.answers = [(status, {"X-WNS-STATUS": state, "X-WNS-ERROR-DESCRIPTION": "Not today"})]
    start_and_deliver(wind)
    assert f"{state} Not today" in caplog.text
    assert Notice.objects.count() == kept


# Where it may be sent


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(wind, phone, elsewhere, status):
    phone.answers = [(status, {"Location": f"{elsewhere.origin}/"})]
    start_and_deliver(wind)
    assert (phone.tries, elsewhere.requests) == (1, [])
    assert not Notice.objects.exists()


def test_an_address_that_is_not_listed_is_refused(wind, service, elsewhere, refusals):
    response = wind.ann.post("/me/push/", Device(elsewhere.origin).fields)
    start_and_deliver(wind)
    assert (response.status_code, refusals) == (422, ["unknown_push_service"])
    assert elsewhere.requests == []


def test_a_service_that_is_taken_off_the_list_gets_no_more(wind, phone, elsewhere, settings):
    settings.PUSH_SERVICES = [elsewhere.origin]
    start_and_deliver(wind)
    assert phone.tries == 0


@pytest.mark.parametrize(
    ("endpoint", "listed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-db5p.notify.windows.com/w/?token=a%2b", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.example.test/a", False),
        ("https://fcm.googleapis.com@example.test/a", False),
        ("https://example.test\\.push.apple.com/a", False),
        ("https://example.test/.push.apple.com/a", False),
        ("https://example.test#.push.apple.com/a", False),
        ("https://notpush.apple.com/a", False),
        ("https://a..push.apple.com/a", False),
        ("https://fcm.googleapis.com/a\r\nHost: example.test", False),
        ("https://fcm.googleapis.com/я", False),
    ],
)
def test_which_addresses_the_default_list_matches(settings, endpoint, listed):
    """Only text is compared: nothing is sent."""
    settings.PUSH_SERVICES = push_services.origins(push_services.KNOWN)
    assert bool(services.listed_origin(endpoint)) == listed


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        ({"p256dh": encode(b"\4" + b"\1" * 64)}, "bad_push_keys"),
        ({"p256dh": "ключ"}, "bad_push_keys"),
        ({"auth": "c2hvcnQ"}, "bad_push_keys"),
        ({"auth": ""}, "malformed"),
    ],
)
def test_keys_that_cannot_be_used_are_refused(wind, service, refusals, damage, code):
    response = wind.ann.post("/me/push/", Device(service.origin).fields | damage)
    assert (response.status_code, refusals) == (422, [code])
    assert not PushSubscription.objects.exists()


# How long a subscription lasts


def test_signing_out_drops_that_device_and_what_was_queued_for_it(wind, phone, laptop):
    wind.start()
    wind.ann.post("/accounts/logout/")
    assert PushSubscription.objects.get().endpoint == laptop.fields["endpoint"]
    queue.deliver("push")
    assert (phone.tries, len(laptop.messages)) == (0, 1)
    assert not Notice.objects.exists()


def test_a_session_that_has_lapsed_gets_nothing(wind, phone, laptop):
    Session.objects.filter(pk=wind.ann.session.session_key).update(expire_date=timezone.now())
    start_and_deliver(wind)
    assert (phone.tries, len(laptop.messages)) == (0, 1)
    assert PushSubscription.objects.count() == 1


def test_a_new_password_keeps_only_the_device_that_set_it(wind, phone, laptop):
    new = dict.fromkeys(("password1", "password2"), "another long phrase")
    wind.ann.submit("/accounts/password/change/", oldpassword=PASSWORD, **new)
    start_and_deliver(wind)
    assert (len(phone.messages), laptop.tries) == (1, 0)


def test_a_password_that_the_owner_sets_ends_them_all(wind, phone):
    wind.ann.user.set_password("another long phrase")
    wind.ann.user.save()
    start_and_deliver(wind)
    assert phone.tries == 0
    assert not PushSubscription.objects.exists()


def test_deleting_the_account_drops_them_all(wind, phone, laptop):
    wind.ann.submit("/me/delete/", password=PASSWORD)
    assert not PushSubscription.objects.exists()


def test_signing_in_as_someone_else_drops_it(wind, phone):
    wind.ann.force_login(wind.bo.user)
    assert not PushSubscription.objects.exists()


def test_a_browser_belongs_to_whoever_turned_it_on_last(wind, phone):
    wind.bo.post("/me/push/", phone.fields)
    start_and_deliver(wind)
    [message] = phone.messages
    assert "Boris" in message["body"]


def test_turning_it_on_again_replaces_the_browsers_subscription(wind, phone, service):
    again = service.subscribe(wind.ann)
    start_and_deliver(wind)
    assert (phone.tries, len(again.messages)) == (0, 1)


def test_a_device_past_the_limit_waits_until_another_is_turned_off(wind, service):
    for _ in range(devices.MOST_DEVICES):
        service.subscribe(another_browser(wind.ann))
    refused = wind.ann.post("/me/push/", Device(service.origin).fields)
    assert "10 devices at most" in refused.text
    wind.ann.post("/me/push/off/", {"device": PushSubscription.objects.earliest("pk").pk})
    service.subscribe(wind.ann)
    assert PushSubscription.objects.count() == devices.MOST_DEVICES


# The settings page


def test_the_page_names_devices_and_shows_no_secret_of_theirs(wind, service):
    wind.ann.defaults["HTTP_USER_AGENT"] = "Mozilla/5.0 (Android 15; Mobile) Firefox/140.0"
    other = another_browser(wind.ann)
    phone, laptop = service.subscribe(wind.ann), service.subscribe(other)
    page = wind.ann.page("/me/")
    assert "Firefox, Android this device" in page.text
    assert page.text.count("Turn off") == 2
    for secret in (phone.path, phone.fields["auth"], laptop.path, other.session.session_key):
        assert secret not in page.source


@pytest.mark.parametrize(
    ("address", "said"),
    [("http://192.168.1.5", "Push needs https"), ("https://a.test", "Push is off on this site")],
)
def test_a_site_without_push_says_why(wind, settings, address, said):
    settings.SITE_URL = address
    assert said in wind.ann.page("/me/").text
    assert "Push is off" in wind.ann.post("/me/push/", Device("https://a.test").fields).text
