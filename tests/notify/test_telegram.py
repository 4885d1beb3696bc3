"""Against a stand-in on loopback that answers as the Bot API's documentation says."""

import re

import pytest

from games.models import Notice, User
from games.notice_channels import telegram
from games.notice_channels.base import TryLater
from games.notify import queue
from tests import chat_services
from tests.cast import Person, fresh
from tests.options import fix_options


def test_a_deep_link_works_once_and_notices_follow(wind, bot):
    telegram.poll()
    wind.ann.post("/me/telegram/", {"link": "1"})
    code = re.search(
        r"https://t.me/phase_bot\?start=([\w-]{1,64})\"", wind.ann.page("/me/").source
    )[1]
    bot.updates = [
        {
            "update_id": chat,
            "message": {"text": f"/start {code}", "chat": {"id": chat, "type": "private"}},
        }
        for chat in (7, 8)
    ]
    telegram.poll()
    telegram.poll()
    assert fresh(wind.ann.user).telegram_chat == 7
    assert len(bot.messages) == 2
    wind.start()
    queue.deliver("telegram")
    assert bot.messages[-1]["chat_id"] == 7
    assert "Declare · Anna" in bot.messages[-1]["text"]


def test_one_process_polls_until_its_lease_runs_out(db, bot, hours_pass):
    for holder in ("first", "second", "first"):
        telegram.poll(holder)
    assert bot.calls.count("getUpdates") == 2
    hours_pass(0.1)
    telegram.poll("second")
    assert bot.calls.count("getUpdates") == 3


def test_retry_after_holds_the_whole_queue_and_a_blocked_bot_unlinks(wind, bot, hours_pass):
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(telegram_chat=user.pk)
    wind.start()
    bot.errors = [{"error_code": 429, "parameters": {"retry_after": 600}}, {"error_code": 403}]
    queue.deliver("telegram")
    hours_pass(0.1)
    queue.deliver("telegram")
    assert bot.calls == ["sendMessage"]
    hours_pass(0.1)
    queue.deliver("telegram")
    assert len(bot.messages) == 1 == User.objects.filter(telegram_chat=None).count()
    assert not Notice.objects.exists()


@pytest.mark.parametrize(
    ("description", "linked"), [("chat not found", False), ("message is too long", True)]
)
def test_a_chat_that_the_bot_cannot_find_is_unlinked(wind, bot, description, linked):
    User.objects.filter(pk=wind.ann.user.pk).update(telegram_chat=7)
    wind.start()
    bot.errors = [{"error_code": 400, "description": f"Bad Request: {description}"}]
    queue.deliver("telegram")
    assert ("Your chat is linked" in wind.ann.page("/me/").text) == linked


@pytest.mark.parametrize(("token", "linked"), [("2:token", False), ("1:renewed", True)])
def test_another_bot_unlinks_every_chat_and_a_renewed_token_none(db, bot, settings, token, linked):
    ann = Person("ann", telegram_chat=7)
    telegram.poll()
    fix_options(settings, telegram_token=token)
    telegram.poll()
    assert ("Your chat is linked" in ann.page("/me/").text) == linked


def test_another_bot_does_not_skip_updates_by_the_old_ones_count(db, bot, settings):
    bot.updates = [{"update_id": 900}]
    telegram.poll()
    fix_options(settings, telegram_token="2:token")
    bot.errors = [{"error_code": 502}]
    start = {"text": "/start", "chat": {"id": 7, "type": "private"}}
    bot.updates = [{"update_id": 1, "message": start}]
    with pytest.raises(TryLater):
        telegram.poll()
    telegram.poll()
    assert len(bot.messages) == 1


def test_a_long_message_is_cut_to_fit_and_keeps_its_link():
    text = telegram.fit("🎲" * 5000, "https://a.b/c")
    assert len(text.encode("utf-16-le")) // 2 <= 4096
    assert text.endswith("🎲\n\nhttps://a.b/c")


@pytest.mark.parametrize("reply", [[], None, "Bad gateway"])
def test_a_reply_that_is_no_object_is_tried_later(settings, reply):
    with chat_services.running(chat_services.Gateway) as gateway:
        settings.TELEGRAM_API = gateway.url
        gateway.errors = [(200, reply, {})]
        with pytest.raises(TryLater):
            telegram.call("getMe", "1:token")


def test_a_redirect_is_not_followed(settings):
    with chat_services.running(chat_services.Gateway) as gateway:
        settings.TELEGRAM_API = gateway.url
        gateway.errors = [(302, {}, {"Location": "/elsewhere"}), (200, {}, {})]
        with pytest.raises(TryLater):
            telegram.call("getMe", "1:token")
    assert gateway.calls == ["/bot1:token/getMe"]
