import json
import locale
import secrets
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import translation

from games.access import fetch
from games.actions import campaigns
from games.actions.change import commit_action
from games.demo import ferry, night_train, station
from games.demo.long_scene import add_long_scene
from games.models import Campaign, Scene, User


def would_mix_with_real_data() -> bool:
    return User.objects.exists() and not (settings.DATA_DIR / "demo.json").exists()


def fill(long_scenes: list[int]) -> None:
    """Fills an empty folder once. Long scenes that it lacks are added on any start."""
    path = settings.DATA_DIR / "demo.json"
    with transaction.atomic():
        demo = (
            json.loads(path.read_text(encoding="utf-8")) if User.objects.exists() else _first_fill()
        )
        gm = User.objects.get(username=demo["wind"]["gm"])
        campaign = Campaign.objects.filter(memberships__user=gm).earliest("pk")
        for count in long_scenes:
            if str(count) not in demo["long_scenes"]:
                demo["long_scenes"][str(count)] = commit_action(
                    fetch.campaign(gm, campaign.pk), add_long_scene, count
                )
        path.write_text(json.dumps(demo, indent=2), encoding="utf-8")


def _first_fill() -> dict[str, Any]:
    password = secrets.token_urlsafe(9)
    hashed = make_password(password)

    def table(play: Callable[[User, list[User]], Scene], *names: str) -> dict[str, Any]:
        gm, *players = (User.objects.create(username=name, password=hashed) for name in names)
        scene = play(gm, players)
        commit_action(fetch.campaign(gm, scene.campaign_id), campaigns.create_screen)
        return {
            "gm": gm.username,
            "players": list(names[1:]),
            "campaign": scene.campaign.get_absolute_url(),
            "scene": scene.get_absolute_url(),
            "table": scene.campaign.screens.get().get_absolute_url(),
        }

    russian_machine = (locale.getlocale()[0] or "").lower().startswith("ru")
    with translation.override("ru" if russian_machine else settings.LANGUAGE_CODE):
        return {
            "password": password,
            "outsider": User.objects.create(username="stranger", password=hashed).username,
            "long_scenes": {},
            "wind": table(ferry.play, "ferryman", "marta", "osip", "lark"),
            "enigma": table(station.play, "observer", "vera", "anton"),
            "freeform": table(night_train.play, "conductor", "nina", "felix"),
        }
