import json
import secrets
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import translation

from games.access import fetch
from games.actions.change import commit_action
from games.demo import ferry, night_train, salt_tax, station
from games.demo.long_scene import add_long_scene
from games.demo.read_marks import mark_as_read
from games.demo.world import Size, add_world
from games.models import Campaign, Scene, User
from games.table.actions import screens

# For each key in demo.json: the story's script, and its usernames by language, the GM's first.
_STORIES: dict[str, tuple[Callable[[User, list[User]], Scene], dict[str, str]]] = {
    "wind": (ferry.play, {"en": "ferryman marta osip lark", "ru": "паромщик марта осип чиж"}),
    "enigma": (station.play, {"en": "observer vera anton", "ru": "наблюдатель вера антон"}),
    "freeform": (night_train.play, {"en": "conductor nina felix", "ru": "проводник нина феликс"}),
    "homebrew": (salt_tax.play, {"en": "fence ida remy", "ru": "скупщик ида реми"}),
}
_LANGUAGES = {"en": "English", "ru": "Russian"}


def would_mix_with_real_data() -> bool:
    return User.objects.exists() and not (settings.DATA_DIR / "demo.json").exists()


def fill(long_scenes: Iterable[int], worlds: Iterable[int], say: Callable[[str], None]) -> None:
    """Creates the demo's data if the site is empty, then adds any missing benchmark data."""
    path = settings.DATA_DIR / "demo.json"
    with transaction.atomic():
        demo = (
            json.loads(path.read_text(encoding="utf-8"))
            if User.objects.exists()
            else _first_fill(say)
        )
        gm = User.objects.get(username=demo["wind"]["gm"])
        campaign = Campaign.objects.filter(memberships__user=gm).earliest("pk")
        for count in long_scenes:
            if str(count) not in demo["long_scenes"]:
                say(f"Adding a scene of {count:,} posts.")
                demo["long_scenes"][str(count)] = commit_action(
                    fetch.campaign(gm, campaign.pk), add_long_scene, count
                )
        for number in worlds:
            if str(number) not in demo.setdefault("worlds", {}):
                say(f"Adding a world of size {number}.")
                world = add_world(f"world{number}", Size().times(number), gm.password)
                demo["worlds"][str(number)] = world
        path.write_text(json.dumps(demo, indent=2), encoding="utf-8")


def _first_fill(say: Callable[[str], None]) -> dict[str, Any]:
    password = secrets.token_urlsafe(9)
    hashed = make_password(password)
    return {
        "password": password,
        "outsider": User.objects.create(username="stranger", password=hashed).username,
        "long_scenes": {},
        "worlds": {},
        **_campaigns("en", hashed, say),
        "ru": _campaigns("ru", hashed, say),
    }


def _campaigns(language: str, hashed_password: str, say: Callable[[str], None]) -> dict[str, Any]:
    tables = {}
    for key, (play, casts) in _STORIES.items():
        say(f"Playing the {key.capitalize()} campaign in {_LANGUAGES[language]}.")
        names = casts[language].split()
        gm, *players = (User.objects.create(username=n, password=hashed_password) for n in names)
        with translation.override(language):
            scene = play(gm, players)
        commit_action(fetch.campaign(gm, scene.campaign_id), screens.create_screen)
        for each in scene.campaign.scenes.all():
            # The demo's active scene keeps one unread post, to show how unread posts look.
            mark_as_read(each, each.last_post - 1 if each == scene else each.last_public)
        tables[key] = {
            "gm": gm.username,
            "players": names[1:],
            "campaign": scene.campaign.get_absolute_url(),
            "scene": scene.get_absolute_url(),
            "table": scene.campaign.screens.get().get_absolute_url(),
        }
    return tables
