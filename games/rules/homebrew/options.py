"""The moves that checks open to each seat, and those that follow by themselves."""

from collections.abc import Iterator

from games.rules.homebrew import allies, moves, npcs, rolling, standing, state
from games.rules.homebrew.definition import Stat
from games.rules.homebrew.state import Pending, Picking
from games.rules.moves import BY_ORDER, Move, Option
from games.rules.rounds.moves import is_up
from games.rules.state import GM, Play


def tappable(play: Play, hero: int) -> dict[int, tuple[str, str]]:
    """What a hero's sheet can start a check from, by id: its name, and its key on the sheet."""
    definition, sheet = state.definition_of(play), play.heroes[hero]
    taps = {c.id: (c.name, c.key if c.role else "") for c in definition.checks_of(sheet)}
    rolled = map(definition.number, definition.first_checks(sheet))
    return taps | {stat.id: (stat.name, stat.key) for stat in rolled if isinstance(stat, Stat)}


def _moment(pending: Pending) -> str:
    return f"{pending.id}.{pending.edition}"


def _is_due(play: Play, pending: Pending) -> bool:
    """Whether play has come to this check."""
    return play.fight.locked and is_up(play, pending.hero) if pending.step else pending.agreed


def options(play: Play) -> Iterator[Option]:
    for pending in state.under_way(play):
        yield from _of_check(play, pending)
    for picking in state.checks_in(play).picking:
        yield from _of_picking(play, picking)
    for past in state.checks_in(play).rolled:
        if play.sheet(past.pending.hero):
            yield Option(GM, rolling.RewindCheck.kind, past.pending.id)
    yield from _of_npcs(play)
    if not (play.able and state.definition_of(play).checks):
        return
    yield Option(GM, moves.Call.kind)
    for hero in play.able:
        if taps := tappable(play, hero):
            yield Option(hero, moves.Propose.kind)
            yield from (Option(hero, moves.Propose.kind, tap, unlisted=True) for tap in taps)


def _of_check(play: Play, pending: Pending) -> Iterator[Option]:
    moment, hero = _moment(pending), play.heroes.get(pending.hero)
    if standing.has_lost_someone(play, pending):
        yield Option(GM, moves.Cancel.kind, pending.id, moment=moment)
        return
    yield from _of_others(play, pending)
    ready = _is_due(play, pending) and standing.may_be_rolled(play, pending)
    if hero is None:
        if ready:
            yield Option(GM, rolling.Roll.kind, pending.id, unlisted=True)
    elif not (pending.step and play.fight.locked):
        awaited = not (pending.agreed or pending.step)
        yield Option(GM, moves.Agree.kind, pending.id, awaited, moment)
    if pending.step:
        return
    if hero and hero.able and ready:
        yield Option(
            hero.id, rolling.Roll.kind, pending.id, not pending.asked, moment, matter=pending.id
        )
    # If a hero is absent or unable to roll their check, play waits for the GM to cancel it.
    stuck = hero and pending.agreed and (play.absence(hero.id, pending.id) or not hero.able)
    yield Option(GM, moves.Cancel.kind, pending.id, bool(stuck), moment)
    if hero and pending.proposed:
        yield Option(hero.id, moves.Cancel.kind, pending.id, moment=moment)


def _of_others(play: Play, pending: Pending) -> Iterator[Option]:
    def option(seat: int, move: type[Move], awaited: bool) -> Option:
        return Option(seat, move.kind, pending.id, awaited, _moment(pending), matter=pending.id)

    # What an NPC has declared stays unknown until its turn comes.
    is_known = _is_due(play, pending) or (pending.agreed and pending.hero in play.heroes)
    if is_known and standing.awaits_rival(play, pending):
        yield option(pending.attempt.target, allies.Oppose, True)
    helper = standing.helper_of(play, pending)
    willing = [helper] if helper else allies.helpers(play, pending.hero, pending.attempt)
    for ally in dict.fromkeys([*willing, pending.asked]):
        if ally in play.heroes:
            yield option(ally, allies.Help, ally == pending.asked)


def _of_picking(play: Play, picking: Picking) -> Iterator[Option]:
    hero = play.heroes.get(picking.hero)
    if hero:
        yield Option(hero.id, rolling.Pick.kind, picking.id, awaited=True, matter=picking.id)
    left_to_gm = not hero or bool(play.absence(hero.id, picking.id))
    yield Option(GM, rolling.Pick.kind, picking.id, awaited=left_to_gm)


def _of_npcs(play: Play) -> Iterator[Option]:
    definition, conflict = state.definition_of(play), play.conflict
    if conflict and conflict.locked:
        waiting = [pk for pk in conflict.queue if not conflict.part(pk)]
    else:
        ordered = conflict.npcs if conflict and definition.initiative else ()
        waiting = [pk for pk in ordered if pk in play.npcs]
    for npc in waiting:
        is_next = play.fight.queue[:1] == (npc,) and npc not in state.declared(play)
        yield Option(GM, npcs.DeclareForNpc.kind, npc, is_next, str(play.fight.step))
    for npc in play.npcs:
        if definition.checks_of(play.sheet(npc)):
            yield Option(GM, npcs.RollForNpc.kind, npc)


def _unanswered(play: Play, pending: Pending) -> Iterator[Move]:
    """Refusals on behalf of an ally or a rival who is absent, or can no longer act."""
    for option in _of_others(play, pending):
        by = play.absence(option.seat, pending.id)
        if option.awaited and (by or not play.heroes[option.seat].able):
            move = allies.Help if option.kind == allies.Help.kind else allies.Oppose
            yield move(option.seat, pending.id, by=by, agree=False)


def automatic(play: Play) -> Iterator[Move]:
    for pending in state.under_way(play):
        if standing.has_lost_someone(play, pending):
            yield moves.Cancel(GM, pending.id)
            continue
        yield from _unanswered(play, pending)
        if not (_is_due(play, pending) and standing.may_be_rolled(play, pending)):
            continue
        if pending.hero not in play.heroes:
            yield rolling.Roll(GM, pending.id)
        elif (
            pending.at_once and pending.hero in play.able and standing.needs_no_word(play, pending)
        ):
            by = BY_ORDER if standing.must_ask(play, pending.attempt) else ""
            yield rolling.Roll(pending.hero, pending.id, by=by)
    for npc in play.conflict.queue[:1] if play.conflict else ():
        if not play.sheet(npc):
            yield npcs.DeclareForNpc(GM, npc)
