"""A waiting check as the sheets now make it: its numbers, its price, and what it waits for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from games.rules.homebrew.checks import BY_GM, Aid
from games.rules.homebrew.definition import SHARED, Stat, Track
from games.rules.homebrew.dice import Attempt
from games.rules.homebrew.state import Pending, definition_of, find_clock
from games.rules.state import PARTY, Play
from games.rules.tracks import Bonus

# The campaign's setting for a player's own check, besides True (it always waits) and False (never).
IF_THE_GM_CHOOSES = "choices"


def owner_of(number: Stat | Track, hero: int) -> int:
    return PARTY if number.group == SHARED else hero


def value_of(play: Play, hero: int, number_id: int, otherwise: int = 0) -> int:
    """A character's stat or track, or the party's if it is a shared one."""
    number = definition_of(play).number(number_id)
    sheet = play.sheet(owner_of(number, hero)) if number else None
    track = sheet.tracks.get(number.key) if number and sheet else None
    return track.value if track else otherwise


def is_secret(play: Play, hero: int) -> bool:
    return bool((sheet := play.context.others.get(hero)) and sheet.secret)


def bonuses_for(play: Play, hero: int, attempt: Attempt) -> list[Bonus]:
    keys = ("", *(Stat(stat, "").key for stat in (attempt.stat, attempt.second)))
    return (
        [bonus for bonus in sheet.bonuses if bonus.stat in keys]
        if (sheet := play.sheet(hero))
        else []
    )


@dataclass(frozen=True)
class Price:
    hero: int
    aid: Aid
    # Whether the aid goes if its price cannot be paid. Otherwise the track just stops at its end.
    firm: bool


def prices(attempt: Attempt, hero: int, helper: int) -> Iterator[Price]:
    for choice, place in attempt.places:
        if place >= 0:
            firm = choice.by != BY_GM and place != choice.usual
            yield Price(hero, choice.options[place], firm)
    yield from (Price(helper, aid, True) for aid in attempt.check.help if helper)


def unpayable(play: Play, attempt: Attempt, hero: int, helper: int = 0) -> Price | None:
    left: dict[tuple[int, str], int] = {}
    for price in prices(attempt, hero, helper):
        number = definition_of(play).number(price.aid.track)
        if number and (sheet := play.sheet(owner_of(number, price.hero))):
            track = sheet.tracks[number.key]
            after = left.get((sheet.id, number.key), track.value) + price.aid.change
            if price.firm and not 0 <= after <= track.size:
                return price
            left[sheet.id, number.key] = track.set_to(after).value
    return None


def helper_of(play: Play, pending: Pending) -> int:
    """The ally who has agreed to help, if they are still here and can still pay."""
    if pending.helper not in play.able:
        return 0
    unpaid = unpayable(play, pending.attempt, pending.hero, pending.helper)
    return 0 if unpaid and unpaid.hero == pending.helper else pending.helper


def as_it_stands(play: Play, hero: int, attempt: Attempt, helper: int = 0) -> Attempt:
    """Fills in a roll's numbers. The result can hold an NPC's secrets: see `veiled`."""
    check = attempt.check
    left = (check.aid(bonus.source, bonus.amount) for bonus in bonuses_for(play, hero, attempt))
    attempt = replace(
        attempt,
        rating=value_of(play, hero, attempt.stat, attempt.rating),
        second_rating=value_of(play, hero, attempt.second, attempt.second_rating),
        extras=(*(check.help if helper else ()), *left),
    )
    if not (check.against and attempt.target):
        return attempt
    difficulty = value_of(play, attempt.target, check.against, attempt.difficulty)
    return replace(attempt, difficulty=difficulty, veiled=is_secret(play, attempt.target))


def current(play: Play, pending: Pending) -> Attempt:
    return as_it_stands(play, pending.hero, pending.attempt, helper_of(play, pending))


def described(play: Play, pending: Pending) -> str:
    """A check in a few words that anyone may read."""
    attempt = current(play, pending)
    return attempt.title if is_secret(play, pending.hero) else attempt.described


def has_lost_someone(play: Play, pending: Pending) -> bool:
    attempt = pending.attempt
    needed = (pending.hero, attempt.target) if attempt.check.has_target else (pending.hero,)
    return not all(pk != PARTY and play.sheet(pk) for pk in needed)


def awaits_rival(play: Play, pending: Pending) -> bool:
    attempt = pending.attempt
    return bool(attempt.check.opposed) and attempt.target in play.heroes and not pending.consented


def may_be_rolled(play: Play, pending: Pending) -> bool:
    return not (awaits_rival(play, pending) or has_lost_someone(play, pending))


def needs_no_word(play: Play, pending: Pending) -> bool:
    """Whether a hero's check can be rolled for them: no ally is awaited, and they can pay."""
    return not (pending.asked or unpayable(play, pending.attempt, pending.hero))


def gm_chooses(play: Play, attempt: Attempt) -> bool:
    check, definition = attempt.check, definition_of(play)
    # A secret clock is left out, or a wait for the GM would tell of it.
    clocks = [clock for clock in play.context.clocks if not clock.secret]
    unmatched = any(find_clock(play, chosen) not in clocks for chosen in attempt.clocks)
    npc_picks = attempt.target in play.npcs and len(definition.offered(check.stat)) > 1
    return (
        (check.difficulty is not None and not check.against)
        or any(choice.by == BY_GM for choice in check.choices)
        or bool(clocks and unmatched)
        or bool(check.opposed and npc_picks)
    )


def must_ask(play: Play, attempt: Attempt) -> bool:
    """Whether a player's own check, outside a round, waits for the GM."""
    asking = play.context.settings["asking"]
    return gm_chooses(play, attempt) if asking == IF_THE_GM_CHOOSES else bool(asking)
