from typing import Any

from django.db.models import Model
from django.dispatch import receiver

from games import hooks
from games.actions.change import Change
from games.models import Exhibit, Page, Pin
from games.table.queries import current_exhibit


@receiver(hooks.edited)
def follow_edit(change: Change, row: Model, **signal: Any) -> None:
    if isinstance(row, Page):
        # A map's pin takes its title and its audience from the page that it leads to.
        on_table = Exhibit.objects.filter(campaign=change.campaign).values("map")
        if Pin.objects.filter(page=row, map__in=on_table).exists():
            change.update_table()
    elif (exhibit := current_exhibit(change.campaign)) and exhibit.thing == row:
        if exhibit.secret:
            # Take secret content off the shared screen once edited: its new text may be private.
            exhibit.delete()
        change.update_table()
