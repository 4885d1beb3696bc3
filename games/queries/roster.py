from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils.functional import cached_property

from games.access.viewer import Viewer, as_member, viewer_for
from games.access.visibility import is_open_to_members, sees_character, sees_scene
from games.models import Campaign, Character, Membership, Role, Scene, User
from games.queries.memo import cached_state
from games.queries.prepared import prepared, prepared_values
from games.rules.frozen import FrozenDict, frozen

PROSE_FIELDS = ("appearance", "biography", "gear", "secret")
_USER_DETAILS = [f"user__{f.name}" for f in User._meta.fields if not f.name.startswith("username")]


def _active_members(campaign_id: int) -> QuerySet[Membership]:
    members = Membership.objects.filter(campaign=campaign_id, status=Membership.Status.ACTIVE)
    # Members are cached without `last_acted`, as posting updates it without clearing the cache.
    return members.defer("last_acted").order_by("pk")


@prepared
def _taking_part(campaign: int) -> QuerySet[Membership]:
    owners = Character.objects.filter(campaign=campaign).values("player")
    members = _active_members(campaign).annotate(is_active=F("user__is_active"))
    return members.filter(~Q(role=Role.SPECTATOR) | Q(user__in=owners))


@prepared_values
def _usernames(campaign: int) -> QuerySet[Membership, Any]:
    return _active_members(campaign).values_list("user", "user__username")


@prepared
def _characters(campaign: int) -> QuerySet[Character]:
    return Character.objects.filter(campaign=campaign).defer(*PROSE_FIELDS, "texts", "as_returned")


@dataclass(frozen=True)
class Roster:
    """A campaign's characters, and its members by user id. Members are loaded on demand."""

    campaign_id: int
    characters: Mapping[int, Character]

    @cached_property
    def members(self) -> Mapping[int, Membership]:
        """Only each user's name is loaded, as account edits do not invalidate this cache."""
        members = _active_members(self.campaign_id).select_related("user").defer(*_USER_DETAILS)
        return FrozenDict({m.user_id: m.freeze() for m in members})

    @cached_property
    def participants(self) -> Mapping[int, Membership]:
        return FrozenDict({m.user_id: m.freeze() for m in _taking_part(self.campaign_id)})

    @cached_property
    def suspended(self) -> frozenset[int]:
        return frozenset(user for user, m in self.participants.items() if not vars(m)["is_active"])

    @cached_property
    def usernames(self) -> Mapping[int, str]:
        return FrozenDict(_usernames(self.campaign_id))

    @cached_property
    def gm_ids(self) -> frozenset[int]:
        return frozenset(user for user, member in self.participants.items() if member.is_gm)

    def gms_of(self, scene: Scene | None) -> frozenset[int]:
        """The GMs that a scene waits for: its own GM, or all if it has none or that GM is away."""
        own = self.participants.get(scene.gm_id or 0) if scene else None
        if own and own.is_gm and not own.away:
            return frozenset([own.user_id])
        return self.gm_ids - self.suspended

    def player_and_gms(self, character: Character) -> set[int]:
        return {character.player_id or 0, *self.gm_ids}

    def seen_by(self, viewer: Viewer) -> list[Character]:
        return [c for c in self.characters.values() if sees_character(viewer, c)]

    def username(self, user_id: int | None) -> str:
        return self.usernames.get(user_id or 0, "")


def roster(campaign: Campaign) -> Roster:
    def load() -> Roster:
        return Roster(campaign.pk, frozen({each.pk: each for each in _characters(campaign.pk)}))

    return cached_state(campaign, "roster", load)


def known_viewer(campaign: Campaign, user: User | None) -> Viewer:
    """`viewer_for`, with no query for someone who takes part. It is for reading only."""
    if user and (member := roster(campaign).participants.get(user.pk)):
        return Viewer(campaign, user, member, member.is_gm)
    return viewer_for(campaign, user)


def scene_readers(campaign: Campaign, scene: Scene) -> frozenset[int]:

    def load() -> frozenset[int]:
        people = roster(campaign)
        if is_open_to_members(scene):
            return frozenset(people.usernames)
        return frozenset(
            user
            for user, member in people.members.items()
            if (user in people.participants or user == scene.applicant_id)
            and sees_scene(as_member(campaign, member), scene)
        )

    return cached_state(campaign, ("readers", scene.pk), load)
