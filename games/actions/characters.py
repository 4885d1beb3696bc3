from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.actions import indexing, news, roles, waits
from games.actions.campaign_facts import rule_settings_facts
from games.actions.change import Change, already_decided
from games.actions.features import turn_on_clues
from games.actions.names import keep_name
from games.actions.pictures import NewFile, replace_picture
from games.actions.scene import casting, play
from games.actions.traits import Traits, vet_limits, vet_traits
from games.actions.versions import Fact, Facts, field_facts
from games.models import Campaign, Character, Entry, Scene, SheetChange
from games.models.characters import COLOURS
from games.models.moderation import LogAction
from games.queries.heroes import hero_of
from games.queries.roster import PROSE_FIELDS, roster
from games.queries.sheet_labels import sheet_labels
from games.rules.notation.names import with_new_names
from games.rules.refusal import Refusal
from games.rules.sheet import SheetSpec
from games.rules.tracks import OWN, Track
from games.rules.translatable import _

Status = Character.Status


def sheet_facts(character: Character) -> Facts:
    sheet, labels = character.campaign.sheet, sheet_labels(character.campaign)
    traits = Traits.of(character).summary()
    particular = [t.size_key for t in sheet.sized_tracks]
    particular += [*(stat.key for stat in sheet.stats), *(text.key for text in sheet.texts)]
    particular += [track.own_key for track in sheet.own_numbers if character.is_npc]
    return {
        **(field_facts(character, "numbers_shown") if character.is_npc and sheet.for_npcs else {}),
        **(roles.role_facts(character, labels) if sheet.roles else {}),
        **field_facts(character, f"name colour hidden {' '.join(PROSE_FIELDS)}"),
        **{name: Fact(labels[name], character.sheet_value(sheet, name)) for name in particular},
        **{name: Fact(labels[name], summary) for name, summary in traits.items()},
        "verdict": Fact(
            gettext("The GM"),
            (character.status == Character.Status.RETURNED, character.verdict),
            " · ".join(filter(None, (character.get_status_display(), character.verdict))),
        ),
        "is_draft": Fact(
            gettext("status"), character.status == Status.DRAFT, character.get_status_display()
        ),
        "portrait": Fact(gettext("Portrait"), character.portrait.name or "", gettext("changed")),
    }


@dataclass(frozen=True)
class SheetEdit:
    fields: dict[str, Any]
    traits: Traits | None = None
    portrait: NewFile = None
    submit: bool = True


def may_edit_traits(viewer: Viewer, character: Character | None) -> bool:
    return viewer.is_gm or character is None or not character.accepted or character.unfilled


def next_colour(campaign: Campaign) -> str:
    """The campaign's least used colour. Counting hidden NPCs would reveal that they exist."""
    used = Counter(campaign.characters.filter(hidden=False).values_list("colour", flat=True))
    return min((colour for colour, _name in COLOURS), key=used.__getitem__)


def new_character(campaign: Campaign, **fields: Any) -> Character:
    limits = campaign.chosen_limits
    character = Character(campaign=campaign, colour=next_colour(campaign), **fields)
    starts = ((spec, limits.get(spec.key, spec.start)) for spec in campaign.sheet.tracks)
    plain = (spec.holding(n, n) for spec, n in starts if not (spec.formula or spec.start_formula))
    character.tracks = character.tracks_with(*plain)
    character.tracks = character.tracks_with(*campaign.sheet.numbers(character.tracks).values())
    return character


def create_character(change: Change, sheet: SheetEdit) -> str:
    change.require(change.viewer.may_play)
    change.version.require_unchanged(rule_settings_facts(change.campaign))
    change.version.skip_further_checks()
    character = new_character(change.campaign, player=change.viewer.user)
    character.save()
    news.overtake(change, ["admitted"])
    return save_sheet(change, character, sheet)


def create_npc(change: Change, name: str, appearance: str = "", hidden: bool = False) -> str:
    add_npc(change, name, appearance, hidden)
    return f"{reverse('cast', args=[change.campaign.pk])}#npcs"


def add_npc(change: Change, name: str, appearance: str = "", hidden: bool = False) -> Character:
    change.require_gm()
    npc = new_character(change.campaign, is_npc=True, status=Status.APPROVED)
    npc.name, npc.appearance, npc.hidden = name, appearance, hidden
    if hidden:
        # A hidden NPC gets a fixed colour: players could notice a gap in the colour rotation.
        npc.colour = COLOURS[-1][0]
    npc.save()
    indexing.index_text(change, npc)
    change.update_pages(only=roster(change.campaign).gm_ids)
    return npc


def save_sheet(change: Change, character: Character, sheet: SheetEdit) -> str:
    viewer = change.viewer
    change.require(viewer.shares_secrets_of(character.player_id))
    change.require_voice()
    shown, is_own = sheet_facts(character), viewer.owns(character.player_id)
    typed = sheet.fields | (sheet.traits.summary() if sheet.traits else {})
    # Resubmitting a sheet is refused if the GM sent it back after the form was shown.
    reworking = character.status == Status.RETURNED and is_own
    merged = change.version.merge(
        shown,
        typed,
        verdict=reworking,
        portrait=sheet.portrait is not None,
        is_draft=not sheet.submit,
    )
    edits = {
        name: value
        for name, value in merged.items()
        if name in shown and value != shown[name].value
    }
    if edits.get("hidden") is False:
        change.version.confirm_wider_audience(
            _("This NPC is hidden. Once you save, the players will see them and their sheet.")
        )
    if edits.get("numbers_shown"):
        change.version.confirm_wider_audience(
            _("Only the GMs see this NPC's numbers. Once you save, the players will.")
        )
    if not viewer.is_gm:
        roles.vet(character, edits, is_open=may_edit_traits(viewer, character))
    stats = [stat.key for stat in change.campaign.sheet.stats if stat.key in edits]
    if stats and not may_edit_traits(viewer, character):
        raise _approved_meanwhile(f"{shown[name].label} {edits[name]}" for name in stats)
    if sheet.traits:
        _save_traits(change, character, sheet.traits, edits, sheet.submit or reworking)
    keep_name(character, edits.get("name"))
    untouched = _untouched_tracks(change.campaign, character)
    for name in sheet.fields.keys() & edits.keys():
        record(change, character, name, shown[name].value, edits[name])
        _write(change, character, name, edits[name])
    numbers = change.campaign.sheet.numbers(character.tracks)
    character.tracks = character.tracks_with(*(numbers[key].refilled() for key in untouched))
    # A sheet that the GM returned for changes stays returned when its player saves it. As a draft,
    # it would lose the GM's permission to exceed the campaign's limits.
    if is_own and not character.accepted and (sheet.submit or not reworking):
        character.status = Status.SUBMITTED if sheet.submit else Status.DRAFT
        news.overtake(change, ["sheet_returned"], character=character)
    if character.unfilled and (stats or "skills" in edits or (sheet.traits and not viewer.is_gm)):
        _note_filled(change, character)
    replace_picture(character.portrait, sheet.portrait)
    character.save()
    indexing.index_text(change, character)
    changed = {*edits} if sheet.portrait is None else {*edits, "portrait"}
    if viewer.is_gm and not is_own and changed:
        change.log(LogAction.SHEET, character)
        news.tell_player(change, character, "sheet_changed", parts=" ".join(sorted(changed)))
    elif viewer.is_gm and is_own and character.status == Status.SUBMITTED:
        settle_sheet(change, character, approve=True)
    elif is_own and character.status == Status.SUBMITTED and change.campaign.open_sheets:
        character.verdict = ""
        arrive(change, character)
    _show_changes(change, character, changed)
    return character.get_absolute_url()


def _untouched_tracks(campaign: Campaign, character: Character) -> list[str]:
    """The counters that stand at their start on a sheet still being made, and move with it."""
    if character.accepted and not (character.is_npc or character.unfilled):
        return []
    numbers = campaign.sheet.numbers(character.tracks)
    own = (numbers[spec.key] for spec in campaign.sheet.own_numbers if not spec.is_stat)
    return [track.spec.key for track in own if track == track.refilled()]


def _note_filled(change: Change, character: Character) -> None:
    """Marks an imported hero's sheet as completed. Being in play already, it needs no approval."""
    character.unfilled = False
    if not change.viewer.is_gm:
        gms, url = roster(change.campaign).gm_ids, character.get_absolute_url()
        news.tell(change, gms, "sheet_filled", url, character=character)


def _write(change: Change, character: Character, name: str, value: Any) -> None:
    spec = change.campaign.sheet
    sized = next((track for track in spec.sized_tracks if track.size_key == name), None)
    if stat := next((track for track in spec.stats if track.key == name), None):
        character.tracks = character.tracks_with(stat.holding(value))
    elif sized:
        set_track(change, character, sized.holding(character.track(sized).value, size=value))
    elif any(text.key == name for text in spec.texts):
        character.texts = {**character.texts, name: value}
    elif own := next((track for track in spec.own_numbers if track.own_key == name), None):
        stored = {key: n for key, n in character.tracks.get(own.key, {}).items() if key != OWN}
        character.tracks = character.tracks | {
            own.key: stored | ({} if value is None else {OWN: value})
        }
    elif name == "picks":
        character.picks = value.split()
    else:
        setattr(character, name, value)


def _show_changes(change: Change, character: Character, changed: set[str]) -> None:
    waits.sync_requests(change)
    if changed & {"name", "colour", "portrait", "hidden"}:
        change.mark_appearance_changed()
    if changed == {"secret"}:
        # Only its player and the GMs get a refresh, so others cannot tell a sheet's secret changed.
        change.update_sheet_pages(character.pk, roster(change.campaign).player_and_gms(character))
        return
    change.update_sheet_pages(character.pk)
    if not character.hidden or "hidden" in changed:
        play.catch_up_scenes(change, [character.pk])


def _approved_meanwhile(typed: Iterable[str]) -> Refusal:
    return Refusal(
        "approved",
        _(
            "This sheet has been approved meanwhile, so only a GM can change its numbers. "
            "Ask them for this: %(typed)s. Send the form again to save the rest."
        ),
        typed="; ".join(typed),
    )


def _save_traits(
    change: Change, character: Character, sent: Traits, edits: dict[str, Any], submit: bool
) -> None:
    stored = Traits.of(character)
    before = stored.summary()
    edited = [name for name in before if name in edits]
    if edited and not may_edit_traits(change.viewer, character):
        raise _approved_meanwhile(edits[name] for name in edited)
    traits = Traits(**{name: getattr(sent if name in edits else stored, name) for name in before})
    if edited:
        vet_traits(change.campaign, traits)
    if not change.viewer.is_gm and (character.unfilled or (submit and not character.accepted)):
        unseen = character.status == Status.DRAFT
        vet_limits(change.campaign, traits, allowed=Traits() if unseen else stored)
    if "knowledge" in edited and traits.knowledge:
        if not (change.campaign.has_clues or change.viewer.is_gm):
            raise Refusal(
                "no_knowledge",
                _(
                    "The GM has turned clues off, so this knowledge cannot be saved: %(typed)s. "
                    "Send the form again to save the rest."
                ),
                typed=edits["knowledge"],
            )
        turn_on_clues(change)
    if "skills" in edited:
        rename_in_rolls(change.campaign.sheet, character, _renamed_skills(stored, traits))
    for name in edited:
        record(change, character, name, before[name], edits[name])
        getattr(character, name).all().delete()
        for row in getattr(traits, name):
            row.pk, row.character = None, character
            row.save(force_insert=True)


def _renamed_skills(old: Traits, new: Traits) -> dict[str, str]:
    """A skill has no id, so it counts as renamed if only the name in its row has changed."""
    had, has = ({skill.name for skill in traits.skills} for traits in (old, new))
    return {
        was.name: current.name
        for was, current in zip(old.skills, new.skills, strict=False)
        if was.name not in has and current.name not in had and was.rating == current.rating
    }


def rename_in_rolls(old: SheetSpec, character: Character, new_names: Mapping[str, str]) -> None:
    """Rewrites saved dice formulas to use renamed skills and counters. The caller must save."""
    if new_names and character.named_rolls:
        hero = hero_of(character, old, (), character.skills.all())
        character.named_rolls = [
            roll | {"formula": with_new_names(hero, roll["formula"], new_names)}
            for roll in character.named_rolls
        ]


def record(change: Change, character: Character, name: str, before: object, after: object) -> None:
    if character.accepted and before != after:
        row = SheetChange.objects.create(
            character=character,
            author=change.viewer.user,
            field=name,
            before="" if before is None else str(before),
            after="" if after is None else str(after),
            reason=change.reason,
        )
        change.recorded.append(row)


def set_track(change: Change, character: Character, track: Track) -> None:
    record(change, character, track.spec.key, character.track(track.spec).value, track.value)
    character.tracks = character.tracks_with(track)


def set_track_in_play(change: Change, character: Character, track: Track) -> None:
    """Sets a sheet's counter. One marked `retires` keeps its hero retired while it is at zero."""
    had = character.track(track.spec).value
    if track.spec.retires and character.accepted and not (track.value and had):
        status = Status.APPROVED if track.value else Status.RETIRED
        record(change, character, "status", character.status, status.value)
        character.status = status
    set_track(change, character, track)


def refilled_tracks(campaign: Campaign, character: Character) -> list[Track]:
    tracks = (character.track(spec) for spec in campaign.sheet.tracks if spec.refills)
    return [track.refilled() for track in tracks if track.refilled() != track]


def as_judged(character: Character) -> dict[str, str]:
    """The sheet's fields as strings, in the form that `SheetChange` stores."""
    shown = sheet_facts(character)
    return {
        name: str(fact.value) for name, fact in shown.items() if name not in ("verdict", "is_draft")
    }


def decide_sheet(change: Change, character: Character, approve: bool) -> str:
    change.require_gm()
    if character.status != Status.SUBMITTED:
        raise already_decided()
    change.version.require_unchanged(sheet_facts(character))
    settle_sheet(change, character, approve)
    return character.get_absolute_url()


def settle_sheet(change: Change, character: Character, approve: bool) -> None:
    character.verdict = change.reason
    change.log(LogAction.APPROVE if approve else LogAction.RETURN, character)
    news.tell_player(change, character, "sheet_approved" if approve else "sheet_returned")
    if approve:
        _let_in(change, character)
    else:
        character.status, character.as_returned = Status.RETURNED, as_judged(character)
        character.save()
    change.update_sheet_pages(character.pk)
    waits.sync_requests(change)


def arrive(change: Change, character: Character) -> None:
    """Brings a hero into play with no approval, and so tells the GMs."""
    _let_in(change, character)
    gms, url = roster(change.campaign).gm_ids, character.get_absolute_url()
    news.tell(change, gms, "hero_arrived", url, character=character)


def _let_in(change: Change, character: Character) -> None:
    was, character.status, character.as_returned = character.status, Status.APPROVED, {}
    character.tracks = character.tracks_with(*refilled_tracks(change.campaign, character))
    character.save()
    record(change, character, "status", was, character.status)
    casting.gather(change, character)


def is_unused(character: Character) -> bool:
    played = character.presences.filter(
        inside=True, scene__status__in=(Scene.Status.OPEN, Scene.Status.CLOSED)
    )
    return not (played.exists() or Entry.objects.filter(character=character).exists())


def may_delete(viewer: Viewer, character: Character) -> bool:
    """A player who could delete a ready-made hero's copy could pick each, and read its secret."""
    was_picked = any(
        c.taken_as_id == character.pk for c in roster(viewer.campaign).characters.values()
    )
    return viewer.is_gm or (viewer.owns(character.player_id) and not was_picked)


def delete_character(change: Change, character: Character) -> str:
    change.require(may_delete(change.viewer, character))
    change.version.require_unchanged(sheet_facts(character))
    if not is_unused(character):
        raise Refusal(
            "in_story", _("%(name)s has a part in the story, and so stays."), name=character.name
        )
    home = change.campaign.get_absolute_url()
    if not change.viewer.owns(character.player_id):
        change.log(LogAction.SHEET_DELETE, character)
        news.tell(change, [character.player_id], "sheet_deleted", home, hero=character.name)
    change.update_sheet_pages(character.pk)
    character.delete()
    waits.sync_requests(change)
    return home
