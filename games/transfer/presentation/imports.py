"""An import's report."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext

from games.models import Character, Claim, Clue, Import, Invite, Knowledge, Scene
from games.presentation.links import Link
from games.presentation.people import Person, person
from games.queries.clues import finds
from games.transfer.sources.report import REASONS

MOST_SCENES_LISTED = 20


@dataclass(frozen=True)
class ReportLine:
    reason: str
    count: int
    places: tuple[str, ...]


@dataclass(frozen=True)
class ClaimRow:
    character: Person
    url: str  # Empty once it is used.
    invite_id: int
    player: str
    undo_url: str  # While someone holds its imported posts.
    new_link_url: str  # While it has neither a player nor a link.
    sheet_url: str  # While a sheet that needs numbers has none.


@dataclass(frozen=True)
class LostClue:
    text: str
    scene: str
    found_by: str
    url: str


@dataclass(frozen=True)
class Outcome:
    scenes: tuple[Link, ...]
    more_scenes: int
    claims: tuple[ClaimRow, ...]
    has_party: bool
    has_key_clues: bool
    lost_clues: tuple[LostClue, ...]


def report_lines(job: Import) -> list[ReportLine]:
    lines = ((reason, job.report[reason]) for reason in REASONS if reason in job.report)
    return [
        ReportLine(gettext(REASONS[r]), line["count"], tuple(line["places"])) for r, line in lines
    ]


def outcome(job: Import) -> Outcome:
    """As things now stand, so a mended clue or a claimed hero shows at once."""
    made = job.made
    scenes = Scene.objects.filter(pk__in=[*made["scenes"], *made["appended"]]).only("title")
    listed = scenes.exclude(title="").order_by("pk")
    heroes = Character.objects.filter(pk__in=made["characters"], is_npc=False).select_related(
        "player"
    )
    invites = {each.character_id: each for each in Invite.objects.filter(character__in=heroes)}
    holders = dict(Claim.objects.filter(character__in=heroes).values_list("character", "player"))
    party = {"campaign": job.campaign, "is_npc": False, "status": Character.Status.APPROVED}
    fields = Knowledge.objects.filter(character__in=Character.objects.filter(**party))
    known = list(fields.values_list("name", flat=True).distinct())
    key_clues = Clue.objects.filter(
        scene__in=made["scenes"], is_key=True, found=None
    ).select_related("scene")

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

    return Outcome(
        tuple(Link(str(scene), scene.get_absolute_url()) for scene in listed[:MOST_SCENES_LISTED]),
        max(0, listed.count() - MOST_SCENES_LISTED),
        tuple(map(claim, heroes)),
        Character.objects.filter(**party).exists(),
        bool(key_clues),
        tuple(
            LostClue(
                clue.text,
                str(clue.scene),
                ", ".join(clue.found_by),
                reverse("edit_clue", args=[clue.pk]),
            )
            for clue in key_clues
            if not finds(clue, known)
        ),
    )
