"""Who may see what. Pages, live updates, search, notices and exports all use these filters."""

from collections.abc import Collection
from typing import Literal

from django.db.models import Exists, OuterRef, Q, QuerySet

from games import kinds
from games.access.viewer import Viewer
from games.models import (
    Campaign,
    Character,
    Clue,
    Entry,
    Exhibit,
    FormerName,
    Handout,
    Map,
    Note,
    Page,
    PageVersion,
    Picture,
    Pin,
    Prep,
    Presence,
    ProgressClock,
    Reference,
    Scene,
    WorldText,
)

Rank = Literal["gm", "member", "guest"]
STORY_STATUSES = (Scene.Status.OPEN, Scene.Status.CLOSED)


def scenes_open_to_player(user_id: int | None) -> Q:
    """Matches the scenes that a member who is not a GM may see, in any of their campaigns."""
    mine = Presence.objects.filter(inside=True, character__player=user_id).values("scene")
    applying = Q(applicant=user_id) & ~Q(status__in=STORY_STATUSES)
    return ~Q(status=Scene.Status.DRAFT) & (Q(private=False) | Q(pk__in=mine) | applying)


def visible_scenes(viewer: Viewer) -> QuerySet[Scene]:
    scenes = Scene.objects.filter(campaign=viewer.campaign)
    if viewer.is_gm:
        return scenes
    if viewer.member:
        return scenes.filter(scenes_open_to_player(viewer.user_id))
    if viewer.is_table:
        pinned = None if viewer.is_overlay else viewer.campaign.pinned_scene_id
        return scenes.filter(Q(private=False) | Q(pk=pinned), status__in=STORY_STATUSES)
    return (
        scenes.filter(private=False, status__in=STORY_STATUSES)
        if viewer.campaign.public
        else scenes.none()
    )


def is_open_to_members(scene: Scene) -> bool:
    return scene.status != Scene.Status.DRAFT and not scene.private


def is_open_to_all(campaign: Campaign, scene: Scene) -> bool:
    return campaign.public and scene.status in STORY_STATUSES and not scene.private


def sees_scene(viewer: Viewer, scene: Scene) -> bool:
    if scene.campaign_id != viewer.campaign.pk:
        return False
    if viewer.is_gm or (viewer.member and is_open_to_members(scene)):
        return True
    if not (viewer.member or viewer.is_table):
        return is_open_to_all(viewer.campaign, scene)
    return visible_scenes(viewer).filter(pk=scene.pk).exists()


def visible_clocks(viewer: Viewer, scene: Scene | None = None) -> QuerySet[ProgressClock]:
    """The clocks that the viewer may see in a scene. If no scene is given, a GM gets them all."""
    clocks = ProgressClock.objects.filter(campaign=viewer.campaign)
    if scene:
        clocks = clocks.filter(Q(scene=scene) | Q(scene=None) if scene.is_open else Q(scene=scene))
    if viewer.is_gm:
        return clocks
    return clocks.filter(secret=False) if scene else clocks.none()


def entries_open_to_player(user_id: int | None) -> Q:
    return Q(public=True) | Q(readers__contains=f",{user_id},")


def rank(viewer: Viewer) -> Rank:
    return "gm" if viewer.is_gm else "member" if viewer.member else "guest"


def reader_tag(viewer: Viewer) -> str:
    return f"{rank(viewer)}{viewer.user_id or ''}"


def _audience(viewer: Viewer) -> Q:
    if viewer.is_gm:
        return Q()
    return entries_open_to_player(viewer.user_id) if viewer.member else Q(public=True)


def scene_entries(viewer: Viewer, scene: Scene) -> QuerySet[Entry]:
    """A scene's entries that the viewer may see. The caller must check access to the scene."""
    return Entry.objects.filter(_audience(viewer), scene=scene.pk)


def is_among_readers(viewer: Viewer, readers: Collection[int] | None) -> bool:
    """Whether the viewer may see an entry that has these readers, or None if it is public."""
    return readers is None or viewer.is_gm or bool(viewer.member and viewer.user_id in readers)


def sees_entry(viewer: Viewer, entry: Entry) -> bool:
    return is_among_readers(viewer, None if entry.public else entry.reader_ids)


def campaign_entries(viewer: Viewer) -> QuerySet[Entry]:
    return Entry.objects.filter(_audience(viewer), scene__in=visible_scenes(viewer))


def sees_text(viewer: Viewer, entry: Entry) -> bool:
    """Only its author and the GMs may read a hidden post. Others see that it was removed."""
    return not entry.hidden or sees_private_parts(viewer, entry)


def sees_private_parts(viewer: Viewer, entry: Entry) -> bool:
    """A post's private parts are its note to the GM and its old revisions."""
    return viewer.shares_secrets_of(entry.author_id)


def is_known_to_all(character: Character) -> bool:
    return character.accepted and not character.hidden


def sees_character(viewer: Viewer, character: Character) -> bool:
    if character.status == Character.Status.DRAFT:
        return viewer.owns(character.player_id)
    if character.is_ready_made:
        return viewer.may_play
    return viewer.shares_secrets_of(character.player_id) or is_known_to_all(character)


def visible_characters(viewer: Viewer) -> QuerySet[Character]:
    """Leaves out ready-made heroes, so that lists and links find only the copies in play."""
    status, characters = Character.Status, Character.objects.filter(campaign=viewer.campaign)
    others = ~Q(status__in=(status.DRAFT, status.READY))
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


def visible_pages(viewer: Viewer) -> QuerySet[Page]:
    pages = Page.objects.filter(campaign=viewer.campaign)
    return pages if viewer.is_gm else pages.exclude(audience=Page.Audience.GMS)


def may_edit_page(viewer: Viewer, page: Page) -> bool:
    return viewer.is_gm or (viewer.may_play and page.audience == Page.Audience.OPEN)


def visible_versions(viewer: Viewer, page: Page) -> QuerySet[PageVersion]:
    """Players see no version of a wiki page from before they could edit it: it may hold secrets."""
    if not may_edit_page(viewer, page):
        return page.versions.none()
    return page.versions.all() if viewer.is_gm else page.versions.filter(for_players=True)


def visible_maps(viewer: Viewer) -> QuerySet[Map]:
    maps = Map.objects.filter(campaign=viewer.campaign)
    return maps if viewer.is_gm else maps.filter(secret=False)


def visible_pins(viewer: Viewer, world_map: Map | None = None) -> QuerySet[Pin]:
    """A map pin is hidden if its target is. The caller must check access to `world_map`."""
    pins = Pin.objects.filter(map__in=[world_map] if world_map else visible_maps(viewer))
    if viewer.is_gm:
        return pins
    return pins.filter(
        Q(page=None) | Q(page__in=visible_pages(viewer)),
        Q(scene=None) | Q(scene__in=visible_scenes(viewer)),
        secret=False,
    )


def visible_handouts(viewer: Viewer) -> QuerySet[Handout]:
    handouts = Handout.objects.filter(campaign=viewer.campaign)
    if viewer.is_gm:
        return handouts
    if viewer.member:
        mine = Handout.objects.filter(holders__player=viewer.user_id)
        return handouts.filter(Q(for_all=True) | Q(pk__in=mine))
    return handouts.filter(for_all=True)


def visible_prep(viewer: Viewer) -> QuerySet[Prep]:
    return (
        Prep.objects.filter(scene__campaign=viewer.campaign)
        if viewer.is_gm
        else Prep.objects.none()
    )


def visible_notes(viewer: Viewer) -> QuerySet[Note]:
    """Not even a GM may read a player's unshared notes on the case board."""
    notes = Note.objects.filter(investigation__campaign=viewer.campaign)
    if not (viewer.is_insider and viewer.user):
        return notes.none()
    return notes.filter(Q(shared=True) | Q(author=viewer.user_id))


def visible_texts(viewer: Viewer) -> QuerySet[WorldText]:
    texts = WorldText.objects.filter(campaign=viewer.campaign)
    owners = Q()
    for kind in kinds.searched():
        if viewer.is_gm and kind.gms_see_all:
            owners |= Q(**{f"{kind.name}__isnull": False})
        else:
            owners |= Q(**{f"{kind.name}__in": kind.visible(viewer)})
    if viewer.is_gm:
        return texts.filter(owners)
    # The shared screen may show whatever a GM has put on it, even if that is secret elsewhere.
    exhibit = Exhibit.objects.filter(campaign=viewer.campaign)
    for name in Exhibit.KINDS if viewer.is_table else ():
        owners |= Q(**{f"{name}__in": exhibit.values(name)})
    own = Q(character__player=viewer.user_id) if viewer.member else Q(pk=0)
    return texts.filter(owners, Q(is_secret_part=False) | own)


def visible_former_names(viewer: Viewer) -> QuerySet[FormerName]:
    owners = Q(text__in=visible_texts(viewer)) | Q(scene__in=visible_scenes(viewer))
    return FormerName.objects.filter(owners, Q() if viewer.is_gm else Q(for_gms=False))


def visible_references(viewer: Viewer, kind: str, targets: list[str]) -> QuerySet[Reference]:
    in_text = Exists(visible_texts(viewer).filter(pk=OuterRef("text")))
    in_entry = Q(Exists(campaign_entries(viewer).filter(pk=OuterRef("entry"))))
    if not viewer.is_gm:
        own = Q(entry__author=viewer.user_id) if viewer.member else Q(pk=0)
        in_entry &= Q(in_note=False, entry__hidden=False) | own
    found = Reference.objects.filter(campaign=viewer.campaign, kind=kind, target__in=targets)
    return found.filter(in_entry | in_text)


def sees_picture(viewer: Viewer, picture: Picture) -> bool:
    """The readers of any text that shows a picture see it, and so do its uploader and the GMs."""
    if picture.campaign_id != viewer.campaign.pk:
        return False
    if viewer.owns(picture.uploader_id) or (viewer.is_gm and picture.sent):
        return True
    return visible_references(viewer, Reference.Kind.PICTURE, [picture.key]).exists()


def may_delete_note(viewer: Viewer, note: Note) -> bool:
    return viewer.owns(note.author_id) or (viewer.is_gm and note.shared)


def has_prep(viewer: Viewer, scene: Scene) -> bool:
    return viewer.is_gm and not scene.is_talk
