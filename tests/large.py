"""The pages of a world from `demo --world`, which must not grow with it."""

import re

_CAMPAIGN = """
    - scenes/ scenes/?shelf=current cast/ world/ talk/ more/ board/ dice/ members/ scenes/new/
    characters/new/ ?q=дракона ?q=hero"""
_GMS = "clues/ clues/new/ settings/ screens/ investigations/new/ pages/new/ handouts/new/"
_ADMIN = "campaign character clue entry logrecord membership report roll scene"


def pages(world, visitor, is_gm):
    """Each one's name and address."""
    home, scene = world["campaign"], world["scene"]
    source = visitor.get(scene).text
    sheet = re.search(r'href="(/characters/\d+/)"', source.partition('id="seats"')[2])[1]
    place = re.search(r'href="(/places/\d+/)"', visitor.get(f"{home}world/").text)[1]
    cursor = re.search(r'data-cursor="(\d+)"', source)[1]
    of_campaign = _CAMPAIGN.split() + (_GMS.split() if is_gm else [])
    of_scene = ["", "rail/", "update/?since=0", *(["edit/", "close/"] if is_gm else [])]
    of_sheet = ["", "story/", *(["grant/", "hand-over/"] if is_gm else [])]
    admin = ["", *(f"games/{model}/" for model in _ADMIN.split()), "games/clue/add/"]
    return {
        "inbox": "/inbox/",
        "inbox/update/": "/inbox/update/?whole",
        "place": place,
        **({"admin/health/": home.replace("/c/", "/admin/health/")} if is_gm else {}),
        "scene/update/": f"{scene}update/?since={cursor}",
        **{f"campaign/{path.strip('-')}": home + path.strip("-") for path in of_campaign},
        **{f"scene/{path}": scene + path for path in of_scene},
        **{f"sheet/{path}": sheet + path for path in of_sheet},
        **{f"admin/{path}": f"/admin/{path}" for path in (admin if is_gm else [])},
    }
