"""What a rule set says that a character's sheet holds. Labels are English, ready for gettext."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from games.rules.state import Skill
from games.rules.tracks import ConditionSpec, Track, TrackSpec
from games.rules.translatable import _


@dataclass(frozen=True)
class SkillSpec:
    """Describes the rated abilities on a rule set's sheets, which it may call skills or stats."""

    ratings: range
    dice: range | None = None  # How many dice a skill may have; None if skills have no dice count.
    label: str = _("Skills")
    rating_label: str = _("Rating")
    hint: str = ""
    suggested: tuple[str, ...] = ()


@dataclass(frozen=True)
class TalentSpec:
    add_dice: bool = False
    paid_with: TrackSpec | None = None
    cost_label: str = _("Cost")

    @property
    def costs(self) -> range:
        return range(self.paid_with.values[-1] + 1 if self.paid_with else 1)


@dataclass(frozen=True)
class TextSpec:
    key: str
    label: str


@dataclass(frozen=True)
class GroupSpec:
    key: str
    label: str


@dataclass(frozen=True)
class Feature:
    """A check or talent of a role. A hero has an `optional` one only if it is among their picks."""

    key: str
    label: str
    text: str
    optional: bool


@dataclass(frozen=True)
class RoleSpec:
    key: str
    label: str
    text: str
    starts: tuple[tuple[str, int], ...]  # The values that it gives to stats, by their keys.
    picks: int  # How many of its optional features a new hero takes.
    features: tuple[Feature, ...]

    @property
    def optional(self) -> list[Feature]:
        return [feature for feature in self.features if feature.optional]


@dataclass(frozen=True)
class Limit:
    """A limit or starting value for new characters, which the GM can change.

    `name` is the key of the sheet's counter that starts at this value, or else what is capped:
    `skills`, `points`, `best`, `dice`, `knowledge` or `talents`.
    """

    name: str
    label: str
    default: int
    values: range = range(201)


def knowledge_limit(default: int) -> Limit:
    return Limit("knowledge", _("Fields of knowledge, at most"), default)


def talent_limit(default: int) -> Limit:
    return Limit("talents", _("Talents, at most"), default)


@dataclass(frozen=True)
class Sample:
    skills: tuple[Skill, ...]
    knowledge: tuple[str, ...]
    talent: str
    talent_text: str
    talent_cost: int = 0


@dataclass(frozen=True)
class SheetSpec:
    skills: SkillSpec | None = None
    talents: TalentSpec | None = None
    tracks: tuple[TrackSpec, ...] = ()
    conditions: tuple[ConditionSpec, ...] = ()
    texts: tuple[TextSpec, ...] = ()
    limits: tuple[Limit, ...] = ()
    sample: Sample | None = None
    stats_hint: str = ""
    # What the GM has removed from sheets, kept so that old changes to it have labels.
    former: tuple[TrackSpec | TextSpec, ...] = ()
    groups: tuple[GroupSpec, ...] = ()
    # The tracks that have formulas, in an order in which each comes after those that it uses.
    derived: tuple[TrackSpec, ...] = ()
    roles: tuple[RoleSpec, ...] = ()
    shared: "SheetSpec | None" = None  # The one sheet that belongs to the whole party.
    title: str = ""  # The name of a shared sheet.
    for_npcs: bool = False  # Whether NPCs have these numbers too.
    moves_clocks: bool = False  # Whether rolls can fill the scene's clocks.

    def has_usual_numbers(self, stored: Mapping[str, Mapping[str, int]]) -> bool:
        return self.numbers(stored) == self.numbers({})

    def numbers(self, stored: Mapping[str, Mapping[str, int]]) -> dict[str, Track]:
        """Every number on one sheet, by key."""
        found = {spec.key: spec.read(stored.get(spec.key, {}), {}) for spec in self.tracks}
        values = values_of(found) if self.derived else {}
        for spec in self.derived:
            found[spec.key] = spec.read(stored.get(spec.key, {}), values)
            values[spec.key] = found[spec.key].value
        return found

    @property
    def stats(self) -> list[TrackSpec]:
        """The stats that are chosen for a character, and not derived."""
        return [track for track in self.settable if track.is_stat]

    @property
    def settable(self) -> list[TrackSpec]:
        return [track for track in self.tracks if not track.is_derived_stat]

    @property
    def own_numbers(self) -> list[TrackSpec]:
        """The derived stats, and the counters whose size, that the GM may set for one NPC."""
        return [t for t in self.tracks if self.for_npcs and (t.formula or not t.is_stat)]

    def role(self, key: str) -> RoleSpec | None:
        return next((role for role in self.roles if role.key == key), None)

    @property
    def pickable(self) -> list[Feature]:
        return [feature for role in self.roles for feature in role.optional]

    def features_of(self, role: str, picks: Collection[str]) -> list[Feature]:
        return [
            feature
            for each in self.roles
            for feature in each.features
            if (feature.key in picks if feature.optional else each.key == role)
        ]

    @property
    def sized_tracks(self) -> list[TrackSpec]:
        return [track for track in self.tracks if track.sizes]

    @property
    def refills(self) -> bool:
        return any(t.refills for t in self.tracks) or bool(self.shared and self.shared.refills)

    def labels(self) -> dict[str, str]:
        parts: list[TrackSpec | ConditionSpec | TextSpec | RoleSpec | Feature]
        parts = [*self.former, *self.tracks, *self.conditions, *self.texts, *self.roles]
        parts += [feature for role in self.roles for feature in role.features]
        return {
            "skills": self.skills.label if self.skills else SkillSpec.label,
            **{part.key: part.label for part in parts},
            **{track.size_key: track.size_label for track in self.sized_tracks},
            **{track.own_key: track.label for track in self.own_numbers},
        }


def values_of(numbers: Mapping[str, Track]) -> dict[str, int]:
    """What formulas see of a sheet: each number, and how many stats of each group are above 0."""
    values = {key: track.value for key, track in numbers.items()}
    for track in numbers.values():
        if (group := track.spec.group) and not track.spec.formula:
            values[group] = values.get(group, 0) + (track.value > 0)
    return values
