from django.db.models import Model

from games.actions import news
from games.actions.change import Change
from games.actions.characters import record, set_track, set_track_in_play
from games.actions.roles import role_facts
from games.actions.scene import play
from games.actions.tracks import tracks_facts
from games.actions.traits import Traits
from games.actions.versions import Fact, Facts
from games.models import Award, Campaign, Character, Knowledge, Possession, Skill, Talent
from games.models.moderation import LogAction
from games.queries.sheet_labels import sheet_labels
from games.rules import state
from games.rules.names import same_name
from games.rules.refusal import Refusal
from games.rules.translatable import _

Kind = Award.Kind
MOST_POSSESSIONS = 200

_ROWS = {Kind.SKILL: "skills", Kind.KNOWLEDGE: "knowledge", Kind.TALENT: "talents"}


def holdings_facts(character: Character) -> Facts:
    labels, owned = sheet_labels(character.campaign), list(character.possessions.all())
    held = Traits.of(character).summary() | {
        kind: ", ".join(row.name for row in owned if row.kind == kind) for kind in Possession.Kind
    }
    facts = tracks_facts(character) | {
        name: Fact(labels[name], text) for name, text in held.items()
    }
    return facts | (role_facts(character, labels) if character.campaign.sheet.roles else {})


def kinds_on_sheet(campaign: Campaign) -> list[str]:
    sheet = campaign.sheet
    lacking = {
        Kind.SKILL: sheet.skills,
        Kind.KNOWLEDGE: campaign.has_clues,
        Kind.TALENT: sheet.talents,
        Kind.TRACK: sheet.tracks,
        Kind.PICK: sheet.pickable,
    }
    return [kind for kind in Kind if lacking.get(kind, True)]


def _has_place(campaign: Campaign, award: Award) -> bool:
    if award.kind == Kind.TRACK:
        return any(spec.key == award.name for spec in campaign.sheet.settable)
    if award.kind == Kind.PICK:
        return any(feature.key == award.name for feature in campaign.sheet.pickable)
    return award.kind in kinds_on_sheet(campaign)


def _held(character: Character, award: Award) -> Model | None:
    if award.kind in _ROWS:
        rows = getattr(character, _ROWS[Kind(award.kind)]).all()
    else:
        rows = character.possessions.filter(kind=award.kind)
    return next((row for row in rows if same_name(row.name, award.name)), None)


def vet_award(campaign: Campaign, character: Character, award: Award) -> None:
    names = {"hero": character.name, "name": award.name}
    if character.is_npc or not _has_place(campaign, award):
        raise Refusal("not_on_sheet", _("Sheets in this campaign have no place for that."))
    if award.kind == Kind.TRACK:
        return
    held: object = _held(character, award)
    if award.kind == Kind.PICK:
        held, names["name"] = award.name in character.picks, campaign.sheet.labels()[award.name]
    if award.loss and not held:
        raise Refusal("not_held", _("The sheet of %(hero)s has no “%(name)s” to lose."), **names)
    if held and not award.loss and award.kind not in (Kind.SKILL, Kind.ITEM):
        raise Refusal("held", _("The sheet of %(hero)s has “%(name)s” already."), **names)


def apply_award(change: Change, character: Character, award: Award) -> None:
    if not _has_place(change.campaign, award):
        return
    if award.kind == Kind.TRACK:
        spec = next(spec for spec in change.campaign.sheet.tracks if spec.key == award.name)
        track = character.track(spec)
        # A loss can retire a hero, but a gain never brings one out of retirement.
        write = set_track_in_play if character.in_play else set_track
        write(change, character, track.set_to(track.value + _signed(award)))
        character.save(update_fields=["tracks", "status"])
    elif award.kind == Kind.PICK:
        picks = sorted({*character.picks, award.name} - ({award.name} if award.loss else set()))
        record(change, character, "picks", " ".join(character.picks), " ".join(picks))
        character.picks = picks
        character.save(update_fields=["picks"])
    elif award.kind in _ROWS:
        part = _ROWS[Kind(award.kind)]
        before = Traits.of(character).summary()[part]
        _change_trait(change.campaign, character, award)
        record(change, character, part, before, Traits.of(character).summary()[part])
    else:
        _change_possession(change, character, award)
    change.update_sheet_pages(character.pk)


def _signed(award: Award) -> int:
    return -award.amount if award.loss else award.amount


def _change_trait(campaign: Campaign, character: Character, award: Award) -> None:
    held = _held(character, award)
    if award.kind == Kind.SKILL:
        dice = campaign.chosen_limits.get("dice", 0)
        skill = held if isinstance(held, Skill) else None
        rating = _moved_rating(campaign, skill.rating if skill else None, _signed(award))
        if rating is not None:
            skill = skill or Skill(character=character, name=award.name, dice=dice)
            skill.rating = rating
            skill.save()
        elif skill:
            skill.delete()
    elif award.loss and held:
        held.delete()
    elif not (award.loss or held) and award.kind == Kind.TALENT:
        Talent.objects.create(character=character, name=award.name, text=award.text)
    elif not (award.loss or held):
        Knowledge.objects.create(character=character, name=award.name)


def _moved_rating(campaign: Campaign, rating: int | None, steps: int) -> int | None:
    """Improves a skill's rating by `steps`, even where lower is better. None means unskilled."""
    assert campaign.sheet.skills is not None

    def points(rating: int) -> int:
        return campaign.rules.points(state.Skill("", rating), campaign.chosen_settings)

    ladder = [None, *sorted(filter(points, campaign.sheet.skills.ratings), key=points)]
    rung = (ladder.index(rating) if rating in ladder else 0) + steps
    return ladder[max(0, min(rung, len(ladder) - 1))]


def _change_possession(change: Change, character: Character, award: Award) -> None:
    held = _held(character, award)
    if award.loss and held:
        record(change, character, award.kind, str(held), "")
        held.delete()
    elif not award.loss and not (held and award.kind == Kind.VALUE):
        if character.possessions.count() >= MOST_POSSESSIONS:
            message = _("A sheet holds %(most)s items and values at most.")
            raise Refusal("too_many", message, most=MOST_POSSESSIONS)
        Possession.objects.create(
            character=character, kind=award.kind, name=award.name, text=award.text
        )
        record(change, character, award.kind, "", award.name)


def apply_at_once(change: Change, character: Character, award: Award, told: str) -> None:
    """Applies a gain or loss to a sheet now, not at a scene's close. Refuses one with no effect."""
    vet_award(change.campaign, character, award)
    apply_award(change, character, award)
    if not change.recorded:
        raise Refusal("at_limit", _("That is at the end of its range already."))
    changes = [[row.field, row.before, row.after] for row in change.recorded]
    news.tell_player(change, character, told, changes=changes)
    play.catch_up_scenes(change, [character.pk])


def grant(change: Change, character: Character, award: Award) -> str:
    change.require_gm()
    change.require(character.accepted)
    if not change.reason:
        raise Refusal("text_missing", _("Give the player a reason."))
    change.version.require_unchanged(holdings_facts(character))
    apply_at_once(change, character, award, "taken_back" if award.loss else "granted")
    change.log(LogAction.TAKE_BACK if award.loss else LogAction.GRANT, character)
    return character.get_absolute_url()
