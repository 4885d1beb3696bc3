"""News: inbox items that tell people what was decided about them or their characters."""

from collections.abc import Iterable
from typing import Any

from games.actions import notices
from games.actions.change import Change
from games.live import publish
from games.models import Character, Entry, News, Scene
from games.rules.tracks import TrackSpec

# Groups of news kinds that supersede each other: a new item marks older ones for its URL as read.
_ALTERNATIVES = (
    ("sheet_approved", "sheet_returned"),
    ("application_approved", "application_returned", "application_rejected"),
    ("post_hidden", "post_restored"),
    ("muted", "unmuted"),
    ("gm_suspended", "gm_reinstated", "new_gm"),
)


def tell(
    change: Change,
    users: Iterable[int | None],
    kind: str,
    url: str,
    *,
    character: Character | None = None,
    entry: Entry | None = None,
    reason: str | None = None,
    replaces_earlier: bool = False,
    **values: Any,
) -> None:
    """Sends users a news item. One about an `entry` counts as read once that entry is read."""
    rows = [
        News(
            user_id=user,
            campaign=change.campaign,
            actor=change.viewer.user,
            kind=kind,
            character=character,
            entry=entry,
            values={"hero": character.name, **values} if character else values,
            reason=change.reason if reason is None else reason,
            url=url,
            created=change.now,
        )
        for user in dict.fromkeys(users)
        if user and user != change.viewer.user_id
    ]
    if not rows:
        return
    own = (kind,) if replaces_earlier else ()
    if outdated := next((kinds for kinds in _ALTERNATIVES if kind in kinds), own):
        told = [row.user_id for row in rows]
        News.objects.filter(user__in=told, read=False, kind__in=outdated, url=url).update(read=True)
    notices.about_news(change, News.objects.bulk_create(rows))
    for row in rows:
        change.publish(publish.inbox_changed(row.user_id))


def tell_player(change: Change, character: Character, kind: str, **values: Any) -> None:
    url = character.get_absolute_url()
    tell(change, [character.player_id], kind, url, character=character, entry=None, **values)


def tell_of_track(
    change: Change, character: Character, track: TrackSpec, what: str, **values: str
) -> None:
    """Sends a player news of a change to a track on their sheet.

    The news stores the track's label, as the campaign's rules may later rename or drop the track.
    """
    tell_player(change, character, f"{track.key}_{what}", track=str(track.label), **values)


def tell_of_entry(change: Change, users: Iterable[int | None], entry: Entry) -> None:
    url, reason = entry.get_absolute_url(), entry.data.get("text") or change.reason
    tell(change, users, "event", url, entry=entry, reason=reason, scene=entry.scene.title)


def players_in(scene: Scene) -> list[int | None]:
    inside = scene.presences.filter(inside=True)
    return list(inside.values_list("character__player", flat=True))
