"""A GM's rules as the rules page and the editor's contents tell them."""

from dataclasses import dataclass, replace

from games.rules.dice import COUNT, HIGHEST, UNDER
from games.rules.homebrew import bands, formulas, outlook
from games.rules.homebrew.checks import NOBODY, ROLLER, Aid, Check, Outcome
from games.rules.homebrew.definition import SHARED, Definition, Role, Stat, Talent, Track, in_use
from games.rules.homebrew.dice import Attempt
from games.rules.homebrew.reading import MOST_STEPS, Handful, falls
from games.rules.homebrew.sheets import ratings_of, sheet_of, spec_of
from games.rules.translatable import Phrase, _

MOST_RATINGS = 8  # The most stat ratings that a table of odds lists; a wider range is sampled.
STEPS_ON_A_PAGE = 5 * MOST_STEPS

_TIES = {
    ROLLER: _("The target rolls too, and the better outcome wins. A tie goes to the roller."),
    NOBODY: _("The target rolls too, and the better outcome wins. Nobody takes a tie."),
}


@dataclass(frozen=True)
class Told:
    outcome: Outcome
    span: Phrase
    consequences: tuple[Phrase, ...]


@dataclass(frozen=True)
class AidTold:
    name: str
    terms: tuple[Phrase, ...]
    texts: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ChoiceTold:
    name: str
    by: str
    options: tuple[AidTold, ...]


@dataclass(frozen=True)
class CheckSummary:
    check: Check
    how: tuple[Phrase, ...]
    has_stat: bool
    difficulty: int  # The one that the odds and the outcomes' spans are given for.
    # The odds for a range of ratings, at the usual terms. Empty if they would take too long.
    rows: tuple[tuple[int, outlook.Odds], ...]
    outcomes: tuple[Told, ...]
    choices: tuple[ChoiceTold, ...]
    steps: int

    @property
    def is_foregone(self) -> bool:
        columns = zip(*(odds.shares for _rating, odds in self.rows), strict=True)
        return any(all(share.chance == 1 for share in column) for column in columns)


def _sample(ratings: range) -> list[int]:
    low, high = ratings[0], ratings[-1]
    if low < 0 <= high and high - low < 3 * MOST_RATINGS:
        # For a stat that can be negative, the odds table lists the typical ratings, near zero.
        low = max(low, min(-1, high - MOST_RATINGS + 1))
        high = min(high, low + MOST_RATINGS - 1)
    count = min(MOST_RATINGS, high - low + 1)
    return [low + round(n * (high - low) / max(1, count - 1)) for n in range(count)]


def _dice(check: Check, has_stat: bool) -> list[str]:
    pool = _("Roll a %(die)s for each point of the stat.")
    if check.dice:
        pool = _("Roll %(dice)s%(die)s, and one more for each point of the stat.")
    lines = [pool if check.is_pool and has_stat else _("Roll %(dice)s%(die)s.")]
    if check.reading == HIGHEST:
        lines.append(_("The highest counts. With no dice, roll two and take the lower."))
    elif check.reading == COUNT:
        lines.append(_("Count the dice that show %(hit)s or more. With no dice, roll one."))
    elif check.reading == UNDER:
        lines.append(_("The margin is the stat less the roll: 0 or more is at or under it."))
    elif has_stat:
        lines.append(_("Add the stat."))
    lines += [_("A die that shows %(sides)s is rolled again, and both count.")] * check.explodes
    return lines + [_("Each %(cancels)s or less cancels a hit.")] * bool(check.cancels)


def _terms(check: Check) -> list[str]:
    lines = [_("Its stat is %(stat)s.")] * (check.stat > 0)
    lines += [_("A second stat is added to the first.")] * bool(check.second)
    if check.against:
        lines.append(_("The difficulty is the target's %(against)s."))
    if check.difficulty is not None:
        usual = _(
            "These are the outcomes at the usual difficulty, %(difficulty)s. They move with it."
        )
        harder = _("The difficulty, usually %(difficulty)s, is subtracted from the stat.")
        lines.append(harder if check.reading == UNDER else usual)
    if check.advantage:
        extra = _(
            "With advantage or disadvantage, roll one more die and drop the worst or the best."
        )
        lines.append(
            _("Advantage adds a die, and disadvantage takes one.") if check.is_pool else extra
        )
    if check.opposed:
        to_target = _(
            "The target rolls too, and the better outcome wins. A tie goes to the target."
        )
        lines.append(_TIES.get(check.opposed, to_target))
    return lines + [_("The GM may offer a bonus, at a price.")] * check.offers


def aid_told(definition: Definition, aid: Aid) -> AidTold:
    texts = tuple((each.outcome, each.text) for each in aid.texts)
    return AidTold(aid.name, outlook.worded_aid(definition, aid), texts)


def _usual(definition: Definition, check: Check) -> Attempt:
    """A roll at the usual terms, against a target whose sheet is as it starts."""
    against = sheet_of(definition).numbers({}).get(Stat(check.against, "").key)
    difficulty = against.value if against else check.difficulty or 0
    return Attempt(check, difficulty=difficulty, chosen=tuple(c.usual for c in check.choices))


def _rows(
    definition: Definition, usual: Attempt, steps: int
) -> tuple[tuple[tuple[int, outlook.Odds], ...], int]:
    rows = []
    work: dict[Handful, int] = {}
    for rating in _sample(ratings_of(definition, usual.check)):
        attempt = replace(usual, rating=rating)
        if sum(work.values()) >= steps or not falls(attempt.handful).ways:
            return (), sum(work.values()) + MOST_STEPS
        work[attempt.handful] = falls(attempt.handful).steps
        rows.append((rating, outlook.odds_of(definition, attempt)))
    return tuple(rows), sum(work.values())


def summary(definition: Definition, check: Check, steps: int = STEPS_ON_A_PAGE) -> CheckSummary:
    has_stat = bool(definition.offered(check.stat))
    said = {name: getattr(check, name) for name in ("dice", "die", "sides", "hit", "cancels")}
    said |= {"stat": definition.name_of(check.stat), "against": definition.name_of(check.against)}
    said |= {"difficulty": check.difficulty}
    usual, by_margin = _usual(definition, check), check.reading == UNDER
    outcomes = (
        Told(
            o,
            bands.as_defined(o) if by_margin else bands.as_rolled(usual, o),
            outlook.consequences(definition, o),
        )
        for o in check.outcomes
    )
    choices = [
        ChoiceTold(c.name, c.by, tuple(aid_told(definition, aid) for aid in c.options))
        for c in check.choices
    ]
    choices += [ChoiceTold(aid.name, "ally", (aid_told(definition, aid),)) for aid in check.help]
    how = tuple(Phrase(line, said) for line in (*_dice(check, has_stat), *_terms(check)))
    rows, spent = _rows(definition, usual, steps)
    return CheckSummary(
        check, how, has_stat, usual.difficulty, rows, tuple(outcomes), tuple(choices), spent
    )


@dataclass(frozen=True)
class Number:
    """A stat or a track, with its formulas as they are typed."""

    row: Stat | Track
    start: str
    size: str = ""
    formula: str = ""


@dataclass(frozen=True)
class Numbers:
    id: int
    name: str
    stats: list[Number]
    tracks: list[Number]


@dataclass(frozen=True)
class RoleSummary:
    role: Role
    starts: list[tuple[str, int]]
    talents: list[Talent]
    checks: list[CheckSummary]


@dataclass(frozen=True)
class Summary:
    about: str
    advice: str
    own: Numbers
    fields: list[str]
    groups: list[Numbers]
    shared: Numbers | None
    initiative: str
    checks: list[CheckSummary]
    roles: list[RoleSummary]


def _numbers(definition: Definition, group: int, name: str) -> Numbers:
    def typed(formula: str) -> str:
        return formulas.as_typed(definition, formula)

    def of_track(track: Track) -> Number:
        size = typed(track.size_formula) or str(track.size)
        start = typed(track.start_formula) or (size if track.starts == "full" else "0")
        return Number(track, start, size)

    stats = (stat for stat in in_use(definition.stats) if stat.group == group)
    return Numbers(
        group,
        name,
        [Number(stat, str(spec_of(stat).start), formula=typed(stat.formula)) for stat in stats],
        [of_track(track) for track in in_use(definition.tracks) if track.group == group],
    )


def whole(definition: Definition) -> Summary:
    checks: list[CheckSummary] = []
    for check in definition.checks:
        steps = STEPS_ON_A_PAGE - sum(each.steps for each in checks)
        checks.append(summary(definition, check, steps))
    roles = [
        RoleSummary(
            role,
            [(definition.name_of(start.stat), start.value) for start in role.starts],
            [talent for talent in in_use(definition.talents) if talent.role == role.id],
            [each for each in checks if each.check.role == role.id],
        )
        for role in in_use(definition.roles)
    ]
    shared = _numbers(definition, SHARED, definition.shared)
    return Summary(
        definition.about,
        definition.advice,
        _numbers(definition, 0, ""),
        [field.name for field in in_use(definition.fields)],
        [_numbers(definition, group.id, group.name) for group in in_use(definition.groups)],
        shared if shared.stats or shared.tracks else None,
        formulas.as_typed(definition, definition.initiative),
        [each for each in checks if not each.check.role],
        roles,
    )
