"""A site that is restored from a backup does not act as its original until its owner says so."""

import os
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from games.actions import copies
from games.models import Notice
from tests import chat_services
from tests.cast import Person
from tests.push_service import running_service
from tests.server import Remote, eventually, frames, openphase


def restored_copy(server, tmp_path):
    archive, folder = tmp_path / "site.zip", tmp_path / "copy"
    assert openphase("backup", archive, "--data-dir", server.folder, **server.env).returncode == 0
    said = openphase("restore", archive, "--data-dir", folder).stdout
    assert "openphase mark_real" in said
    return folder


def test_a_copy_reaches_nobody_until_it_is_marked_real(launch, tmp_path, discord):
    with running_service() as service, chat_services.running(chat_services.BotApi) as bot:
        outside = {"OPENPHASE_PUSH_SERVICES": service.origin, "OPENPHASE_DISCORD_API": discord.url}
        real = launch(**outside)
        wind, phone = real.demo["wind"], service.subscribe(real.play_as("marta"))
        chat_page = f"{wind['campaign']}chats/"
        real.play_as("ferryman").submit(chat_page, "discord", address=chat_services.WEBHOOK)
        eventually(lambda: discord.calls and not real.count("notice"))
        folder = restored_copy(real, tmp_path)
        real.kill()
        outside |= {"OPENPHASE_TELEGRAM_TOKEN": "1:token", "OPENPHASE_TELEGRAM_API": bot.url}
        copy = launch("serve", folder=folder, **outside)
        eventually(lambda: "counts as a copy" in copy.log and "openphase mark_real" in copy.log)
        gm = Remote(copy.url).sign_in("ferryman", real.demo["password"])
        gm.submit(wind["scene"], "post", body="Still there, @marta?")
        gm.submit(chat_page, "greet")
        time.sleep(3)  # Each channel's duty runs every two seconds.
        assert (phone.messages, len(discord.calls), bot.calls) == ([], 1, [])

        assert openphase("mark_real", "--data-dir", folder).returncode == 0
        eventually(lambda: any("Still there" in message["body"] for message in phone.messages))
        eventually(lambda: len(discord.calls) > 1 and "getUpdates" in bot.calls)


@pytest.mark.skipif("TEST_REDIS_URL" not in os.environ, reason="TEST_REDIS_URL is not set")
def test_a_copy_does_not_hear_its_original_through_their_redis(launch, tmp_path):
    redis = {"REDIS_URL": os.environ["TEST_REDIS_URL"]}
    real = launch(sqlite=True, **redis)
    folder, scene = restored_copy(real, tmp_path), real.demo["wind"]["scene"]
    copy, its_second_process = (launch("serve", folder=folder, **redis) for _ in "ab")
    with Remote(copy.url).sign_in("osip", real.demo["password"]).socket(scene) as watching:
        real.play_as("marta").submit(scene, "post", body="In earnest")
        assert frames(watching) == []
        marta = Remote(its_second_process.url).sign_in("marta", real.demo["password"])
        marta.submit(scene, "post", body="On trial")
        assert "On trial" in watching.recv(10)


def test_the_owner_is_told_of_a_copy_and_makes_it_real_with_its_queue_whole(wind):
    owner, now = Person("owner", is_superuser=True), timezone.now()
    assert not owner.page("/admin/site/").has_form("real")
    copies.mark_copy("default")
    for kind, hours, wait in (("post", 25, None), ("news", 23, None), ("move", 25, 1)):
        queued = now - timedelta(hours=hours)
        Notice.objects.create(user=owner.user, kind=kind, wait_id=wait, next_try=queued)
    assert "restored copy" in owner.page("/inbox/").text
    assert "restored copy" not in wind.master.page("/inbox/").text
    assert wind.master.press("/admin/site/real/", real="yes").status_code == 403
    assert copies.is_copy()
    owner.submit("/admin/site/", "real")
    assert not copies.is_copy()
    assert set(Notice.objects.values_list("kind", flat=True)) == {"post", "news", "move"}
    assert "restored copy" not in owner.page("/inbox/").text
