"""The group's chats, against stand-ins on loopback."""

import re

import pytest

from games.actions import campaigns
from games.actions.scene import scenes
from games.models import GroupChat, Notice
from games.notice_channels import telegram
from games.notice_channels.registry import CHAT_SERVICES
from games.notify import queue
from tests.cast import Person, Table
from tests.chat_services import WEBHOOK

LIMITED = {"message": "You are being rate limited.", "retry_after": 599.5, "global": False}


def connect(table, discord, address=WEBHOOK):
    table.master.submit(f"{table.home}chats/", "discord", address=address)
    [hello] = heard(discord)
    return hello


def heard(discord):
    """The new messages, each without its heading and its link."""
    earlier = len(discord.messages)
    queue.deliver("discord")
    return [" ".join(m["content"].split("\n")[1:-1]) for m in discord.messages[earlier:]]


def test_a_chat_hears_of_a_scene_of_who_is_awaited_and_of_a_steps_end(wind, discord, dice):
    assert connect(wind, discord).startswith("This chat will hear")
    assert discord.calls == ["/api/v10/webhooks/123/hookmarker?wait=true"]
    inn = wind.add_scene("The inn", [])
    assert heard(discord) == ["The scene begins."]
    heading, _line, link = discord.messages[-1]["content"].split("\n")
    assert heading == "Saga · The inn"
    assert re.fullmatch(rf"http://[\w.:]+/s/{inn.pk}/", link)
    wind.start(tempo="combo", need=1)
    assert heard(discord) == ["Waiting for: Anna, Boris (declare)"]
    wind.declare(wind.anna)
    wind.post(wind.main, wind.anna, "Hurry up")
    assert heard(discord) == []
    dice.queue([1, 1, 1])
    wind.declare(wind.boris, at_lock=True)
    assert heard(discord) == [
        "Step 1 is won. Score 1:0. Waiting for: Boris (narrate); The GM (set the terms)",
    ]
    assert "hookmarker" not in wind.master.page(f"{wind.home}chats/").source


def test_a_wait_that_came_and_went_does_not_silence_one_that_stands(wind, discord):
    connect(wind, discord)
    wind.start()
    wind.ask(wind.anna)
    wind.move(wind.main, None, "answer", text="Very")
    wind.declare(wind.anna)
    assert heard(discord) == ["Waiting for: Boris (declare)"]


@pytest.mark.parametrize("meanwhile", ["another process", "a disconnection"])
def test_what_happens_in_mid_send_neither_reorders_nor_fails(wind, discord, monkeypatch, meanwhile):
    connect(wind, discord)
    for title in ("First", "Second"):
        wind.add_scene(title, [])
    service = CHAT_SERVICES["discord"]
    send = service.send

    def interrupted(*args):
        monkeypatch.setattr(service, "send", send)
        if meanwhile == "another process":
            queue.deliver("discord")
        else:
            wind.master.submit(f"{wind.home}chats/", "disconnect")
            discord.errors = [(404, {"code": 10015}, {})]
        return send(*args)

    monkeypatch.setattr(service, "send", interrupted)
    queue.deliver("discord")
    titles = [message["content"].split("\n")[0] for message in discord.messages[1:]]
    assert titles == (["Saga · First", "Saga · Second"] if meanwhile == "another process" else [])
    assert not Notice.objects.exists()


@pytest.mark.parametrize("answer", [(400, "Bad request", {}), (200, None, {})])
def test_an_odd_answer_repeats_nothing_and_blocks_nothing(wind, discord, answer):
    connect(wind, discord)
    for title in ("First", "Second"):
        wind.add_scene(title, [])
    discord.errors = [answer]
    queue.deliver("discord")
    assert (len(discord.calls), Notice.objects.count()) == (3, 0)


def test_it_speaks_the_campaigns_language(wind, discord):
    connect(wind, discord)
    type(wind.campaign).objects.update(language="ru")
    wind.add_scene("Трактир", [])
    assert heard(discord) == ["Сцена начинается."]


def test_it_hears_nothing_of_what_is_private_drafted_whispered_or_played_in_person(wind, discord):
    connect(wind, discord)
    ann = frozenset({wind.ann.user.pk})
    wind.post(wind.add_scene("Cellar", [wind.anna], private=True), None, "Well?", awaits=ann)
    wind.add_scene("Later", [], as_draft=True)
    wind.post(wind.main, None, "Psst", whisper_to=ann, awaits=ann)
    wind.apply()
    second_thoughts = wind.add_scene("Attic", [wind.anna])
    wind.run_action(
        None,
        scenes.edit_scene,
        second_thoughts,
        scenes.SceneEdit({"private": True}, frozenset({wind.anna.pk})),
    )
    wind.run_action(None, campaigns.configure, {"in_person": True})
    wind.start()
    assert heard(discord) == []
    assert not Notice.objects.exists()


def test_typed_mentions_and_markup_stay_text_and_a_long_line_keeps_its_link(wind, discord):
    connect(wind, discord)
    wind.add_scene("@everyone <@&1> [a](https://x.example) **b**", [])
    queue.deliver("discord")
    message = discord.messages[-1]
    assert message["allowed_mentions"] == {"parse": []}
    assert message["content"].split("\n")[0] == (
        "Saga · @\u200beveryone \\<@\u200b&1\\> \\[a\\](https\\://x.example) \\*\\*b\\*\\*"
    )
    heroes = [wind.add_hero(wind.ann, f"{n}{'🎲' * 78}") for n in range(15)]
    crowd = wind.add_scene("Crowd", heroes)
    wind.move(crowd, None, "start", about="Dice", heroes=tuple(hero.pk for hero in heroes))
    wind.move(crowd, None, "terms")
    queue.deliver("discord")
    assert discord.messages[-1]["content"].endswith(f"🎲\nhttp://127.0.0.1:8000/s/{crowd.pk}/")


@pytest.mark.parametrize(
    "address",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.example.org/api/webhooks/1/a",
        "https://discord.com@127.0.0.1/api/webhooks/1/a",
        "https://127.0.0.1/?https://discord.com/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/../../users/@me",
        "https://discord.com/api/webhooks/1/a/slack",
        "https://discord.com/channels/1/2",
        "https://discord.com/api/webhooks/١/a",
        "",
    ],
)
def test_any_other_address_is_refused_and_stays_in_the_form(wind, address):
    refusal = wind.master.attempt(f"{wind.home}chats/", "discord", address=address)
    assert (refusal.status_code, GroupChat.objects.count()) == (422, 0)
    assert "not a Discord webhook" in refusal.text
    assert f'value="{address}"' in refusal.text


@pytest.mark.parametrize(
    ("typed", "asked"),
    [
        (" https://discordapp.com/api/webhooks/1/a-_b/ ", "1/a-_b?wait=true"),
        ("https://ptb.discord.com/api/v9/webhooks/1/a?thread_id=7", "1/a?thread_id=7&wait=true"),
    ],
)
def test_discords_own_spellings_are_taken(wind, discord, typed, asked):
    connect(wind, discord, typed)
    assert discord.calls == [f"/api/v10/webhooks/{asked}"]


def test_a_limited_chat_waits_in_order_and_holds_up_no_other(wind, discord, hours_pass):
    other = Table(prefix="x")
    for table in (wind, other):
        connect(table, discord)
    wind.add_scene("First", [])
    other.add_scene("Elsewhere", [])
    discord.errors = [(429, LIMITED, {})]
    queue.deliver("discord")
    wind.add_scene("Second", [])
    hours_pass(0.1)
    queue.deliver("discord")
    assert len(discord.calls) == 4
    assert "You are being rate limited" in wind.master.page(f"{wind.home}chats/").text
    hours_pass(0.1)
    queue.deliver("discord")
    titles = [message["content"].split("\n")[0] for message in discord.messages[2:]]
    assert titles == ["xSaga · Elsewhere", "Saga · First", "Saga · Second"]


@pytest.mark.parametrize(
    "answer",
    [
        (429, {**LIMITED, "global": True}, {}),
        (429, "error code: 1015", {"Retry-After": "600"}),
    ],
)
def test_a_limit_on_the_whole_site_holds_every_chat(wind, discord, hours_pass, answer):
    other = Table(prefix="x")
    for table in (wind, other):
        connect(table, discord)
    for table in (wind, other):
        table.add_scene("First", [])
    discord.errors = [answer]
    for expected in (0, 0, 2):
        assert len(heard(discord)) == expected
        hours_pass(0.1)


def test_a_spent_allowance_is_waited_out_before_it_is_exceeded(wind, discord, hours_pass):
    connect(wind, discord)
    for title in ("First", "Second"):
        wind.add_scene(title, [])
    discord.errors = [(200, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "90.5"})]
    assert [len(heard(discord)), len(heard(discord))] == [1, 0]
    hours_pass(0.1)
    assert len(heard(discord)) == 1


@pytest.mark.parametrize(("status", "code"), [(404, 10015), (401, 50027)])
def test_a_deleted_webhook_is_never_asked_again_and_the_gm_is_told(wind, discord, status, code):
    connect(wind, discord)
    for title in ("First", "Second"):
        wind.add_scene(title, [])
    discord.errors = [(status, {"code": code, "message": "Unknown Webhook"}, {})]
    queue.deliver("discord")
    wind.add_scene("Third", [])
    queue.deliver("discord")
    assert len(discord.calls) == 2
    assert "Discord no longer takes our messages" in wind.master.page("/inbox/").text
    assert wind.master.page(f"{wind.home}chats/").has_form("discord")


@pytest.mark.parametrize(
    "answer", [(502, "Bad gateway", {}), (404, "A proxy's page", {}), (302, "", {"Location": "/x"})]
)
def test_an_outage_loses_neither_the_line_nor_the_chat(wind, discord, hours_pass, answer, caplog):
    connect(wind, discord)
    wind.add_scene("First", [])
    discord.errors = [answer]
    assert heard(discord) == []
    hours_pass(0.1)
    assert heard(discord) == ["The scene begins."]
    assert "hookmarker" not in caplog.text


def test_a_stale_page_does_not_replace_a_chat_that_it_did_not_show(wind, discord):
    page = f"{wind.home}chats/"
    stale = wind.master.page(page).form("discord")
    connect(wind, discord)
    assert wind.master.send(stale, page, address=f"{WEBHOOK}2").status_code == 422
    wind.add_scene("First", [])
    wind.master.submit(page, "disconnect")
    assert heard(discord) == []


def add_bot_to_group(table, bot, *groups):
    telegram.poll()
    table.master.submit(f"{table.home}chats/", "tg_group")
    source = table.master.page(f"{table.home}chats/").source
    code = re.search(r'https://t.me/phase_bot\?startgroup=([\w-]{1,64})"', source)[1]
    bot.updates = [
        {
            "update_id": -group,
            "message": {
                "text": f"/start@phase_bot {code}",
                "chat": {"id": group, "type": "supergroup", "title": "Our party"},
            },
        }
        for group in groups
    ]


def test_a_telegram_group_links_once_and_is_pinged_by_no_name(wind, bot):
    add_bot_to_group(wind, bot, -7, -8)
    wind.add_scene("Before it is linked", [])
    queue.deliver("tg_group")
    telegram.poll()
    wind.add_scene("Ask @durov", [])
    queue.deliver("tg_group")
    assert [message["chat_id"] for message in bot.messages] == [-7, -7]
    assert bot.messages[1]["text"].startswith("Saga · Ask @\u200bdurov\nThe scene begins.")
    assert "Connected Our party" in wind.master.page(f"{wind.home}chats/").text


def test_a_groups_link_runs_out(wind, bot, hours_pass):
    add_bot_to_group(wind, bot, -7)
    hours_pass(25)
    telegram.poll()
    assert "The link has run out" in wind.master.page(f"{wind.home}chats/").text


def test_a_group_is_followed_into_a_supergroup_and_forgotten_once_the_bot_is_out(
    wind, bot, hours_pass
):
    add_bot_to_group(wind, bot, -7)
    telegram.poll()
    bot.errors = [{"error_code": 400, "parameters": {"migrate_to_chat_id": -1007}}]
    queue.deliver("tg_group")
    hours_pass(0.1)
    queue.deliver("tg_group")
    assert [message["chat_id"] for message in bot.messages] == [-1007]
    wind.add_scene("First", [])
    bot.errors = [{"error_code": 403, "description": "Forbidden: bot was kicked"}]
    queue.deliver("tg_group")
    assert "Telegram no longer takes our messages" in wind.master.page("/inbox/").text


def test_the_owner_sees_a_chats_trouble_without_its_address(wind, discord):
    wind.master.submit(f"{wind.home}chats/", "discord", address=WEBHOOK)
    discord.errors = [(502, "", {})]
    queue.deliver("discord")
    page = Person("owner", is_superuser=True).page("/admin/site/")
    assert "Discord answered 502" in page.text
    assert "hookmarker" not in page.source


def say_in_topic(table, bot, topic, group=-7, **more):
    """Sends the command that the GM's page shows."""
    command = re.search(r"/start@phase_bot [\w-]+", table.master.page(f"{table.home}chats/").source)
    message = {"text": command[0], "chat": {"id": group, "type": "supergroup"}}
    message |= {"message_thread_id": topic, "is_topic_message": True, **more}
    bot.updates = [{"update_id": 1000 + len(bot.calls), "message": message}]
    telegram.poll()
    queue.deliver("tg_group")


def destinations(bot):
    return [(message["chat_id"], message.get("message_thread_id")) for message in bot.messages]


@pytest.mark.parametrize(("is_topic", "thread"), [(True, 12), (False, None)])
def test_a_group_is_linked_in_the_topic_where_the_command_is_sent(wind, bot, is_topic, thread):
    add_bot_to_group(wind, bot)
    say_in_topic(wind, bot, 12, is_topic_message=is_topic)
    wind.add_scene("The ford", [])
    queue.deliver("tg_group")
    assert destinations(bot) == [(-7, thread)] * 2


@pytest.mark.parametrize("trouble", ["TOPIC_CLOSED", "message thread not found"])
def test_lines_wait_while_their_topic_is_closed_and_follow_to_another(wind, bot, trouble):
    add_bot_to_group(wind, bot, -7)
    telegram.poll()
    wind.add_scene("The ford", [])
    bot.errors = [{"error_code": 400, "description": f"Bad Request: {trouble}"}]
    queue.deliver("tg_group")
    assert trouble in wind.master.page(f"{wind.home}chats/").text
    say_in_topic(wind, bot, 5, group=-8)
    assert bot.messages == []
    say_in_topic(wind, bot, 12)
    assert set(destinations(bot)) == {(-7, 12)}
    assert "The ford" in bot.messages[1]["text"]
