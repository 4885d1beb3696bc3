"""The filters that serve pages, updates, search, quotes, notices, exports and the table."""

from typing import Literal

from django.db.models import Q, QuerySet

from games.access.viewer import Viewer
from games.models import Character, Clue, Entry, Presence, Scene

Rank = Literal["gm", "member", "guest"]
_STORY = (Scene.Status.OPEN, Scene.Status.CLOSED)


def scenes_open_to_player(user_id: int | None) -> Q:
    """The scenes, in any campaign of theirs, that a member who is no GM may see."""
    mine = Presence.objects.filter(inside=True, character__player=user_id).values("scene")
    applying = Q(applicant=user_id) & ~Q(status__in=_STORY)
    return ~Q(status=Scene.Status.DRAFT) & (Q(private=False) | Q(pk__in=mine) | applying)


def visible_scenes(viewer: Viewer) -> QuerySet[Scene]:
    scenes = Scene.objects.filter(campaign=viewer.campaign)
    if viewer.is_gm:
        return scenes
    if viewer.member:
        return scenes.filter(scenes_open_to_player(viewer.user_id))
    if viewer.is_table:
        return scenes.filter(
            Q(private=False) | Q(pk=viewer.campaign.pinned_scene_id), status__in=_STORY
        )
    return (
        scenes.filter(private=False, status__in=_STORY) if viewer.campaign.public else scenes.none()
    )


def is_open_to_members(scene: Scene) -> bool:
    return scene.status != Scene.Status.DRAFT and not scene.private


def sees_scene(viewer: Viewer, scene: Scene) -> bool:
    if scene.campaign_id != viewer.campaign.pk:
        return False
    # The commonest cases need no query.
    if viewer.is_gm or (viewer.member and is_open_to_members(scene)):
        return True
    if not (viewer.member or viewer.is_table):
        return viewer.campaign.public and scene.status in _STORY and not scene.private
    return visible_scenes(viewer).filter(pk=scene.pk).exists()


def entries_open_to_player(user_id: int | None) -> Q:
    return Q(public=True) | Q(readers__contains=f",{user_id},")


def rank(viewer: Viewer) -> Rank:
    return "gm" if viewer.is_gm else "member" if viewer.member else "guest"


def _audience(viewer: Viewer) -> Q:
    if viewer.is_gm:
        return Q()
    return entries_open_to_player(viewer.user_id) if viewer.member else Q(public=True)


def scene_entries(viewer: Viewer, scene: Scene) -> QuerySet[Entry]:
    """For a scene that was fetched for this viewer."""
    return Entry.objects.filter(_audience(viewer), scene=scene.pk)


def campaign_entries(viewer: Viewer) -> QuerySet[Entry]:
    return Entry.objects.filter(_audience(viewer), scene__in=visible_scenes(viewer))


def sees_text(viewer: Viewer, entry: Entry) -> bool:
    """Others see only that a hidden post was removed."""
    return not entry.hidden or sees_private_parts(viewer, entry)


def sees_private_parts(viewer: Viewer, entry: Entry) -> bool:
    """Its note to the GM and its old revisions."""
    return viewer.shares_secrets_of(entry.author_id)


def is_known_to_all(character: Character) -> bool:
    return character.accepted and not character.hidden


def sees_character(viewer: Viewer, character: Character) -> bool:
    if character.status == Character.Status.DRAFT:
        return viewer.owns(character.player_id)
    return viewer.shares_secrets_of(character.player_id) or is_known_to_all(character)


def visible_characters(viewer: Viewer) -> QuerySet[Character]:
    """Those of which `sees_character` is true."""
    status, characters = Character.Status, Character.objects.filter(campaign=viewer.campaign)
    others = ~Q(status=status.DRAFT)
    if not viewer.is_gm:
        others = Q(status__in=(status.APPROVED, status.RETIRED), hidden=False)
    own = Q(player=viewer.user_id) if viewer.is_insider and viewer.user_id else Q(pk=0)
    return characters.filter(others | own)


def visible_clues(viewer: Viewer) -> QuerySet[Clue]:
    clues = Clue.objects.filter(scene__campaign=viewer.campaign)
    if viewer.is_gm:
        return clues
    if viewer.member:
        mine = Clue.objects.filter(finders__player=viewer.user_id)
        return clues.filter(Q(shared=True) | Q(pk__in=mine))
    return clues.filter(shared=True)
