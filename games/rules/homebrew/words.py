from games.rules.rounds import words as rounds
from games.rules.translatable import _, ngettext

_TRACK = _("%(hero)s: %(track)s %(before)s → %(after)s.")

# What came of a roll. These stay in view when its block is folded.
CONSEQUENCES = {
    "track_moved": _TRACK,
    "track_at_end": _("%(hero)s: %(track)s stays at %(after)s, and can go no further."),
    "track_veiled": _("%(hero)s: %(track)s %(change)s."),
    "shared_moved": _("%(sheet)s: %(track)s %(before)s → %(after)s."),
    "bonus_left": _("%(hero)s: %(amount)s on the next roll."),
    "bonus_left_for": _("%(hero)s: %(amount)s on the next roll of %(track)s."),
    "offer_taken": _("%(hero)s takes the offer: %(name)s"),
    "veiled_roll": _("%(hero)s: %(skill)s · %(name)s"),
    "contest_won": _("%(hero)s wins."),
    "contest_tied": _("It is a tie, and nobody wins."),
    "picked": _("%(hero)s chooses: %(name)s"),
    "round_ordered": _("In order: %(seats)s."),
}
LINES = {
    **rounds.LINES,
    **CONSEQUENCES,
    "proposed": _("%(hero)s proposes: %(skill)s"),
    "attempted": _("%(hero)s tries: %(skill)s"),
    "npc_tries": _("%(hero)s tries: %(skill)s"),
    "called": _("%(hero)s is called on to roll: %(skill)s"),
    "agreed": _("%(hero)s: the GM agrees."),
    "amended": _("%(hero)s: the GM changes the check to %(skill)s"),
    "check_cancelled": _("%(hero)s: the GM cancels the check."),
    "check_withdrawn": _("%(hero)s withdraws the check."),
    "check_lapsed": _("A check is dropped, as someone in it has left the scene."),
    "check_rewound": _("%(hero)s: the GM rewinds the check."),
    "offered": _("%(hero)s is offered %(amount)s, at a price"),
    "offer_left": _("%(hero)s leaves the offer."),
    "help_asked": _("%(hero)s asks for help: %(heroes)s."),
    "helps": _("%(heroes)s helps."),
    "no_help": _("%(heroes)s does not help."),
    "bonus_spent": _("%(hero)s: %(amount)s from “%(name)s”."),
    "initiative": _("%(hero)s: initiative %(score)s."),
    "track_hurt": _TRACK,
    "track_refilled": _TRACK,
}
WORDS = {"topic": rounds.WORDS["topic"] | {"outcome": _("the outcome")}}
REASONS = {
    "stat": ngettext("%(count)s die for “%(name)s”", "%(count)s dice for “%(name)s”"),
    "offer": ngettext("%(count)s die for the offer", "%(count)s dice for the offer"),
    "advantage": ngettext("%(count)s die for advantage", "%(count)s dice for advantage"),
    "disadvantage": ngettext("%(count)s die for disadvantage", "%(count)s dice for disadvantage"),
    "modifier": ngettext("%(count)s die for the modifier", "%(count)s dice for the modifier"),
    "empty_pool": ngettext("%(count)s die for an empty pool", "%(count)s dice for an empty pool"),
}
