from games.rules.translatable import _

LINES = {
    "unanswered": _("%(hero)s gets no answer before the lock."),
    "round_started": _("Round %(number)s: %(heroes)s"),
    "situation_changed": _("The situation changes, and everyone confirms that they are ready."),
    "round_ended": _("Round %(number)s is played."),
    "round_called_off": _("The round is called off."),
    "declared": _("%(hero)s declares"),
    "revised": _("%(hero)s declares anew"),
    "joined_conflict": _("%(hero)s joins the round."),
    "left_conflict": _("%(hero)s sits this round out."),
    "locked": _("Round %(number)s is locked."),
    "locked_without": _("Round %(number)s is locked. Silent: %(heroes)s."),
    "stopped": _("%(hero)s does not roll."),
    "forfeited": _("%(hero)s is silent, and the GM goes on."),
    "rewound": _("The GM rewinds the round. Everyone declares afresh."),
}
WORDS = {"topic": {"round": _("what came of the round")}}
