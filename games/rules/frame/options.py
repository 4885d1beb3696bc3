from collections.abc import Iterator

from games.rules.frame.narration import heirs
from games.rules.frame.ruleset import with_conflicts
from games.rules.moves import Option
from games.rules.ruleset import RuleSet
from games.rules.state import GM, Hero, Play


def free_heroes(play: Play) -> list[Hero]:
    return [
        hero
        for hero in play.heroes.values()
        if hero.may_contend(play.context.scene)
        and not hero.busy
        and not (play.conflict and play.conflict.part(hero.id))
    ]


def ready_to_lock(play: Play) -> bool:
    """Whether the step has its terms, everyone present is ready, and nothing awaits the GM."""
    ready = _prepared(play) and all(part.ready for part in play.present())
    return ready and not (play.askers() or play.talent_uses)


def _prepared(play: Play) -> bool:
    return play.fight.terms is not None and play.context.has_goal


def holding_up(play: Play, rules: RuleSet) -> list[int]:
    deciding = with_conflicts(rules).deciding(play)
    return [p.hero for p in play.active() if p.hero in deciding and not play.present(p.side)]


def waits_for_gm(play: Play, option: Option) -> bool:
    hero = play.heroes[option.seat]
    if option.kind == "declare" and any(use.hero == hero.id for use in play.talent_uses):
        return True
    return hero.leaving or (play.conflict is not None and hero.id in play.askers())


def frame_options(play: Play, rules: RuleSet) -> Iterator[Option]:
    if play.conflict:
        yield from _locked(play, rules) if play.conflict.locked else _open(play)
        yield from _throughout(play)
    elif rules.has_conflicts and (free := free_heroes(play)):
        yield from (Option(hero.id, "start") for hero in free)
        yield Option(GM, "start")
    for seat in dict.fromkeys(seat for debt in play.debts for seat in debt.seats):
        yield Option(seat, "narrate", awaited=True)
        if seat != GM:
            yield Option(seat, "pass_narration")
            if heirs(play, seat):
                yield Option(seat, "hand_narration")
    if play.debts:
        yield Option(GM, "waive")
    yield from (Option(h.id, "use_talent") for h in play.heroes.values() if h.talents and h.able)
    yield from (Option(GM, "confirm_talent", use.id, awaited=True) for use in play.talent_uses)
    if play.undo:
        yield Option(GM, "rewind", moment=str(play.undo.conflict.step))


def _open(play: Play) -> Iterator[Option]:
    conflict = play.fight
    moment = f"{conflict.step}.open"
    # Forms carry this token, so one submitted after the GM changed the step's terms is refused.
    shown = f"{moment}.{conflict.terms_edition}"
    prepared = _prepared(play)
    yield Option(GM, "terms", awaited=not prepared, moment=moment)
    petitioners = {wish.hero for wish in conflict.petitions}
    for part in play.active():
        if not part.consented:
            yield Option(part.hero, "consent", awaited=True, moment=moment)
            continue
        due = prepared and not part.ready
        # When the GM answers a player's question, the player's open declaration form becomes
        # stale, so that they see the answer before declaring.
        read = f"{shown}.{len(part.answered)}" if part.answered else shown
        yield Option(part.hero, "declare", awaited=due, moment=read)
        yield Option(part.hero, "ask", moment=moment)
        if part.hero not in petitioners:
            yield Option(part.hero, "ask_to_leave", moment=moment)
    free = free_heroes(play)
    yield from (Option(h.id, "ask_to_join", moment=moment) for h in free if h.id not in petitioners)
    if free:
        yield Option(GM, "enlist", moment=moment)
    yield from (Option(GM, "petition", hero, True, moment) for hero in sorted(petitioners))
    yield from (Option(GM, "answer", question.id, True, moment) for question in conflict.questions)
    if not conflict.tempo_fixed:
        yield from (Option(seat, "shift", moment=moment) for seat in _challenged(play))
    consenting = {part.side for part in play.active() if part.consented}
    if conflict.terms and len(consenting) == len(conflict.sides):
        yield Option(GM, "lock", awaited=ready_to_lock(play), moment=shown)


def _challenged(play: Play) -> list[int]:
    if play.fight.duel:
        return [part.hero for part in play.active(1)]
    return [part.hero for part in play.active()] if play.fight.starter == GM else [GM]


def _locked(play: Play, rules: RuleSet) -> Iterator[Option]:
    moment = f"{play.fight.step}.locked"
    yield from (
        Option(part.hero, "orders", moment=moment) for part in play.active() if part.declared
    )
    if holding_up(play, rules):
        yield Option(GM, "forfeit", awaited=True, moment=moment)


def _throughout(play: Play) -> Iterator[Option]:
    moment = str(play.fight.step)
    for part in play.active():
        if part.consented:
            yield Option(part.hero, "fight_on" if part.conceding else "concede", moment=moment)
    yield Option(GM, "dismiss", moment=moment)
    yield Option(GM, "call_off", moment=moment)
