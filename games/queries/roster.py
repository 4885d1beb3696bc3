"""The people and characters of a campaign."""

from dataclasses import dataclass

from django.db.models import F, Q, QuerySet
from django.utils.functional import cached_property

from games.access.viewer import Viewer, as_member
from games.access.visibility import is_open_to_members, sees_character, sees_scene
from games.models import Campaign, Character, Membership, Role, Scene
from games.queries.memo import cached_state

PROSE_FIELDS = ("appearance", "biography", "gear", "secret")


def _active_members(campaign_id: int) -> QuerySet[Membership]:
    members = Membership.objects.filter(campaign=campaign_id, status=Membership.Status.ACTIVE)
    return members.order_by("pk")


@dataclass(frozen=True)
class Roster:
    """Members are keyed by user id. Spectators can be many, so they are read only on demand."""

    campaign_id: int
    characters: dict[int, Character]

    @cached_property
    def members(self) -> dict[int, Membership]:
        return {m.user_id: m for m in _active_members(self.campaign_id).select_related("user")}

    @cached_property
    def participants(self) -> dict[int, Membership]:
        """The GMs, the players, and any spectator who still has a character."""
        owners = {c.player_id for c in self.characters.values() if c.player_id}
        members = _active_members(self.campaign_id)
        taking_part = members.filter(~Q(role=Role.SPECTATOR) | Q(user__in=owners))
        return {m.user_id: m for m in taking_part.annotate(is_active=F("user__is_active"))}

    @cached_property
    def suspended(self) -> set[int]:
        """The participants whom the site's owner has shut out."""
        return {user for user, member in self.participants.items() if not vars(member)["is_active"]}

    @cached_property
    def usernames(self) -> dict[int, str]:
        return dict(_active_members(self.campaign_id).values_list("user", "user__username"))

    @cached_property
    def gm_ids(self) -> set[int]:
        return {user for user, member in self.participants.items() if member.is_gm}

    def gms_of(self, scene: Scene | None) -> set[int]:
        """Those who are awaited for it: its own GM or, while it has none at hand, them all."""
        own = self.participants.get(scene.gm_id or 0) if scene else None
        if own and own.is_gm and not own.away:
            return {own.user_id}
        return self.gm_ids - self.suspended

    def seen_by(self, viewer: Viewer) -> list[Character]:
        return [c for c in self.characters.values() if sees_character(viewer, c)]

    def username(self, user_id: int | None) -> str:
        return self.usernames.get(user_id or 0, "")


def roster(campaign: Campaign) -> Roster:
    def load() -> Roster:
        characters = Character.objects.filter(campaign=campaign).defer(
            *PROSE_FIELDS, "texts", "as_returned"
        )
        return Roster(campaign.pk, {character.pk: character for character in characters})

    return cached_state(campaign, "roster", load)


def scene_readers(campaign: Campaign, scene: Scene) -> frozenset[int]:
    """The members who may see it."""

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
