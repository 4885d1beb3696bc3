from typing import Any

from games.models import Campaign, Claim, Entry, Role
from games.queries.roster import roster


class FormerPlayers:
    """Players from an earlier site whose imported heroes are still unclaimed.

    An export lists them as members with negative ids, so that their secrets survive another move.
    """

    def __init__(self, campaign: Campaign) -> None:
        unclaimed = Claim.objects.filter(character__campaign=campaign, player=None)
        named = unclaimed.exclude(former_player="").order_by("pk")
        self.by_hero: dict[int, str] = dict(named.values_list("character", "former_player"))
        names = dict.fromkeys(self.by_hero.values())
        self.ids = {name: -place for place, name in enumerate(names, start=1)}
        members = roster(campaign).members.values()
        self.players_here = {each.user.username for each in members if each.role == Role.PLAYER}

    def name(self, former: str) -> str:
        return f"{former}*" if former in self.players_here else former

    def as_members(self) -> list[dict[str, Any]]:
        return [
            {"id": number, "username": self.name(name), "role": Role.PLAYER}
            for name, number in self.ids.items()
        ]

    def player_of(self, hero: int) -> int | None:
        return self.ids.get(self.by_hero.get(hero, ""))

    def readers_of(self, entry: Entry) -> set[int]:
        names = entry.data.get(Entry.FORMER_READERS, ())
        return {self.ids[name] for name in names if name in self.ids}
