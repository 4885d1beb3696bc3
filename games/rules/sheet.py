"""What a rule set says that a character's sheet holds. Labels are English, ready for gettext."""

from dataclasses import dataclass

from games.rules.state import Skill
from games.rules.tracks import ConditionSpec, TrackSpec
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
    # Counters that the GM has removed from sheets, kept so that old changes to them have labels.
    former: tuple[TrackSpec, ...] = ()

    @property
    def stats(self) -> list[TrackSpec]:
        return [track for track in self.tracks if track.is_stat]

    @property
    def sized_tracks(self) -> list[TrackSpec]:
        return [track for track in self.tracks if track.sizes]

    @property
    def refills(self) -> bool:
        return any(track.refills for track in self.tracks)

    def labels(self) -> dict[str, str]:
        parts: list[TrackSpec | ConditionSpec | TextSpec]
        parts = [*self.former, *self.tracks, *self.conditions, *self.texts]
        return {
            "skills": self.skills.label if self.skills else SkillSpec.label,
            **{part.key: part.label for part in parts},
            **{track.size_key: track.size_label for track in self.sized_tracks},
        }
