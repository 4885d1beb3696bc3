"""Read marks that come down sockets. Those of a scene come together, and are saved together."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from channels.db import database_sync_to_async
from django.http import Http404
from django.utils import timezone
from django.utils.datastructures import MultiValueDict

from games.access import fetch
from games.access.visibility import sees_scene
from games.actions.personal import Stretch, try_to_mark_read
from games.forms import sent
from games.models import Scene
from games.models.campaigns import tick_at
from games.queries.roster import known_viewer
from games.sockets.audience import SignIn, still_valid

GATHER_SECONDS = 0.25
Said = tuple[SignIn, MultiValueDict[str, str]]

# They have a thread of their own, as they may wait for SQLite's lock and no push must.
thread: ThreadPoolExecutor | None = ThreadPoolExecutor(1, "marks")
_gathering: dict[int, list[Said]] = {}


async def save(scene_id: int, sign_in: SignIn, fields: MultiValueDict[str, str]) -> None:
    if scene_id in _gathering:
        _gathering[scene_id].append((sign_in, fields))
        return
    _gathering[scene_id] = gathered = [(sign_in, fields)]
    try:
        await asyncio.sleep(GATHER_SECONDS)
    finally:
        del _gathering[scene_id]
    save_all = database_sync_to_async(_save_all, thread_sensitive=not thread, executor=thread)
    with suppress(Http404):
        await save_all(scene_id, gathered)


def _save_all(scene_id: int, gathered: list[Said]) -> None:
    scene, stretches = fetch.with_campaign(Scene, scene_id), []
    latest = max(scene.campaign.last_tick, tick_at(timezone.now()))
    valid = still_valid([sign_in for sign_in, _fields in gathered])
    for sign_in, fields in gathered:
        viewer = known_viewer(scene.campaign, sign_in.user)
        first, last = (sent.optional_number(fields.get(name)) or 0 for name in ("from", "seq"))
        if sign_in in valid and 0 < last <= latest and sees_scene(viewer, scene):
            stretches.append(Stretch(viewer, last, first, "story" in fields))
    if stretches:
        try_to_mark_read(scene, *stretches)
