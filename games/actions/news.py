"""News: inbox items that tell people what was decided about them or their characters."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from games.actions import notices
from games.actions.change import Change
from games.live import publish
from games.models import Character, Entry, News, Scene
from games.queries.prepared import prepared
from games.rules.tracks import TrackSpec

# Groups of news kinds that supersede each other: a new item marks older ones for its URL as read.
_ALTERNATIVES = (
    ("sheet_approved", "sheet_returned"),
    ("application_approved", "application_returned", "application_rejected"),
    ("post_hidden", "post_restored"),
    ("muted", "unmuted"),
    ("gm_suspended", "gm_reinstated", "new_gm"),
)

# News that says nothing new once its reader has played anywhere in the campaign.
_OVERTAKEN_BY_PLAY = (
    *("admitted", "sheet_approved", "handed_over", "now_player", "now_co_gm", "now_gm"),
    *("unmuted", "unbanned", "marked_away"),
)
# News of how one scene stands, which playing there overtakes, and so does its end.
_OF_A_SCENES_STATE = (
    *("scene_opened", "application_approved", "application_claimed", "scene_assigned"),
    *("walked_in", "nudged", "extended", "missed"),
)
_TO_OVERTAKE = ("user", "kind", "url", "reason", "created")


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


def overtake(change: Change, kinds: Iterable[str], **about: object) -> None:
    """Clears the acting user's news of these kinds, as what they have just done outdates it."""
    _clear(change, _unread(change, user=change.viewer.user_id, kind__in=kinds, **about))


@prepared
def _unread_by(user: int, campaign: int) -> QuerySet[News]:
    return News.objects.filter(user=user, campaign=campaign, read=False).only(*_TO_OVERTAKE)


def overtake_by_play(change: Change, scene: Scene) -> None:
    def is_outdated(item: News) -> bool:
        # A GM's own words come with some news, and stay until they are read.
        is_general = item.kind in _OVERTAKEN_BY_PLAY and not item.reason
        return item.created < change.now and (is_general or _is_about_state_of(scene, item))

    if user := change.viewer.user_id:
        _clear(change, filter(is_outdated, _unread_by(user, change.campaign.pk)))


def overtake_by_status(change: Change, scene: Scene) -> None:
    of_scene = _unread(change, url__startswith=scene.get_absolute_url())
    _clear(change, (n for n in of_scene if _is_about_state_of(scene, n) and n.kind != "missed"))


def _is_about_state_of(scene: Scene, item: News) -> bool:
    return item.kind in _OF_A_SCENES_STATE and item.url.startswith(scene.get_absolute_url())


def _unread(change: Change, **about: object) -> Iterable[News]:
    rows = News.objects.filter(campaign=change.campaign.pk, read=False, **about)
    return rows.only(*_TO_OVERTAKE)


def _clear(change: Change, items: Iterable[News]) -> None:
    if users := {item.pk: item.user_id for item in items}:
        News.objects.filter(pk__in=users).update(read=True)
    for user in set(users.values()):
        change.publish(publish.inbox_changed(user))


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
