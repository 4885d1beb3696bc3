"""Sheets: writing, approving and correcting them (C1-C5)."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.actions import play, waits
from games.actions.change import Change
from games.actions.pictures import Upload, replace_picture
from games.markup.words import fold
from games.models import Campaign, Character, Knowledge, SheetChange, Skill, Talent, User
from games.models.characters import COLOURS
from games.models.moderation import Deed
from games.queries.roster import roster
from games.rules import state
from games.rules.frame.talents import MOST_DICE
from games.rules.marks import _
from games.rules.refusal import Refusal
from games.rules.turn import require_between

Status = Character.Status
LIMIT_LABELS = {
    "skills": _("Skills, at most"),
    "points": _("Skill points in all, at most"),
    "best": _("Points in one skill, at most"),
    "dice": _("Dice in one skill, at most"),
    "wind": _("Wind points"),
    "effort": _("Effort per investigation"),
    "knowledge": _("Fields of knowledge, at most"),
    "talents": _("Talents, at most"),
}


@dataclass(frozen=True)
class Traits:
    skills: list[Skill] = field(default_factory=list)
    knowledge: list[Knowledge] = field(default_factory=list)
    talents: list[Talent] = field(default_factory=list)

    @classmethod
    def of(cls, character: Character) -> "Traits":
        return cls(
            list(character.skills.all()),
            list(character.knowledge.all()),
            list(character.talents.all()),
        )

    def summary(self) -> dict[str, str]:
        return {
            "skills": ", ".join(
                f"{s.name} {s.rating}" + f" ×{s.dice}" * bool(s.dice) for s in self.skills
            ),
            "knowledge": ", ".join(sorted(row.name for row in self.knowledge)),
            "talents": "\n".join(
                f"{t.name} (−{t.cost}, +{t.dice}): {t.text}" for t in self.talents
            ),
        }


@dataclass(frozen=True)
class Sheet:
    fields: dict[str, Any]
    traits: Traits | None = None
    portrait: Upload = None
    submit: bool = True


def may_edit_traits(viewer: Viewer, character: Character | None) -> bool:
    return viewer.is_gm or character is None or not character.accepted


def next_colour(campaign: Campaign) -> str:
    return COLOURS[campaign.characters.filter(hidden=False).count() % len(COLOURS)][0]


def _new_character(change: Change, **fields: Any) -> Character:
    campaign, limits = change.campaign, change.campaign.limits
    effort = limits.get("effort", 0)
    return Character(
        campaign=campaign,
        colour=next_colour(campaign),
        wind=limits.get("wind", 0),
        effort=effort,
        max_effort=effort,
        **fields,
    )


def create_character(change: Change, sheet: Sheet) -> str:
    change.require(change.viewer.may_play)
    return save_sheet(change, _new_character(change, player=change.viewer.user), sheet)


def create_npc(change: Change, name: str, appearance: str = "", hidden: bool = False) -> str:
    change.require_gm()
    npc = _new_character(
        change, name=name, appearance=appearance, hidden=hidden, is_npc=True, status=Status.APPROVED
    )
    if hidden:
        # It takes no turn in the round of colours, or a gap would show.
        npc.colour = COLOURS[-1][0]
    npc.save()
    change.nudge(only=roster(change.campaign).gm_ids)
    return f"{change.campaign.get_absolute_url()}#npcs"


def save_sheet(change: Change, character: Character, sheet: Sheet) -> str:
    viewer = change.viewer
    change.require(viewer.shares_secrets_of(character.player_id))
    change.require_voice()
    if sheet.traits and not may_edit_traits(viewer, character):
        raise Refusal(
            "approved", _("This sheet has been approved, so only a GM can change its numbers.")
        )
    for name, value in sheet.fields.items():
        record(change, character, name, getattr(character, name), value)
        setattr(character, name, value)
    if not character.accepted and viewer.owns(character.player_id):
        character.status = Status.SUBMITTED if sheet.submit else Status.DRAFT
    replace_picture(character.portrait, sheet.portrait)
    character.effort = min(character.effort, character.max_effort)
    character.save()
    if sheet.traits:
        vet_traits(change.campaign, sheet.traits, limited=sheet.submit and not viewer.is_gm)
        _replace_traits(change, character, sheet.traits)
    if viewer.is_gm and not viewer.owns(character.player_id):
        change.log(Deed.SHEET, character)
    elif viewer.is_gm and character.status == Status.SUBMITTED:
        decide_sheet(change, character, True)
    change.restyle()
    waits.sync_requests(change)
    if not character.hidden:
        play.resettle(change, [character.pk])
    return character.get_absolute_url()


def record(change: Change, character: Character, name: str, before: object, after: object) -> None:
    if character.accepted and before != after:
        SheetChange.objects.create(
            character=character,
            author=change.viewer.user,
            field=name,
            before=str(before),
            after=str(after),
            reason=change.reason,
        )


def _replace_traits(change: Change, character: Character, traits: Traits) -> None:
    before = Traits.of(character).summary()
    for name, after in traits.summary().items():
        if after != before[name]:
            record(change, character, name, before[name], after)
            getattr(character, name).all().delete()
            for row in getattr(traits, name):
                row.pk, row.character = None, character
                row.save(force_insert=True)


def vet_traits(campaign: Campaign, traits: Traits, *, limited: bool) -> None:
    rules, spec = campaign.rules, campaign.rules.sheet
    for rows in (traits.skills, traits.knowledge, traits.talents):
        counted = Counter(fold(row.name) for row in rows)
        if twice := next((row.name for row in rows if counted[fold(row.name)] > 1), None):
            raise Refusal("twice", _("“%(name)s” is on the sheet twice."), name=twice)
    for skill in traits.skills:
        require_between(
            skill.rating,
            spec.rating[0],
            spec.rating[-1],
            _("A skill is rated from %(low)s to %(high)s."),
        )
        dice = spec.dice or range(1)
        require_between(skill.dice, dice[0], dice[-1], _("A skill has %(low)s to %(high)s dice."))
    for talent in traits.talents:
        require_between(talent.dice, 0, MOST_DICE, _("A talent adds %(low)s to %(high)s dice."))
        require_between(
            talent.cost, 0, max(spec.effort or [0]), _("A talent costs %(low)s to %(high)s effort.")
        )
    if not limited:
        return
    if not traits.skills:
        raise Refusal("no_skills", _("Give your character at least one skill."))
    points = [
        rules.points(state.Skill(s.name, s.rating, s.dice), campaign.chosen_settings)
        for s in traits.skills
    ]
    counts = {
        "skills": len(points),
        "points": sum(points),
        "best": max(points),
        "dice": max(skill.dice for skill in traits.skills),
        "knowledge": len(traits.knowledge),
        "talents": len(traits.talents),
    }
    for name, count in counts.items():
        if count > campaign.limits.get(name, count):
            raise Refusal(
                "over_limit",
                _("Over the GM's limit: “%(label)s %(most)s”. You have %(count)s."),
                label=gettext(LIMIT_LABELS[name]),
                most=campaign.limits[name],
                count=count,
            )


def decide_sheet(change: Change, character: Character, approve: bool) -> str:
    change.require_gm()
    if character.status != Status.SUBMITTED:
        raise Refusal("gone", _("Someone else has dealt with that already."))
    character.status = Status.APPROVED if approve else Status.RETURNED
    character.verdict, character.effort = change.reason, character.max_effort
    character.save()
    record(change, character, "status", Status.SUBMITTED.value, character.status)
    change.log(Deed.APPROVE if approve else Deed.RETURN, character)
    waits.sync_requests(change)
    return character.get_absolute_url()


def _amend(change: Change, character: Character, deed: Deed) -> str:
    character.save()
    change.log(deed, character)
    play.resettle(change, [character.pk])
    return character.get_absolute_url()


def heal_wound(change: Change, character: Character) -> str:
    """A wound that would heal by itself is healed last."""
    change.require_gm()
    wounds = list(character.wounds.order_by("passing", "pk"))
    if not wounds:
        raise Refusal("unhurt", _("%(name)s has no wound to heal."), name=character.name)
    wounds[0].delete()
    record(change, character, "wounds", len(wounds), len(wounds) - 1)
    return _amend(change, character, Deed.HEAL)


def revive(change: Change, character: Character) -> str:
    change.require_gm()
    if character.out_in_id is None:
        raise Refusal("not_out", _("%(name)s is not out of action."), name=character.name)
    record(change, character, "out_in", True, False)
    character.out_in = None
    return _amend(change, character, Deed.REVIVE)


def correct(change: Change, character: Character, amount: int) -> str:
    """Set the wind or the effort, whichever the rule set has. No wind left retires (W13)."""
    change.require_gm()
    spec = change.campaign.rules.sheet
    name, most = ("wind", spec.most_wind) if spec.wind else ("effort", character.max_effort)
    require_between(amount, 0, most, _("Give a number from %(low)s to %(high)s."))
    if spec.wind and character.accepted and not (amount and character.wind):
        status = Status.APPROVED if amount else Status.RETIRED
        record(change, character, "status", character.status, status.value)
        character.status = status
    record(change, character, name, getattr(character, name), amount)
    setattr(character, name, amount)
    return _amend(change, character, Deed.CORRECT)


def hand_over(change: Change, character: Character, player: User) -> str:
    change.require_gm()
    member = roster(change.campaign).members.get(player.pk)
    if character.is_npc or member is None or member.role == "spectator":
        raise Refusal(
            "not_a_player", _("A player's character goes to a player of the same campaign.")
        )
    character.player = player
    change.recheck_sockets()
    url = _amend(change, character, Deed.HAND_OVER)
    waits.sync_requests(change)
    return url
