from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext

from games.models import Character, Claim, Clue, Import, Invite, Knowledge, Scene
from games.presentation.links import Link, link_to
from games.presentation.people import Person, person
from games.queries.clues import finds
from games.transfer.sources.report import REASONS, UNCOUNTED

MOST_SCENES_LISTED = 20


@dataclass(frozen=True)
class ReportLine:
    reason: str
    count: int
    places: tuple[str, ...]


@dataclass(frozen=True)
class ClaimRow:
    character: Person
    url: str
    invite_id: int
    player: str
    undo_url: str
    new_link_url: str
    sheet_url: str


@dataclass(frozen=True)
class Outcome:
    scenes: tuple[Link, ...]
    more_scenes: int
    claims: tuple[ClaimRow, ...]
    ready_made: tuple[Link, ...]
    has_party: bool
    has_key_clues: bool
    lost_clues: tuple[Clue, ...]  # Essential clues that no hero has the knowledge to find.


def report_lines(job: Import) -> list[ReportLine]:
    return [
        ReportLine(gettext(label), line["count"] * (reason not in UNCOUNTED), tuple(line["places"]))
        for reason, label in REASONS.items()
        if (line := job.report.get(reason))
    ]


def outcome(job: Import) -> Outcome:
    made = job.made
    scenes = Scene.objects.filter(pk__in=[*made["scenes"], *made["appended"]]).only("title")
    listed = scenes.exclude(title="").order_by("pk")
    brought = Character.objects.filter(pk__in=made["characters"], is_npc=False)
    heroes = brought.exclude(status=Character.Status.READY)
    ready = brought.filter(status=Character.Status.READY)
    invites = {each.character_id: each for each in Invite.objects.filter(character__in=heroes)}
    holders = dict(Claim.objects.filter(character__in=heroes).values_list("character", "player"))
    approved = Character.objects.filter(campaign=job.campaign, status=Character.Status.APPROVED)
    party = approved.filter(is_npc=False)
    fields = Knowledge.objects.filter(character__in=party)
    known = list(fields.values_list("name", flat=True).distinct())
    unfound = Clue.objects.filter(scene__in=made["scenes"], found=None).select_related("scene")
    key_clues = unfound.filter(is_key=True)

    def claim(hero: Character) -> ClaimRow:
        invite = invites.get(hero.pk)
        link = (invite.get_absolute_url(), invite.pk) if invite else ("", 0)
        sheet_url = reverse("edit_character", args=[hero.pk]) if hero.unfilled else ""
        is_held = bool(holders.get(hero.pk))
        lacks_link = hero.pk in holders and not (is_held or hero.player_id or invite)
        return ClaimRow(
            person(hero),
            *link,
            player=str(hero.player or ""),
            undo_url=reverse("undo_claim", args=[hero.pk]) if is_held else "",
            new_link_url=reverse("new_claim_link", args=[hero.pk]) if lacks_link else "",
            sheet_url=sheet_url,
        )

    shown = listed[:MOST_SCENES_LISTED]
    return Outcome(
        scenes=tuple(Link(str(scene), scene.get_absolute_url()) for scene in shown),
        more_scenes=max(0, listed.count() - MOST_SCENES_LISTED),
        claims=tuple(map(claim, heroes.select_related("player"))),
        ready_made=tuple(map(link_to, ready)),
        has_party=party.exists(),
        has_key_clues=bool(key_clues),
        lost_clues=tuple(clue for clue in key_clues if not finds(clue, known)),
    )
