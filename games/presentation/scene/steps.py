"""Step blocks, which group the entries of one step or check. All readers see the same block."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.access.viewer import Viewer
from games.models import Campaign, Scene
from games.models.labels import translated
from games.presentation.people import Person, person
from games.presentation.scene import situation
from games.presentation.scene.entries import each_entry_html
from games.queries import timeline
from games.queries.roster import roster
from games.queries.snapshot import SceneSnapshot
from games.queries.timeline import EntryHeader
from games.rules import engine
from games.rules.frame.narration import Narrate
from games.rules.frame.steps import DECLARATIONS, INTENTIONS, ROUND_END
from games.rules.moves import BY_ABSENCE, BY_DEADLINE, Option
from games.rules.ruleset import RuleSet
from games.rules.state import Conflict, Play
from games.templatetags import wording

_RESULTS = {"step_won": "good", "step_lost": "bad", "step_taken": ""}
# Events that a step block hides until it is expanded: the haggling over its terms, and those that
# its heading repeats.
_ROUTINE = {
    *(*_RESULTS, ROUND_END, "locked", *INTENTIONS),
    *("terms", "duel_terms", "ready_cleared", "agreed", "amended"),
}
_STOPS = ("stopped", "locked_without")


class Record(NamedTuple):
    header: EntryHeader
    hero: int
    data: dict[str, Any]
    struck: bool
    skill: str
    verdict: str
    outcome: str
    occasion: str
    html: SafeString

    @property
    def event(self) -> str:
        return str(self.data.get("event", ""))


@dataclass(frozen=True)
class Line:
    html: SafeString
    # Sets when this line of a step block is visible: "talk" until the step has ended and been read,
    # "routine" only when the reader expands the block, and any other value always.
    weight: str
    phase: str = ""


@dataclass(frozen=True)
class Row:
    character: Person
    skill: str
    words: str  # The HTML of what the hero's player wrote in their move, if anything.
    goal: str
    dice: tuple[Line, ...]
    lines: tuple[Line, ...]
    awaited: str = ""
    awaited_of_me: str = ""
    ready: bool = False
    absence: str = ""


@dataclass(frozen=True)
class StepBlock:
    id: int
    title: str
    rows: tuple[Row, ...]
    lines: tuple[Line, ...]
    seq: int
    changed: int
    result: str = ""
    tone: str = ""
    remark: str = ""
    struck: bool = False
    live: bool = False
    # If true, each roll is shown with its title and result, and not as bare dice.
    full: bool = False
    is_check: bool = False


def records_of(
    campaign: Campaign, scene: Scene, headers: Sequence[EntryHeader]
) -> dict[int, list[Record]]:
    if not headers:
        return {}
    html = each_entry_html(Viewer(campaign), headers)
    facts = timeline.facts_on_blocks(scene, {header.shown_under for header in headers})
    records: dict[int, list[Record]] = {}
    for header in (header for header in headers if header.id in facts):
        hero, data, struck, label, verdict, outcome, occasion = facts[header.id]
        record = Record(
            header=header,
            hero=hero or 0,
            data=data,
            struck=struck,
            skill=label or data.get("skill", ""),
            verdict=verdict or "",
            outcome=outcome or "",
            occasion=occasion or "",
            html=html[header.id],
        )
        records.setdefault(header.shown_under, []).append(record)
    return records


def _latest(records: Iterable[Record], *events: str) -> Record | None:
    return next((record for record in reversed(list(records)) if record.event in events), None)


def _falls_short(record: Record) -> bool:
    return {"got", "need"} <= record.data.keys()


def _phases(rules: RuleSet, records: Sequence[Record]) -> dict[int, str]:
    first = next((record.occasion for record in records if record.occasion), "")
    names, current = {}, first
    for record in records:
        current = record.occasion or current
        if _falls_short(record) or record.occasion not in ("", first):
            names[record.header.id] = wording.word(rules, "occasion", current)
    return {} if rules.has_rounds else names


def _roll_owed(rules: RuleSet, hero: int, records: Sequence[Record]) -> str:
    own = [record for record in records if record.hero == hero and not record.struck]
    if any(record.occasion in rules.momentous_rolls for record in own):
        return ""
    owed = (engine.word(rules, "owed_after", record.event) for record in own)
    return next((_(words) for words in owed if words), "")


def _weight(rules: RuleSet, record: Record) -> str:
    if not record.event:
        return "throw"
    if record.event in rules.harms:
        return "harm"
    if record.event in rules.consequences:
        return "consequence"
    if record.event in _STOPS:
        return "stop"
    if record.event in _ROUTINE:
        return "routine"
    return "words" if record.data.get("text") else "talk"


def _lines(
    rules: RuleSet, records: Iterable[Record], phases: Mapping[int, str]
) -> tuple[Line, ...]:
    return tuple(Line(r.html, _weight(rules, r), phases.get(r.header.id, "")) for r in records)


def _skill(rules: RuleSet, records: Sequence[Record]) -> str:
    declaration = _latest(records, *DECLARATIONS)
    if declaration and not rules.has_rounds:
        # A repeat may use another skill than the declared one.
        rolled = (r.skill for r in records if r.occasion and r.skill and not r.struck)
        return ", ".join(dict.fromkeys([declaration.skill, *rolled]))
    if rules.has_rounds:
        # In a round, show the skill that the hero declared, or the GM's later correction of it.
        named = _latest(records, *DECLARATIONS, "amended") if declaration else None
    else:
        named = next((r for r in reversed(records) if r.skill), None)
    return named.skill if named else ""


def _block(
    campaign: Campaign, step_id: int, records: Sequence[Record], heroes: Iterable[int] = ()
) -> StepBlock:
    rules, characters = campaign.rules, roster(campaign).characters
    apart = rules.harms | rules.consequences
    # Someone whom a roll only befell gets no row.
    doers = (r.hero for r in records if r.event not in apart or not rules.consequences)
    shown = [pk for pk in dict.fromkeys([*doers, *heroes]) if pk in characters]
    if order := next((record.data["seats"] for record in records if "seats" in record.data), None):
        shown.sort(key=lambda pk: order.index(pk) if pk in order else len(order))
    phases = _phases(rules, records)

    def in_a_row(record: Record) -> bool:
        return record.hero in shown and record.event not in apart

    def row(hero: int) -> Row:
        own = [record for record in records if record.hero == hero and in_a_row(record)]
        said = _latest(own, *INTENTIONS)
        said = said if said and said.data.get("text") else None
        lines = _lines(rules, (record for record in own if record is not said), phases)
        owed = _roll_owed(rules, hero, records)
        return Row(
            character=person(characters[hero]),
            skill=_skill(rules, own),
            words=said.html if said else "",
            goal=next((r.data["goal"] for r in reversed(own) if r.data.get("goal")), ""),
            dice=tuple(line for line in lines if line.weight in ("throw", "stop")),
            lines=tuple(line for line in lines if line.weight not in ("throw", "stop")),
            awaited=owed,
            awaited_of_me=owed,
        )

    return StepBlock(
        step_id,
        (title := _title(rules, records)) or _("Check"),
        tuple(map(row, shown)),
        _lines(rules, [record for record in records if not in_a_row(record)], phases),
        seq=records[-1].header.seq if records else 0,
        changed=max((record.header.changed for record in records), default=0),
        struck=any(record.struck for record in records),
        full=rules.has_rounds,
        is_check=not title,
    )


def _step_title(rules: RuleSet, number: int) -> str:
    return _(rules.step_title) % {"number": number}


def _title(rules: RuleSet, records: Sequence[Record]) -> str:
    """The title of a step's block, or "" if the block is that of a lone check."""
    if number := next((r.data["number"] for r in records if "number" in r.data), 0):
        return _step_title(rules, number)
    of_a_step = _latest(records, *DECLARATIONS, "asked", "situation_changed")
    return _(rules.step_name) if of_a_step else ""


def finished_block(campaign: Campaign, step_id: int, records: Sequence[Record]) -> StepBlock:
    block = _block(campaign, step_id, records)
    if block.struck:
        return replace(block, result=_("rewound"), tone="bad")
    if end := _latest(records, *_RESULTS):
        score = _("score %(score)s") % end.data
        result = _step_result(campaign, end, records)
        return replace(block, result=result, tone=_RESULTS[end.event], remark=score)
    if _latest(records, ROUND_END, *campaign.rules.consequences):
        return block
    if roll := next((record for record in records if record.verdict), None):
        if roll.outcome:
            # The roll already shows its outcome beside the dice, so the heading omits it.
            return block
        verdict = wording.word(campaign.rules, "verdict", roll.verdict)
        return replace(block, result=verdict, tone=roll.verdict)
    return replace(block, result=_("not played out"))


def _step_result(campaign: Campaign, end: Record, records: Sequence[Record]) -> str:
    if end.event == "step_won":
        return _("won")
    if end.event == "step_taken":
        names = wording.names(end.data["heroes"], roster(campaign).characters)
        return _("goes to: %(heroes)s") % {"heroes": names}
    if short := next((record for record in reversed(records) if _falls_short(record)), None):
        return _("lost: %(got)s of %(need)s") % short.data
    if any(not record.event for record in records):
        return _("lost")
    silent = _latest(records, "locked_without", "forfeited") or any(
        record.data.get("by") in (BY_ABSENCE, BY_DEADLINE) for record in records
    )
    return _("lost through absence") if silent else _("lost without a roll")


@dataclass(frozen=True, kw_only=True)
class Live:
    """The foot of the timeline: the step blocks still in progress, or why play is stopped."""

    blocks: tuple[StepBlock, ...]
    rules: RuleSet
    characters: dict[int, Person]
    conflict: Conflict | None
    status: Any
    paused: bool
    scene_status: str


def live(campaign: Campaign, scene: Scene, snapshot: SceneSnapshot) -> Live:
    step_ids = engine.under_way(snapshot.play)
    rules, conflict = campaign.rules, snapshot.play.conflict
    # Skip entries written after the scene's state was read, so that the two stay consistent.
    headers = [h for h in timeline.on_blocks(scene, step_ids) if h.seq <= scene.last_public]
    records = records_of(campaign, scene, headers)
    awaited = [o for o in snapshot.options if o.awaited and o.kind != Narrate.kind]
    checks, blocks = rules.open_checks(snapshot.play), []
    if conflict:
        of_checks = {check.id for check in checks}
        heroes = [part.hero for part in conflict.parts]
        block = _block(campaign, conflict.step, records.get(conflict.step, []), heroes)
        of_step = [
            o for o in awaited if o.matter in (0, conflict.step) and o.target_id not in of_checks
        ]
        ready = {part.hero for part in conflict.parts if part.ready and not conflict.locked}
        block = _awaiting(rules, block, of_step, ready)
        rows = (
            replace(r, absence=_absence(rules, snapshot.play, r.character.pk)) for r in block.rows
        )
        title = _step_title(rules, conflict.number)
        blocks.append(replace(block, title=title, rows=tuple(rows), is_check=False))
    for check in checks:
        of_check = [option for option in awaited if option.target_id == check.id]
        heroes = [check.hero, *(option.seat for option in of_check)]
        block = _block(campaign, check.id, records.get(check.id, []), heroes)
        blocks.append(replace(_awaiting(rules, block, of_check, set()), remark=check.skill))
    status = "applied" if scene.is_application else "over" if scene.is_over else scene.status
    return Live(
        blocks=tuple(blocks),
        rules=rules,
        characters=situation.named_in_play(snapshot),
        conflict=situation.public_conflict(snapshot),
        status=rules.status(snapshot.play),
        paused=campaign.paused,
        scene_status=status,
    )


def _absence(rules: RuleSet, play: Play, pk: int) -> str:
    if not (play.fight.part(pk) and (hero := play.heroes.get(pk))):
        return ""
    if hero.retired:
        return _("Retired")
    for condition in hero.conditions:
        if (spec := condition.spec).disabling:
            return pgettext("a character", spec.tag or spec.label)
        if spec.barring and condition.scene == play.context.scene:
            return translated(spec.label)
    by = play.absence(pk, play.fight.step)
    return _("away") if by == BY_ABSENCE else by and wording.word(rules, "by", by)


def _awaiting(
    rules: RuleSet, block: StepBlock, options: list[Option], ready: set[int]
) -> StepBlock:
    kinds: Mapping[int, str] = {option.seat: option.kind for option in reversed(options)}

    def marked(row: Row) -> Row:
        if (kind := kinds.get(row.character.pk)) is None:
            return replace(row, ready=row.character.pk in ready)
        theirs, mine = (engine.word(rules, key, kind) for key in ("awaited", "mine"))
        return replace(
            row,
            awaited=_(theirs) if theirs else _("to decide"),
            awaited_of_me=_(mine) if mine else _("your move"),
        )

    return replace(block, rows=tuple(map(marked, block.rows)), live=True)
