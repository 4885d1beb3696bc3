from games.rules.rounds import words as rounds
from games.rules.translatable import _, ngettext

_TRACK = _("%(hero)s: %(track)s %(before)s → %(after)s.")

LINES = rounds.LINES | {
    "proposed": _("%(hero)s proposes: %(skill)s"),
    "attempted": _("%(hero)s tries: %(skill)s"),
    "called": _("%(hero)s is called on to roll: %(skill)s"),
    "agreed": _("%(hero)s: the GM agrees."),
    "amended": _("%(hero)s: the GM changes the check to %(skill)s"),
    "check_cancelled": _("%(hero)s: the GM cancels the check."),
    "check_withdrawn": _("%(hero)s withdraws the check."),
    "check_rewound": _("%(hero)s: the GM rewinds the check."),
    "track_hurt": _TRACK,
    "track_moved": _TRACK,
    "track_refilled": _TRACK,
    "track_at_end": _("%(hero)s: %(track)s stays at %(after)s, and can go no further."),
}
WORDS = {"topic": rounds.WORDS["topic"] | {"outcome": _("the outcome")}}
REASONS = {
    "stat": ngettext("%(count)s die for “%(name)s”", "%(count)s dice for “%(name)s”"),
    "advantage": ngettext("%(count)s die for advantage", "%(count)s dice for advantage"),
    "disadvantage": ngettext("%(count)s die for disadvantage", "%(count)s dice for disadvantage"),
    "modifier": ngettext("%(count)s die for the modifier", "%(count)s dice for the modifier"),
    "empty_pool": ngettext("%(count)s die for an empty pool", "%(count)s dice for an empty pool"),
}
