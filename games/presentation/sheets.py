from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions import characters
from games.actions.awards import holdings_facts
from games.actions.conditions import condition_facts
from games.actions.roles import has_choice_left
from games.actions.traits import Traits, measure
from games.actions.versions import version_of
from games.forms.sample import point_costs
from games.models import Advance, Campaign, Character, Possession
from games.models.labels import translated
from games.presentation import counters
from games.presentation.backlinks import Source, backlinks
from games.presentation.biography import Biography, biography, scene_titles
from games.presentation.counters import Counters
from games.presentation.links import Link, link_to
from games.presentation.sheet_taps import Taps, sheet_taps
from games.queries.heroes import hero_of
from games.queries.ready_heroes import may_pick
from games.queries.sheet_labels import sheet_labels
from games.rules.sheet import Feature, RoleSpec, SheetSpec
from games.rules.state import Hero, Skill, Talent
from games.rules.tracks import WORD, ConditionSpec, Track

LONGEST_BAR = 12


@dataclass(frozen=True)
class Harm:
    scene: Link | None
    passing: bool


@dataclass(frozen=True)
class Harms:
    spec: ConditionSpec
    taken: tuple[Harm, ...]


@dataclass(frozen=True)
class RatedSkill:
    """A skill shown as a bar. The bar measures the points that the skill cost, not its rating,
    because in some games a lower rating is better.
    """

    skill: Skill
    filled: int
    length: int  # The number of pips in a skill's bar, or 0 if there are too many to draw.


@dataclass(frozen=True)
class Passage:
    label: str
    text: str


@dataclass(frozen=True)
class Holdings:
    label: str
    rows: tuple[Passage, ...]


@dataclass(frozen=True)
class StatGroup:
    label: str
    stats: tuple[Track, ...]
    derived: tuple[Track, ...]  # Shown beside the heading, if the group has other stats.


@dataclass(frozen=True)
class AdvanceAsked:
    pk: int
    what: str
    text: str
    message: str
    scenes: tuple[Link, ...]


@dataclass(frozen=True)
class PrivatePart:
    """The part of a sheet that only the character's player and the GMs see."""

    secret: str
    has_choice_left: bool
    verdict: str
    named_rolls: tuple[tuple[str, str], ...]
    may_delete: bool
    may_moderate: bool
    may_grant: bool
    decision_version: str
    to_judge_by: tuple[str, ...]  # What a sheet that awaits the GM has taken, or should have.
    may_ask_for_advance: bool
    advances: tuple[AdvanceAsked, ...]
    holdings_version: str
    condition_version: str


@dataclass(frozen=True)
class SheetPage:
    id: int
    url: str
    name: str
    colour: str
    monogram: str
    portrait_url: str
    caption: str
    awaits_gm: bool
    is_draft: bool
    may_pick: bool
    is_taken: bool
    spec: SheetSpec
    groups: tuple[StatGroup, ...]
    role: RoleSpec | None
    features: tuple[Feature, ...]
    counters: Counters | None
    shared: Counters | None
    taps: Taps | None
    tracks: tuple[Track, ...]
    harms: tuple[Harms, ...]
    skills: tuple[RatedSkill, ...]
    knowledge: tuple[str, ...]
    talents: tuple[Talent, ...]
    passages: tuple[Passage, ...]
    holdings: tuple[Holdings, ...]
    biography: Biography
    backlinks: tuple[Source, ...]
    private: PrivatePart | None


def sheet_page(viewer: Viewer, character: Character) -> SheetPage:
    spec, labels = viewer.campaign.sheet, sheet_labels(viewer.campaign)
    hero = hero_of(
        character, spec, character.conditions.all(), character.skills.all(), character.talents.all()
    )
    privy = viewer.shares_secrets_of(character.player_id)
    scenes = scene_titles(viewer, {condition.scene for condition in hero.conditions})
    prose = ["appearance", "biography", "gear", *(text.key for text in spec.texts)]
    passages = (Passage(labels[name], character.sheet_value(spec, name)) for name in prose)
    has_numbers = not character.is_npc or (spec.for_npcs and (privy or character.numbers_shown))
    # Without its numbers an NPC has no role either, which would tell what they are.
    hero = hero if has_numbers else replace(hero, tracks={}, role="", picks=(), bonuses=())
    own = counters.of_character(viewer, character, hero, reverse("set_tracks", args=[character.pk]))
    return SheetPage(
        id=character.pk,
        url=character.get_absolute_url(),
        name=character.name,
        colour=character.colour,
        monogram=character.monogram,
        portrait_url=character.portrait_url,
        caption=_caption(character),
        awaits_gm=character.status == Character.Status.SUBMITTED and not viewer.is_gm,
        is_draft=character.status == Character.Status.DRAFT,
        may_pick=character.is_ready_made and not character.taken_as_id and may_pick(viewer),
        is_taken=bool(character.taken_as_id),
        spec=spec,
        groups=tuple(_groups(spec, hero)),
        role=spec.role(hero.role),
        features=tuple(spec.features_of(hero.role, hero.picks)),
        counters=own if own.counters or own.carried else None,
        shared=None if character.is_npc else counters.of_party(viewer, ""),
        taps=sheet_taps(viewer, character),
        tracks=tuple(track for track in hero.gauges if not track.spec.players_set),
        harms=() if character.is_npc else tuple(_harms(hero, spec, scenes)),
        skills=_rated(viewer.campaign, hero.skills),
        knowledge=tuple(character.knowledge.values_list("name", flat=True)),
        talents=hero.talents,
        passages=tuple(passage for passage in passages if passage.text),
        holdings=tuple(_holdings(character)),
        biography=biography(viewer, character),
        backlinks=backlinks(viewer, character),
        private=_private_part(viewer, character) if privy else None,
    )


def _groups(sheet: SheetSpec, hero: Hero) -> Iterator[StatGroup]:
    for key, label in (("", ""), *((group.key, group.label) for group in sheet.groups)):
        stats = tuple(t for t in hero.tracks.values() if t.spec.is_stat and t.spec.group == key)
        derived = tuple(stat for stat in stats if stat.spec.formula)
        derived = derived if key and derived != stats else ()
        if stats:
            yield StatGroup(label, tuple(stat for stat in stats if stat not in derived), derived)


def _rated(campaign: Campaign, skills: tuple[Skill, ...]) -> tuple[RatedSkill, ...]:
    costs = point_costs(campaign)
    floor = min([0, *costs.values()])
    length = max([0, *costs.values()]) - floor
    length = length if length <= LONGEST_BAR else 0
    return tuple(RatedSkill(s, costs.get(s.rating, floor) - floor, length) for s in skills)


def _caption(character: Character) -> str:
    if character.is_ready_made:
        return character.get_status_display()
    if not character.is_npc:
        return f"{character.player or _('no player')} · {character.get_status_display()}"
    return f"{_('NPC')} · {_('Hidden until they appear')}" if character.hidden else _("NPC")


def _harms(hero: Hero, sheet: SheetSpec, scenes: Mapping[int, str]) -> Iterator[Harms]:
    links = {pk: Link(title, reverse("scene", args=[pk])) for pk, title in scenes.items()}
    for spec in sheet.conditions:
        taken = tuple(Harm(links.get(c.scene or 0), c.passing) for c in hero.having(spec))
        if taken or not (spec.disabling or spec.drawn_as == WORD):
            yield Harms(spec, taken)


def _private_part(viewer: Viewer, character: Character) -> PrivatePart:
    decides = viewer.is_gm and character.status == Character.Status.SUBMITTED
    advances = tuple(_advance_asked(viewer, advance) for advance in character.advances.all())
    return PrivatePart(
        secret=character.secret,
        has_choice_left=character.in_play and not character.is_npc and has_choice_left(character),
        verdict=character.verdict,
        named_rolls=tuple(character.formulas.items()),
        may_delete=characters.may_delete(viewer, character) and characters.is_unused(character),
        may_moderate=viewer.is_gm and not (character.is_npc or character.is_ready_made),
        may_grant=viewer.is_gm and character.accepted and not character.is_npc,
        decision_version=version_of(characters.sheet_facts(character)) if decides else "",
        to_judge_by=_to_judge_by(character) if decides else (),
        may_ask_for_advance=viewer.owns(character.player_id)
        and character.in_play
        and character.episodes.exists(),
        advances=advances,
        holdings_version=version_of(holdings_facts(character)) if advances else "",
        condition_version=version_of(condition_facts(character)) if viewer.is_gm else "",
    )


def _holdings(character: Character) -> Iterator[Holdings]:
    owned = list(character.possessions.all())
    for kind in Possession.Kind:
        if rows := tuple(Passage(row.name, row.text) for row in owned if row.kind == kind):
            yield Holdings(str(kind.label), rows)


def _advance_asked(viewer: Viewer, advance: Advance) -> AdvanceAsked:
    scenes = visible_scenes(viewer).filter(pk__in=advance.scenes.values("pk")).only("title")
    what = advance.worded(viewer.campaign.sheet)
    return AdvanceAsked(
        advance.pk, what, advance.text, advance.message, tuple(map(link_to, scenes))
    )


def _to_judge_by(character: Character) -> tuple[str, ...]:
    campaign = character.campaign
    taken, most = measure(campaign, Traits.of(character)), campaign.chosen_limits
    counted = {"points": _("Points spent"), "knowledge": _("Knowledge")}
    limits = (name for name in counted if name in most and (campaign.has_clues or name == "points"))
    lines = (f"{counted[name]}: {taken[name]} / {most[name]}" for name in limits)
    return tuple(filter(None, (*lines, translated(campaign.sheet.stats_hint))))
