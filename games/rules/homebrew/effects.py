"""What a roll does to sheets and clocks. Each change is noted, so that a rewind can undo it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from games.rules.homebrew import formulas, standing, state
from games.rules.homebrew.checks import BONUS, CLOCK, TARGET, Effect, Outcome
from games.rules.homebrew.definition import Stat
from games.rules.homebrew.dice import Attempt, ClockChosen
from games.rules.homebrew.outlook import signed
from games.rules.homebrew.state import Altered
from games.rules.notation.amounts import OF_TARGET, roll_amount
from games.rules.sheet import values_of
from games.rules.state import PARTY, Play
from games.rules.tracks import Bonus
from games.rules.turn import Turn

MOST_BONUSES = 20  # How many one sheet can hold for later rolls.


def numbers_of(play: Play, hero: int) -> dict[str, int]:
    """What a formula sees when it is worked out for a character."""
    sheets = filter(None, (play.sheet(PARTY), play.sheet(hero)))
    return {key: value for sheet in sheets for key, value in values_of(sheet.tracks).items()}


@dataclass(frozen=True)
class Side:
    """What one character rolled."""

    hero: int
    attempt: Attempt
    result: int
    outcome: Outcome
    margin: int


class Changes:
    def __init__(self, turn: Turn, step_id: int) -> None:
        self.turn, self.step_id = turn, step_id
        self.made: list[Altered] = []

    def pay(self, hero: int, attempt: Attempt, helper: int = 0) -> None:
        for bonus in standing.bonuses_for(self.turn.play, hero, attempt):
            state.change_bonus(self.turn, hero, bonus, gained=False)
            self.made.append(Altered(hero, change=-1, bonus=bonus))
            self._tell_of_bonus("bonus_spent", hero, bonus)
        for price in standing.prices(attempt, hero, helper):
            self._track(price.hero, price.aid.track, price.aid.change, price.aid.name)

    def follow(self, side: Side, effects: Iterable[Effect], target: int) -> None:
        """Apply an outcome's effects. No formula sees what an earlier one of them changed."""
        attempt, hero = side.attempt, side.hero
        aimed = numbers_of(self.turn.play, target) if target else {}
        values = numbers_of(self.turn.play, hero) | {
            **{OF_TARGET + key: value for key, value in aimed.items()},
            formulas.RESULT: side.result,
            formulas.MARGIN: side.margin,
            formulas.STAT: attempt.rating + attempt.second_rating,
        }
        for effect in effects:
            amount, working = roll_amount(formulas.parsed(effect.by), values, self.turn.dice)
            # Dice beside the amount would show what a secret NPC's stats add to them.
            working = "" if standing.is_secret(self.turn.play, hero) else working
            whom = target if effect.on == TARGET else hero
            if effect.kind == CLOCK:
                chosen = dict(zip(attempt.check.clocks, attempt.clocks, strict=False))
                self._clock(chosen.get(effect.clock, ClockChosen()), amount, working)
            elif effect.kind == BONUS:
                stat = Stat(effect.stat, "").key if effect.stat else ""
                self._bonus(whom, Bonus(attempt.check.name, amount, stat))
            else:
                harms = amount < 0 if whom != hero else side.outcome.is_bad
                telling = effect.reads_target or formulas.MARGIN in formulas.keys_used(effect.by)
                altered = self._track(whom, effect.track, amount, working, harms, telling)
                if altered and altered.hero not in (hero, PARTY):
                    self._befall(altered)

    def _track(
        self,
        hero: int,
        track_id: int,
        by: int,
        working: str,
        harms: bool = False,
        telling: bool = False,
    ) -> Altered | None:
        """An amount is `telling` if it was worked out from the numbers of whoever it befalls."""
        turn, definition = self.turn, state.definition_of(self.turn.play)
        if not (by and (track := definition.number(track_id))):
            return None
        owner = standing.owner_of(track, hero)
        before = turn.hero(owner).tracks[track.key].value
        turn.add_to_track(owner, track.key, by)
        after = turn.hero(owner).tracks[track.key].value
        self.made.append(Altered(owner, track=track.key, change=after - before))
        said = {"track": track.name, "working": working}
        is_secret = standing.is_secret(turn.play, owner)
        if is_secret and not telling:
            # The full amount, as the part that the track could take would tell what was left.
            turn.emit("track_veiled", owner, self.step_id, change=signed(by), **said)
        kind = "track_at_end" if after == before else "track_hurt" if harms else "track_moved"
        if owner == PARTY:
            kind, said = "shared_moved", said | {"sheet": definition.shared}
        turn.emit(kind, owner, self.step_id, before=before, after=after, **said)
        if is_secret:
            turn.conceal()
        return self.made[-1]

    def _befall(self, altered: Altered) -> None:
        """Tell a target's player of a change. If the track ran out, hold the target's own roll."""
        turn, target = self.turn, altered.hero
        turn.tell([target])
        track = turn.hero(target).tracks[altered.track]
        if altered.change and track.value == (0 if track.spec.start else track.size):
            turn.suspend_orders(target)
            if target not in turn.play.heroes:
                state.drop_declared(turn, target)

    def _clock(self, chosen: ClockChosen, by: int, working: str) -> None:
        if not (clock := state.find_clock(self.turn.play, chosen)):
            return
        moved = state.move_clock(self.turn, clock, by)
        if change := moved.filled - clock.filled:
            self.made.append(Altered(PARTY, change=change, clock=ClockChosen(clock.id, clock.name)))
            kind = "clock_filled" if moved.filled == moved.size else "clock_ticked"
            shown: dict[str, Any] = {
                "clock": moved.name,
                "filled": moved.filled,
                "size": moved.size,
            }
            kind = kind if change > 0 else "clock_turned_back"
            self.turn.emit(kind, step_id=self.step_id, working=working, **shown)
            if clock.secret:
                self.turn.conceal()

    def _bonus(self, hero: int, bonus: Bonus) -> None:
        if bonus.amount and len(self.turn.hero(hero).bonuses) < MOST_BONUSES:
            state.change_bonus(self.turn, hero, bonus, gained=True)
            self.made.append(Altered(hero, change=1, bonus=bonus))
            self._tell_of_bonus("bonus_left", hero, bonus)

    def _tell_of_bonus(self, kind: str, hero: int, bonus: Bonus) -> None:
        said = {"amount": signed(bonus.amount), "name": bonus.source}
        if stat := self.turn.hero(hero).tracks.get(bonus.stat) if kind == "bonus_left" else None:
            kind, said = "bonus_left_for", said | {"track": str(stat.spec.label)}
        self.turn.emit(kind, hero, self.step_id, **said)
        if standing.is_secret(self.turn.play, hero):
            self.turn.conceal()
