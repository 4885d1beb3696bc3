"""The fields with which a move's form says what is rolled, and on what terms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from games.rules.homebrew import standing
from games.rules.homebrew.checks import BY_GM, BY_PLAYER, Check, Choice
from games.rules.homebrew.dice import Attempt, ClockChosen, Offer, modifiers
from games.rules.homebrew.state import definition_of
from games.rules.names import same_name
from games.rules.refusal import Refusal
from games.rules.state import Play
from games.rules.translatable import _
from games.rules.turn import require_between

DIFFICULTIES = range(-100, 201)
OFFERS = range(1, 100)
_OPTIONS_APART = 100


def option_number(choice: int, place: int) -> int:
    """What a form sends for one option of one of a check's choices."""
    return choice * _OPTIONS_APART + place


def targets_for(play: Play, hero: int, check: Check) -> list[int]:
    is_hostile = check.against or check.opposed
    return [pk for pk in (*play.npcs, *play.able) if not (is_hostile and pk == hero)]


def vet(play: Play, hero: int, attempt: Attempt) -> None:
    vet_target(play, hero, attempt)
    vet_price(play, hero, attempt)


def vet_target(play: Play, hero: int, attempt: Attempt) -> None:
    if attempt.check.has_target and attempt.target not in targets_for(play, hero, attempt.check):
        raise Refusal("no_target", _("Choose whom it is aimed at, among those in the scene."))


def vet_price(play: Play, hero: int, attempt: Attempt, helper: int = 0) -> None:
    if price := standing.unpayable(play, attempt, hero, helper):
        message = _("“%(track)s” cannot pay for “%(name)s”.")
        track = definition_of(play).name_of(price.aid.track)
        raise Refusal("too_dear", message, track=track, name=price.aid.name)


def with_usual_clock(play: Play, attempt: Attempt) -> Attempt:
    """Unless the GM says otherwise, a check that moves one clock takes the only one in view."""
    shown = tuple(ClockChosen(c.id, c.name) for c in play.context.clocks if not c.secret)
    sole = len(attempt.clocks) == len(shown) == 1 and not attempt.clocks[0].id
    return replace(attempt, clocks=shown) if sole else attempt


@dataclass(frozen=True)
class Choosing:
    check: int = 0  # The chosen check's id; 0 means the first check that can use the chosen stat.
    stat: int = 0
    second: int = 0
    difficulty: int | None = None
    advantage: int = 0
    modifier: int = 0
    target: int = 0
    rival_stat: int = 0
    rival_second: int = 0
    options: tuple[int, ...] = ()
    clocks: tuple[int, ...] = ()
    offer: str = ""
    offer_amount: int = 1
    takes_offer: bool = False
    ask: int = 0  # The ally whom the roller asks for help.
    # The check selected when the form was rendered, to detect that the user picked another. A tap
    # on the remote sends none, and so leaves the choices as they are.
    shown_check: int | None = None

    @classmethod
    def typed(cls, values: Mapping[str, Any]) -> "Choosing":
        """Parse a form that is still being filled in. Numbers that are not whole are ignored."""
        found: dict[str, Any] = {}
        for field in (field for field in fields(cls) if field.name in values):
            value = values[field.name]
            texts = map(str, value if isinstance(value, list) else [value])
            numbers = tuple(int(text) for text in texts if re.fullmatch(r"-?[0-9]{1,9}", text))
            if field.type in (str, bool):
                found[field.name] = field.type(value)
            elif numbers:
                found[field.name] = numbers if field.type == tuple[int, ...] else numbers[0]
        return cls(**found)

    @property
    def _is_for_another(self) -> bool:
        return self.shown_check not in (None, self.check)

    @property
    def wants_check(self) -> bool:
        return bool(self.check or (self.stat and not self._is_for_another))

    def chosen_check(self, play: Play, hero: int, begun: Attempt | None = None) -> Check:
        if begun and begun.check.id == self.check:
            return begun.check
        definition, sheet = definition_of(play), play.sheet(hero) if hero else None
        found = definition.check(self.check) or (
            None if self.check else definition.first_checks(sheet).get(self.stat)
        )
        if found is None:
            raise Refusal("no_check", _("Choose one of the checks that the rules now have."))
        if found not in definition.checks_of(sheet):
            message = _("“%(name)s” is only for characters who have it on their sheets.")
            raise Refusal("not_theirs", message, name=found.name)
        return found

    def attempt(
        self,
        play: Play,
        hero: int,
        begun: Attempt | None = None,
        by: tuple[str, ...] = (BY_PLAYER,),
    ) -> Attempt:
        """Build a roll from a form. `by` says whose choices it holds: for an NPC, both sides'.

        A check already begun ignores the GM's later rule edits, and keeps the other side's choices.
        """
        check = self.chosen_check(play, hero, begun)
        if self._is_for_another:
            return Choosing(check.id, self.stat if self._offers(play, check) else 0).attempt(
                play, hero, begun, by
            )
        begun = begun if begun and begun.check is check else None
        usual = begun or _usual(play, hero, check)
        attempt = _with_stats(play, usual, self.stat, self.second)
        attempt = self.with_choices(self._with_terms(attempt), by)
        if BY_GM in by:
            attempt = self._with_gms_terms(play, attempt)
        return standing.as_it_stands(play, hero, attempt)

    def _offers(self, play: Play, check: Check) -> bool:
        return any(number.id == self.stat for number in definition_of(play).offered(check.stat))

    def _with_terms(self, attempt: Attempt) -> Attempt:
        check = attempt.check
        given = check.difficulty is not None and self.difficulty is not None
        difficulty = (self.difficulty if given else check.difficulty) or 0
        message = _("The difficulty is %(low)s to %(high)s.")
        require_between(difficulty, DIFFICULTIES[0], DIFFICULTIES[-1], message)
        edges = range(-1, 2) if check.advantage else range(1)
        if self.advantage not in edges or self.modifier not in modifiers(check):
            raise Refusal("bad_terms", _("That check does not take such an advantage or modifier."))
        return replace(
            attempt,
            difficulty=difficulty,
            advantage=self.advantage,
            modifier=self.modifier,
            target=(self.target or attempt.target) if check.has_target else 0,
        )

    def with_choices(self, attempt: Attempt, by: tuple[str, ...] = (BY_PLAYER,)) -> Attempt:
        if self.shown_check is None:
            return attempt

        def place(number: int, choice: Choice) -> int:
            if choice.by not in by:
                return attempt.chosen[number]
            places = range(len(choice.options))
            ticked = (n for n in places if option_number(number, n) in self.options)
            return next(ticked, choice.usual)

        chosen = tuple(place(*each) for each in enumerate(attempt.check.choices))
        offer = attempt.offer
        if offer and BY_PLAYER in by:
            offer = replace(offer, taken=self.takes_offer)
        return replace(attempt, chosen=chosen, offer=offer)

    def _with_gms_terms(self, play: Play, attempt: Attempt) -> Attempt:
        check, clocks = attempt.check, {clock.id: clock.name for clock in play.context.clocks}
        if self.shown_check is None:
            return with_usual_clock(play, attempt)
        offer = None
        if check.offers and self.offer:
            message = _("Give a number from %(low)s to %(high)s.")
            require_between(self.offer_amount, OFFERS[0], OFFERS[-1], message)
            offer = Offer(self.offer, self.offer_amount)
            offer = attempt.offer if attempt.offer == replace(offer, taken=True) else offer
        ids = (*self.clocks, *(0 for _kind in check.clocks))[: len(check.clocks)]
        chosen = (ClockChosen(pk, clocks[pk]) if pk in clocks else ClockChosen() for pk in ids)
        return replace(attempt, offer=offer, clocks=tuple(chosen))

    def rival(self, play: Play, attempt: Attempt, begun: Attempt | None = None) -> Attempt | None:
        """The target's side of an opposed check. It starts with the roller's own stats."""
        if not attempt.check.opposed:
            return None
        own = begun if begun and begun.check == attempt.check else attempt
        plain = Attempt(attempt.check, own.stat, own.stat_name, difficulty=attempt.difficulty)
        plain = replace(plain, second=own.second, second_name=own.second_name)
        stats = (0, 0) if self._is_for_another else (self.rival_stat, self.rival_second)
        return _with_stats(play, plain, *stats)


def _usual(play: Play, hero: int, check: Check) -> Attempt:
    foes = play.able if hero in play.npcs else play.npcs
    named = (
        next((c for c in play.context.clocks if same_name(c.name, kind)), None)
        for kind in check.clocks
    )
    return Attempt(
        check,
        chosen=tuple(choice.usual for choice in check.choices),
        target=foes[0] if len(foes) == 1 and (check.against or check.opposed) else 0,
        clocks=tuple(ClockChosen(c.id, c.name) if c else ClockChosen() for c in named),
    )


def _stat(play: Play, selector: int, wanted: int, held: tuple[int, str]) -> tuple[int, str]:
    named = {number.id: number.name for number in definition_of(play).offered(selector)}
    named = named | {held[0]: named.get(*held)} if held[0] else named
    if named and wanted not in (0, *named):
        raise Refusal("no_stat", _("Choose one of the stats offered."))
    stat = wanted if wanted in named else held[0] or next(iter(named), 0)
    return stat, named.get(stat, "")


def _with_stats(play: Play, attempt: Attempt, wanted: int, wanted_second: int) -> Attempt:
    check = attempt.check
    stat, name = _stat(play, check.stat, wanted, (attempt.stat, attempt.stat_name))
    second, other = _stat(play, check.second, wanted_second, (attempt.second, attempt.second_name))
    return replace(attempt, stat=stat, stat_name=name, second=second, second_name=other)
