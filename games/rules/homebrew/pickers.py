"""The fields that a card shows for one check: its stats, target, choices and clocks."""

from dataclasses import dataclass, replace

from games.rules.homebrew import allies, outlook, standing, state
from games.rules.homebrew.checks import BY_GM, BY_PLAYER, Check
from games.rules.homebrew.choosing import option_number, targets_for
from games.rules.homebrew.dice import Attempt, Offer, modifiers
from games.rules.state import Play
from games.rules.translatable import Phrase, _

_LABELS = _("Stat"), _("Second stat")


@dataclass(frozen=True)
class Offered:
    """One line of a drop-down, or one thing to tick."""

    value: int
    name: str
    chosen: bool
    rating: int | None = None
    terms: tuple[Phrase, ...] = ()


@dataclass(frozen=True)
class Picker:
    name: str
    label: Phrase
    lines: tuple[Offered, ...]


@dataclass(frozen=True)
class Terms:
    """The fields of one check. Those that are the other side's to fill in are `settled`."""

    check: Check
    difficulty: int | None
    advantage: int
    modifier: int
    modifiers: range
    stats: tuple[Picker, ...]
    targets: tuple[int, ...]
    target: int
    choices: tuple[Picker, ...]
    settled: tuple[str, ...]
    clocks: tuple[Picker, ...]
    offer: Offer | None
    makes_offer: bool
    helpers: tuple[int, ...]


def stat_pickers(play: Play, hero: int, attempt: Attempt, prefix: str = "") -> tuple[Picker, ...]:
    """`hero` is whose ratings stand beside the names, or 0 for nobody's."""

    def picker(name: str, label: str, selector: int, held: int, held_name: str) -> Picker:
        named = {n.id: n.name for n in state.definition_of(play).offered(selector)}
        named = named if held in (0, *named) else {held: held_name, **named}
        lines = (
            Offered(pk, text, pk == held, standing.value_of(play, hero, pk) if hero else None)
            for pk, text in named.items()
        )
        return Picker(prefix + name, Phrase(label), tuple(lines))

    check = attempt.check
    first, second = (_("The target's stat"), _("Its second stat")) if prefix else _LABELS
    pickers = (
        picker("stat", first, check.stat, attempt.stat, attempt.stat_name),
        picker("second", second, check.second, attempt.second, attempt.second_name),
    )
    return tuple(picker for picker in pickers if picker.lines)


def _choices(play: Play, attempt: Attempt, by: tuple[str, ...]) -> tuple[Picker, ...]:
    definition = state.definition_of(play)
    return tuple(
        Picker(
            "options",
            outlook.verbatim(choice.name),
            tuple(
                Offered(
                    option_number(number, place),
                    option.name,
                    place == chosen,
                    terms=outlook.worded_aid(definition, option),
                )
                for place, option in enumerate(choice.options)
            ),
        )
        for number, (choice, chosen) in enumerate(attempt.places)
        if choice.by in by
    )


def _clocks(play: Play, attempt: Attempt) -> tuple[Picker, ...]:
    clocks = play.context.clocks
    return tuple(
        Picker(
            "clocks",
            Phrase(_("Clock for “%(name)s”"), {"name": kind}),
            tuple(Offered(c.id, c.name, c == state.find_clock(play, chosen)) for c in clocks),
        )
        for kind, chosen in zip(attempt.check.clocks, attempt.clocks, strict=False)
        if clocks
    )


def terms_of(play: Play, hero: int, attempt: Attempt, by: tuple[str, ...], helper: int) -> Terms:
    check, is_gms = attempt.check, BY_GM in by
    theirs = replace(attempt, chosen=tuple(-1 if c.by in by else n for c, n in attempt.places))
    may_ask = by == (BY_PLAYER,) and not helper
    return Terms(
        check,
        attempt.difficulty if check.difficulty is not None and not check.against else None,
        attempt.advantage,
        attempt.modifier,
        modifiers(check),
        stat_pickers(play, hero, attempt),
        tuple(targets_for(play, hero, check)) if check.has_target else (),
        attempt.target,
        _choices(play, attempt, by),
        tuple(theirs.choices_made),
        _clocks(play, attempt) if is_gms else (),
        attempt.offer,
        makes_offer=check.offers and by == (BY_GM,),
        helpers=tuple(allies.helpers(play, hero, attempt)) if may_ask else (),
    )
