"""A wiki of any size, and the requests that must not grow with it."""

from games.actions.indexing import index_text
from games.demo.filler import post_text
from games.demo.troupe import Troupe
from games.models import Page, User

CAPITAL = "Столица"


def add_wiki(name, size, hashed_password=""):
    """Half of the pages stand at the top and half under one, which all of them link to."""
    gm, player = (
        User.objects.create(username=f"{name}-{role}", password=hashed_password)
        for role in ("gm", "player")
    )
    troupe = Troupe(gm, title=name, ruleset="wind", language="ru")
    troupe.join(player)
    troupe.run_action(None, _write_pages, size)
    capital, *others = troupe.campaign.pages.order_by("pk")
    return {
        "gm": gm.username,
        "player": player.username,
        "campaign": troupe.campaign.get_absolute_url(),
        "capital": capital.get_absolute_url(),
        "page": others[size // 4 * 2 - 1].get_absolute_url(),
        "subpage": others[0].get_absolute_url(),
    }


def _write_pages(change, size):
    capital = Page.objects.create(campaign=change.campaign, title=CAPITAL, body=post_text(0))
    pages = Page.objects.bulk_create(
        Page(
            campaign=change.campaign,
            title=f"Деревня {number}",
            body="\n\n".join(
                [
                    *(post_text(6 * number + part) for part in range(6)),
                    f"[[{CAPITAL}]], [[Деревня {number // 2 + 1}]] и [[Пустошь]].",
                    "Единорог." * (number == 1),
                ]
            ),
            gm_part=post_text(-number) if number % 5 == 0 else "",
            audience=Page.Audience.GMS if number % 10 == 7 else Page.Audience.ALL,
            parent=capital if number % 2 else None,
            position=number,
        )
        for number in range(1, size)
    )
    for page in (capital, *pages):
        index_text(change, page)
