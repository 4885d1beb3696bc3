"""Pages, pictures, maps and handouts for a `Table`, made through the actions."""

import io

from PIL import Image

from games.actions.pictures import Redrawn, add_picture
from games.models import Handout, Map, Note, Page, Pin
from games.world.actions import handouts, maps, notes, pages


def marked(words):
    """A picture's file in which these words can be found."""
    Image.new("RGB", (4, 3)).save(file := io.BytesIO(), "WEBP")
    return file.getvalue() + f" {words}".encode()


def picture(table, user=None, content=b"drawn"):
    """Its file is `content` as it is, so that a test can know it again."""
    return add_picture(table.viewer(user), Redrawn(content, 40, 30))


def shown(picture, description=""):
    return f"![{description}]({picture.get_absolute_url()})"


def page(table, title, body="", **fields):
    table.run_action(None, pages.save_page, Page(), {"title": title, "body": body, **fields})
    return table.campaign.pages.latest("pk")


def handout(table, title, body="Read me", **fields):
    table.run_action(
        None, handouts.save_handout, Handout(), {"title": title, "body": body, **fields}
    )
    return table.campaign.handouts.latest("created")


def give(table, handout, *heroes, by=None, scene=None):
    """To all, if no heroes are named."""
    giving = handouts.Giving(frozenset(hero.pk for hero in heroes), to_all=not heroes)
    fresh = Handout.objects.get(pk=handout.pk)
    return table.run_action(by, handouts.give_handout, fresh, scene or table.main, giving)


def world_map(table, title="Coast", content=b"drawn", **fields):
    drawn = picture(table, content=content)
    table.run_action(None, maps.save_map, Map(), {"title": title, **fields}, drawn)
    return table.campaign.maps.latest("pk")


def pin(table, world_map, label="", **fields):
    table.run_action(
        None, maps.save_pin, world_map, row := Pin(x=10, y=20), {"label": label, **fields}
    )
    return row


def note(table, user, text, shared=False):
    row = Note(investigation=table.campaign.investigations.latest("pk"), author=user)
    table.run_action(user, notes.save_note, row, {"text": text, "shared": shared})
    return row
