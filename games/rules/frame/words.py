"""The wording of the frame's events. The present tense keeps Russian free of gender."""

from games.rules.translatable import _, ngettext

LINES = {
    "started": _("Conflict: %(heroes)s · %(action)s · %(tempo)s"),
    "duel_started": _("Conflict: %(heroes)s against %(rivals)s · %(action)s · %(tempo)s"),
    "consented": _("%(hero)s accepts the challenge."),
    "declined": _("%(hero)s declines the challenge."),
    "shifted": _("%(hero)s shifts the tempo: %(tempo)s."),
    "asked_to_join": _("%(hero)s asks to join the conflict."),
    "asked_to_leave": _("%(hero)s asks to leave the conflict."),
    "petition_refused": _("%(hero)s is refused by the GM."),
    "joined_conflict": _("%(hero)s joins the conflict."),
    "left_conflict": _("%(hero)s leaves the conflict."),
    "offered_concession": _("%(hero)s offers to concede."),
    "fights_on": _("%(hero)s fights on after all."),
    "conceded": _("Conceding: %(heroes)s."),
    "called_off": _("The conflict is called off."),
    "ready_cleared": _("The terms have changed: everyone confirms that they are ready again."),
    "declared": _("%(hero)s declares: %(skill)s"),
    "revised": _("%(hero)s declares anew: %(skill)s"),
    "asked": _("%(hero)s asks the GM"),
    "answered": _("%(hero)s gets the GM's answer"),
    "unanswered": _("%(hero)s gets no answer before the lock, and will be asked before any roll."),
    "forfeited": _("%(hero)s is silent, and the GM has them stop."),
    "locked": _("Step %(number)s is locked."),
    "locked_without": _("Step %(number)s is locked. Silent, and so stopped: %(heroes)s."),
    "stopped": _("%(hero)s stops."),
    "order_lapsed": _("%(hero)s cannot follow the standing order, and will be asked."),
    "tied": _("A tie goes to the side that was challenged."),
    "step_won": _("Step %(number)s is won. Score %(score)s."),
    "step_lost": _("Step %(number)s is lost. Score %(score)s."),
    "step_taken": _("Step %(number)s goes to: %(heroes)s. Score %(score)s."),
    "conflict_won": _("The conflict is won."),
    "conflict_lost": _("The conflict is lost."),
    "conflict_taken": _("The conflict goes to: %(heroes)s."),
    "told_aloud": _("%(hero)s narrates aloud."),
    "narration_passed": _("%(hero)s leaves the narration to the GM."),
    "narration_left": _("%(hero)s leaves the narration to others."),
    "waived": _("The GM waives the narration owed."),
    "talent_used": _("%(hero)s calls on a talent: %(talent)s"),
    "talent_confirmed": _("%(hero)s: the talent “%(talent)s” takes effect."),
    "talent_boosts": _("%(hero)s: the talent “%(talent)s” takes effect, dice +%(dice)s."),
    "talent_refused": _("%(hero)s: the talent “%(talent)s” does not apply here."),
    "talent_lapsed": _("%(hero)s: the talent “%(talent)s” goes unused, and costs nothing."),
    "effort_paid": _("%(hero)s spends effort on a talent: %(effort)s."),
    "rewound": _("The GM rewinds the step. Everyone declares afresh."),
}

WORDS = {
    "tempo": {"whole": _("whole conflict"), "combo": _("by combo"), "action": _("by action")},
    "action": {
        "magic": _("magic"),
        "combat": _("combat"),
        "social": _("social"),
        "research": _("research"),
        "crafting": _("crafting"),
        "enchanting": _("enchanting"),
        "combined": _("combined"),
    },
    "topic": {"win": _("the win"), "loss": _("the loss"), "concession": _("the concession")},
    "by": {
        "order": _("by standing order"),
        "absence": _("while away"),
        "gm": _("made by the GM"),
        "itself": _("everyone was ready"),
        "deadline": _("the time ran out"),
        "no_dice": _("no dice left"),
    },
}

REASONS = {
    "dice": ngettext("%(count)s die", "%(count)s dice"),
    "talent": ngettext("%(count)s die for “%(name)s”", "%(count)s dice for “%(name)s”"),
}

STARTER_KNOWLEDGE = (
    _("Forensics"),
    _("Psychology"),
    _("Medicine"),
    _("History"),
    _("Law"),
    _("Exact sciences"),
    _("Folklore"),
    _("Nature"),
    _("Streetwise"),
    _("The occult"),
)
