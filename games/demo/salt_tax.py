"""Scripts the demo's campaign about a heist, and leaves it in the middle of a round."""

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.actions import rulebook
from games.clocks import actions
from games.demo import props
from games.demo.troupe import Troupe
from games.models import Scene, User
from games.rules.rulebook import RULEBOOK


def _write_rules(troupe: Troupe) -> None:
    troupe.run_action(None, rulebook.edit_rules, "presets", {"preset": "highest_die"})
    campaign = troupe.viewer().campaign
    rules = rulebook.rulebook_of(campaign).as_file(campaign.chosen_settings[RULEBOOK])
    rules["tracks"] = [{"name": _("Stress"), "size": 6, "refills": "chapter"}]
    rules["fields"] = [{"name": _("Owes a favour to")}]
    bad, partial, *_good = rules["checks"][0]["outcomes"]
    bad["effects"] = [{"track": _("Stress"), "by": 2}]
    partial["effects"] = [{"track": _("Stress"), "by": 1}]
    try:
        troupe.run_action(None, rulebook.load_rules, rules, "")
    except rulebook.Unconfirmed as effects:
        troupe.run_action(None, rulebook.load_rules, rules, effects.digest)


def play(gm: User, players: list[User]) -> Scene:
    troupe = Troupe(
        gm,
        title=_("The Salt Tax"),
        ruleset="homebrew",
        language=get_language(),
        description=_(
            "The customs house has a ledger with the whole harbour's debts in it. Two thieves "
            "have been asked, very politely, to lose it."
        ),
    )
    _write_rules(troupe)
    for player in players:
        troupe.join(player)
    campaign = troupe.viewer().campaign
    book, sheet = campaign.chosen_settings[RULEBOOK], campaign.sheet
    _force, stealth, _wits, charm = (stat["id"] for stat in book["stats"] if not stat["removed"])

    def numbers(*ratings: int) -> dict[str, int]:
        return {stat.key: n for stat, n in zip(sheet.stats, ratings, strict=True)}

    ida = troupe.hero(
        players[0],
        _("Ida Quill"),
        {},
        [],
        [],
        appearance=_("A chimney sweep by trade, and thin enough for it."),
        **numbers(1, 2, 2, 0),
    )
    remy = troupe.hero(
        players[1],
        _("Remy Stoat"),
        {},
        [],
        [],
        appearance=_("Was a customs clerk for a week, and kept the coat."),
        **numbers(2, 0, 1, 2),
    )
    props.give_faces(troupe, props.HARBOUR_FACES)
    scene = troupe.scene(
        [ida, remy], title=_("The Ledger Room"), place=_("The customs house, at low tide")
    )
    troupe.post(
        scene,
        None,
        _(
            "The ledger lies open under a lamp, two floors up. Beside it a clerk is eating his "
            "supper, slowly, with one finger on the page."
        ),
    )
    clock = {"name": _("The watch comes round"), "size": 6, "filled": 1}
    troupe.run_action(None, actions.start_clock, scene, clock, False)
    troupe.run_action(None, actions.tick_clock, scene, campaign.progress_clocks.get(), True)
    situation = _("The clerk wipes his knife, and reaches for the key of the strongbox.")
    troupe.move(scene, None, "start", about=situation, heroes=(ida.pk, remy.pk))
    plan = _("Knocks, and asks in his best official voice who left the gate open.")
    troupe.move(scene, remy, "declare", intention=plan, stat=charm, ready=True, at_lock=True)
    plan = _("Comes down the chimney while his back is turned.")
    troupe.move(scene, ida, "declare", intention=plan, stat=stealth, ready=True)
    return scene
