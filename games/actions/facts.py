"""What each form that decides or edits rests on. Pages show its version, and actions check it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext_lazy as _

from games.actions.scene.move_facts import of_debts
from games.actions.traits import Traits
from games.actions.versions import Fact, Facts
from games.models import (
    Campaign,
    Character,
    Clue,
    Entry,
    Exhibit,
    Handout,
    Map,
    Membership,
    Note,
    Page,
    Pin,
    Place,
    Possession,
    Prep,
    ProgressClock,
    Report,
    Scene,
    Stake,
    User,
)
from games.models.labels import translated
from games.notice_channels.base import ChatService
from games.notice_channels.registry import CHANNELS
from games.queries.clues import current_investigation, unfound_key_clues
from games.queries.outcomes import outcomes
from games.queries.roster import PROSE_FIELDS, roster
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.settings import Row, Rows, Setting

_PROFILE = "language time_zone notify_moves notify_mentions notify_posts"
_SETTINGS = (
    "title description public free_seats pitch pace_hours paused auto_lock carry_terms in_person"
)
_SHEET_LABELS = {field.name: field.verbose_name for field in Character._meta.fields} | {
    "knowledge": _("Knowledge"),
    "talents": _("Talents"),
    "portrait": _("Portrait"),
    **dict(Possession.Kind.choices),
}


def sheet_labels(campaign: Campaign) -> dict[str, str]:
    """By the names that the sheet's form and its record use."""
    particular = {name: translated(label) for name, label in campaign.sheet.labels().items()}
    return {name: str(label) for name, label in _SHEET_LABELS.items()} | particular


def _fields(row: Model, names: str) -> Facts:
    facts = {}
    for name in names.split():
        label, value = row._meta.get_field(name).verbose_name, getattr(row, name)  # type: ignore[union-attr]
        display = getattr(row, f"get_{name}_display", None)
        facts[name] = Fact(label, value, display() if display else None)
    return facts


def profile_fields() -> list[str]:
    of_channels = (name for channel in CHANNELS.values() for name in channel.profile_fields)
    return [*_PROFILE.split(), *of_channels]


def of_profile(user: User) -> Facts:
    return _fields(user, " ".join(profile_fields()))


def of_account(user: User) -> Facts:
    return _fields(user, "is_active is_superuser")


def of_rule_settings(campaign: Campaign) -> Facts:
    chosen = campaign.chosen_settings
    return {f"rule_{s.name}": _of_setting(s, chosen[s.name]) for s in campaign.rules.settings}


def _of_row(setting: Rows, row: Row) -> str:
    given = [column for column in setting.columns if row[column.name] is not None]
    cells = ", ".join(
        f"{_(column.label).lower()} {row[column.name]}"
        if column.values
        else translated(setting.label_of(row, column.name))
        for column in given
    )
    name = translated(setting.label_of(row, "name"))
    return f"{name} ({cells})" if cells else name


def _of_setting(setting: Setting, value: Any) -> Fact:
    if isinstance(setting, Rows):
        return Fact(_(setting.label), value, [_of_row(setting, row) for row in Rows.in_use(value)])
    return Fact(_(setting.label), value, _(dict(setting.choices)[value]))


def of_settings(campaign: Campaign) -> Facts:
    limits = campaign.chosen_limits
    return {
        **_fields(campaign, _SETTINGS),
        "skill_list": Fact(_("Skills to suggest"), campaign.skill_list),
        "knowledge_list": Fact(_("Fields of knowledge"), campaign.knowledge_list),
        **of_rule_settings(campaign),
        **{
            f"limit_{each.name}": Fact(_(each.label), limits[each.name])
            for each in campaign.sheet.limits
        },
    }


def of_evening(campaign: Campaign) -> Facts:
    private = campaign.scenes.filter(private=True, status__in=("open", "closed")).order_by("pk")
    return {
        **_fields(campaign, "in_person"),
        "pinned_scene": Fact(_("The screen shows"), campaign.pinned_scene),
        "private": Fact(_("Participants only"), list(private.values_list("title", flat=True))),
    }


def of_table(exhibit: Exhibit | None) -> Facts:
    return {"exhibit": Fact(_("On the table"), exhibit.key, exhibit)} if exhibit else {}


def of_exhibit(exhibit: Exhibit) -> Facts:
    thing, audience = exhibit.thing, {"secret": Fact(_("Secret"), exhibit.secret)}
    if isinstance(thing, Map):
        pins = sorted(map(str, thing.pins.filter(secret=False).select_related(*Pin.TARGETS)))
        return of_map(thing) | {"pins": Fact(_("Pins"), pins)}
    if isinstance(thing, Handout):
        return of_giving(thing) | audience
    return of_revealing(thing) | audience if thing else {}


def of_chat(campaign: Campaign, service: ChatService) -> Facts:
    chat = campaign.chats.filter(service=service.key).exclude(address="").first()
    return {"chat": Fact(service.name, chat, _("Connected") if chat else _("Not connected"))}


def of_investigation(campaign: Campaign) -> Facts:
    return {"current": Fact(_(campaign.rules.arc_name), current_investigation(campaign))}


def of_page(page: Page, for_gm: bool = True) -> Facts:
    if not page.pk:
        return {}
    return _fields(page, "title body gm_part audience parent" if for_gm else "body")


def of_giving(handout: Handout) -> Facts:
    return _fields(handout, "title body")


def of_handout(handout: Handout) -> Facts:
    if handout._state.adding:
        return {}
    holders = list(handout.holders.values_list("name", flat=True))
    readers = Fact(
        _("Who reads it"),
        handout.for_all or holders,
        _("Everyone has it") if handout.for_all else holders,
    )
    return _fields(handout, "title body scene") | {"readers": readers}


def of_map(world_map: Map) -> Facts:
    if not world_map.pk:
        return {}
    picture = Fact(_("Picture"), world_map.picture_id, _("changed"))
    return _fields(world_map, "title secret") | {"picture": picture}


def of_pin(pin: Pin) -> Facts:
    if pin._state.adding:
        return {}
    target = Fact(_("Leads to"), pin.target_key, pin.target)
    return _fields(pin, "label secret x y") | {"target": target}


def of_prep(prep: Prep) -> Facts:
    return _fields(prep, "text")


def of_clock(clock: ProgressClock) -> Facts:
    return _fields(clock, "name size filled secret")


def of_note(note: Note) -> Facts:
    return {} if note._state.adding else _fields(note, "text shared")


def of_place(place: Place) -> Facts:
    return _fields(place, "name description") if place.pk else {}


def of_thread(thread: Scene) -> Facts:
    return _fields(thread, "title")


def of_member(member: Membership) -> Facts:
    return _fields(member, "role status muted message")


def of_sheet(character: Character) -> Facts:
    sheet, labels = character.campaign.sheet, sheet_labels(character.campaign)
    traits = Traits.of(character).summary()
    particular = [t.size_key for t in sheet.sized_tracks]
    particular += [*(stat.key for stat in sheet.stats), *(text.key for text in sheet.texts)]
    return {
        **_fields(character, f"name colour hidden {' '.join(PROSE_FIELDS)}"),
        **{name: Fact(labels[name], character.sheet_value(sheet, name)) for name in particular},
        **{name: Fact(labels[name], summary) for name, summary in traits.items()},
        "verdict": Fact(
            _("The GM"),
            (character.status == Character.Status.RETURNED, character.verdict),
            " · ".join(filter(None, (character.get_status_display(), character.verdict))),
        ),
        "portrait": Fact(_("Portrait"), character.portrait.name or "", _("changed")),
    }


def of_named_rolls(character: Character) -> Facts:
    named = [f"{name}: {formula}" for name, formula in character.formulas.items()]
    return {"named_rolls": Fact(_("Named rolls"), named)}


def of_tracks(character: Character) -> Facts:
    tracks = character.campaign.sheet.tracks
    return {spec.key: Fact(translated(spec.label), character.track(spec).value) for spec in tracks}


def of_condition(character: Character) -> Facts:
    counts = Counter(character.conditions.values_list("kind", flat=True))
    return {
        **of_tracks(character),
        **{
            spec.key: Fact(translated(spec.label), spec.amount(counts[spec.key]))
            for spec in character.campaign.sheet.conditions
        },
        **_fields(character, "player"),
    }


def of_holdings(character: Character) -> Facts:
    """All that can be granted or taken back."""
    labels, owned = sheet_labels(character.campaign), list(character.possessions.all())
    held = Traits.of(character).summary() | {
        kind: ", ".join(row.name for row in owned if row.kind == kind) for kind in Possession.Kind
    }
    return of_tracks(character) | {name: Fact(labels[name], text) for name, text in held.items()}


def of_claim(scene: Scene) -> Facts:
    return _fields(scene, "gm")


def staked(stakes: Iterable[Stake]) -> list[object]:
    return [*sorted({stake.terms for stake in stakes})]


def _of_stakes(scene: Scene) -> Facts:
    stakes = list(scene.stakes.filter(settled=False).select_related("character"))
    said = [f"{stake.character}: {stake.worded(scene.campaign.sheet)}" for stake in stakes]
    return {"stakes": Fact(_("At stake"), staked(stakes), said)}


def of_scene(scene: Scene) -> Facts:
    risks = scene.campaign.rules.risks(scene.campaign.chosen_settings, also=scene.risk_kind)
    cast = scene.presences.filter(inside=True).values_list("character", "character__name")
    return {
        **_fields(scene, "title status private scale place rolls risk goal likely_conflicts"),
        **_fields(scene, "gm location open_to_join"),
        **_of_stakes(scene),
        "risk_kind": Fact(
            _("What is at risk"), scene.risk_kind, translated(risks.get(scene.risk_kind, ""))
        ),
        "picture": Fact(_("Picture"), scene.picture.name or "", _("changed")),
    } | _cast(cast, scene)


def _cast(cast: Iterable[tuple[int, str]], scene: Scene) -> Facts:
    # In a scene under way the cast may hold a hidden NPC, and two edits of it never clash.
    if not scene.is_application:
        return {}
    hidden = set(scene.campaign.characters.filter(hidden=True).values_list("pk", flat=True))
    names = {pk: name for pk, name in cast if pk not in hidden}
    return {"cast": Fact(_("Characters"), sorted(names), list(names.values()))}


def of_asking(character: Character, inside: bool) -> Facts:
    wish = _("Ask to leave the scene") if inside else _("Ask to join the scene")
    return {"leaving": Fact(character, inside, wish)}


def of_presence(character: Character, inside: bool) -> Facts:
    where = _("in the scene") if inside else _("not in the scene")
    return {"inside": Fact(character, inside, where)}


def of_closing(campaign: Campaign, scene: Scene) -> Facts:
    clues, searches = unfound_key_clues(scene), list(scene.inquiries.all())
    names = roster(campaign).characters
    now = scene_snapshot(campaign, scene)
    ended = outcomes([scene.pk])[scene.pk]
    return {
        **_of_stakes(scene),
        "conflicts": Fact(_("Conflicts"), [c.url for c in ended], [c.about for c in ended]),
        "debts": of_debts(now, now.play.debts),
        "clues": Fact(_("Key clues still unfound"), [clue.text for clue in clues]),
        "searches": Fact(
            _("Searches not yet answered"),
            [str(search.pk) for search in searches],
            [f"{names[search.character_id]} · {search.field}" for search in searches],
        ),
    }


def of_play(campaign: Campaign, scene: Scene) -> Facts:
    """For calling off or rewinding from the admin, where no card names the step."""
    now, moves = scene_snapshot(campaign, scene), engine.move_types(campaign.ruleset)
    rewindable = [(o.target_id, o.moment) for o in now.options if moves[o.kind].rewinds]
    return {
        "conflict": Fact(_("Conflict"), now.play.conflict.about if now.play.conflict else ""),
        "latest": Fact(_("The latest step or check"), rewindable, _("changed")),
    }


def of_audience(campaign: Campaign, scene: Scene) -> Facts:
    """Who will read a post, as its writer is told."""
    if scene.private and scene.pk == campaign.pinned_scene_id:
        key, text = "table", _("This scene's players, the GMs and the table screen will see it.")
    elif scene.private:
        key, text = "private", _("This scene's players and the GMs will see it.")
    elif campaign.public and not scene.is_talk:
        key, text = "public", _("Anyone can read it: this campaign is public.")
    else:
        key, text = "members", _("Everyone in the campaign will see it.")
    return {"audience": Fact(_("Who reads it"), key, text)}


def of_post(entry: Entry) -> Facts:
    return _fields(entry, "body ooc gm_note hidden")


def of_report(report: Report) -> Facts:
    return _fields(report, "reason") | _fields(report.entry, "body ooc")


def of_clue(clue: Clue) -> Facts:
    return {} if clue._state.adding else _fields(clue, "scene text found_by spot is_key ask_first")


def of_search(unknown: list[Clue]) -> Facts:
    """The clues that an answer to a search can give."""
    return {f"clue-{clue.pk.hex[:8]}": Fact(_("Clue"), clue.text) for clue in unknown}


def of_revealing(clue: Clue) -> Facts:
    return _fields(clue, "text")
