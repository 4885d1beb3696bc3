"""The table: its links, the scene that it follows, and what a GM puts on it."""

from django.urls import reverse

from games.actions import facts
from games.actions.campaigns import configure
from games.actions.change import Change, already_decided
from games.models import Clue, Exhibit, Handout, Map, Page, Pairing, Pin, Scene, Screen
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.table.queries import current_exhibit, exhibit_of


def _screens_page(change: Change) -> str:
    return reverse("screens", args=[change.campaign.pk])


def arrange_evening(change: Change, pinned: Scene | None, in_person: bool) -> str:
    change.require_gm()
    fields = {"pinned_scene": pinned, "in_person": in_person}
    change.version.require_unchanged(facts.of_evening(change.campaign), fields)
    change.version.skip_further_checks()
    configure(change, fields)
    return _screens_page(change)


def create_screen(change: Change) -> str:
    change.require_gm()
    Screen.objects.create(campaign=change.campaign)
    return _screens_page(change)


def revoke_screen(change: Change, screen: Screen) -> str:
    change.require_gm()
    screen.delete()
    change.recheck_sockets()
    return _screens_page(change)


def pair_screen(change: Change, code: str) -> str:
    change.require_gm()
    pairing = Pairing.objects.filter(code=code, screen=None, expires__gt=change.now).first()
    if pairing is None:
        raise Refusal(
            "no_such_code",
            _("No screen is showing that code. Check it: codes change every few minutes."),
        )
    pairing.screen = Screen.objects.create(campaign=change.campaign)
    pairing.save()
    return _screens_page(change)


def put_on_table(change: Change, key: str) -> str:
    """It is only shown: nobody is given it, and on the site it stays as secret as it was."""
    change.require_gm()
    exhibit = exhibit_of(change.campaign, key)
    if exhibit is None:
        raise already_decided()
    change.version.require_unchanged(facts.of_exhibit(exhibit))
    Exhibit.objects.filter(campaign=change.campaign).delete()
    exhibit.save()
    change.update_table()
    return _screens_page(change)


def clear_table(change: Change) -> str:
    change.require_gm()
    change.version.require_unchanged(facts.of_table(current_exhibit(change.campaign)))
    Exhibit.objects.filter(campaign=change.campaign).delete()
    change.update_table()
    return _screens_page(change)


def follow_edit(change: Change, thing: Handout | Map | Clue) -> None:
    """Whoever edits a secret writes for its few readers, so it comes off the table."""
    exhibit = current_exhibit(change.campaign)
    if exhibit and exhibit.thing == thing:
        if exhibit.secret:
            exhibit.delete()
        change.update_table()


def follow_pins_to(change: Change, page: Page) -> None:
    """A pin has the title and the audience of its page, so the table must hear of a change."""
    on_table = Exhibit.objects.filter(campaign=change.campaign).values("map")
    if Pin.objects.filter(page=page, map__in=on_table).exists():
        change.update_table()
