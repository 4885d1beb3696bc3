"""Fills one of the demo's scenes with more heroes, over HTTP."""

import re

NAMES = (
    "Agrafena Kuzminichna",
    "Bo",
    "Constantine of the Reeds",
    "Darya",
    "Evdokim Longshanks",
    "Fekla",
    "Gavrila Ironhand",
    "Hope",
    "Illarion the Younger",
    "Jacob Marsh",
)
SENTENCE = "The fog lay on the river, and nobody on the ferry could say how far the bank was. "
LONG_POST = (SENTENCE * 6 + "\n\n") * 6 + "Lastword."


def crowded_scene(server, game, count, title="The whole company"):
    """A new scene of `count` heroes. Those that the demo lacks are the GM's own."""
    gm, home = server.play_as(game["gm"]), game["campaign"]
    campaign = re.search(r"\d+", home)[0]
    in_play = (
        f"SELECT id FROM games_character WHERE campaign_id = {campaign} "
        "AND NOT is_npc AND status = 'approved'"
    )
    for name in NAMES[: max(0, count - len(server.sql(in_play)))]:
        gm.submit_sample(home, name=name)
    heroes = sorted(pk for (pk,) in server.sql(in_play))[:count]
    fields = {"title": title, "place": "The landing", "goal": "Cross before dawn", "cast": heroes}
    return gm, gm.submit(f"{home}scenes/new/", **fields), heroes
