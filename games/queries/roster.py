from dataclasses import dataclass

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.access.visibility import sees_character
from games.models import Campaign, Character, Membership
from games.models.prepared import prepared
from games.queries.memo import cached_state

PROSE_FIELDS = ("appearance", "biography", "gear", "scars", "values", "trumps", "secret")


@dataclass(frozen=True)
class Roster:
    members: dict[int, Membership]  # By user id.
    characters: dict[int, Character]

    @property
    def gm_ids(self) -> set[int]:
        return {user for user, member in self.members.items() if member.is_gm}

    def seen_by(self, viewer: Viewer) -> list[Character]:
        return [c for c in self.characters.values() if sees_character(viewer, c)]

    def username(self, user_id: int | None) -> str:
        return self.members[user_id].user.username if user_id in self.members else ""


@prepared
def _members(campaign: int, /) -> QuerySet[Membership]:
    members = Membership.objects.filter(campaign=campaign, status=Membership.Status.ACTIVE)
    return members.select_related("user").order_by("pk")


@prepared
def _characters(campaign: int, /) -> QuerySet[Character]:
    return Character.objects.filter(campaign=campaign).defer(*PROSE_FIELDS)


def roster(campaign: Campaign) -> Roster:
    def load() -> Roster:
        members = {member.user_id: member for member in _members(campaign.pk)}
        return Roster(members, {c.pk: c for c in _characters(campaign.pk)})

    return cached_state(campaign, "roster", load)
