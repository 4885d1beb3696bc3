from django.urls import reverse
from django.utils.translation import gettext

from games import kinds
from games.actions.campaigns import configure
from games.actions.change import Change, already_decided
from games.actions.versions import Fact, Facts, field_facts
from games.models import Campaign, Exhibit, Map, Pairing, Pin, Scene, Screen
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.table.queries import current_exhibit, exhibit_of
from games.world.actions.maps import map_facts


def evening_facts(campaign: Campaign) -> Facts:
    private = campaign.scenes.filter(private=True, status__in=("open", "closed")).order_by("pk")
    return {
        **field_facts(campaign, "in_person"),
        "pinned_scene": Fact(gettext("The screen shows"), campaign.pinned_scene),
        "private": Fact(
            gettext("Participants only"), list(private.values_list("title", flat=True))
        ),
    }


def table_facts(exhibit: Exhibit | None) -> Facts:
    return {"exhibit": Fact(gettext("On the table"), exhibit.key, exhibit)} if exhibit else {}


def exhibit_facts(exhibit: Exhibit) -> Facts:
    thing, audience = exhibit.thing, {"secret": Fact(gettext("Secret"), exhibit.secret)}
    if isinstance(thing, Map):
        pins = sorted(map(str, thing.pins.filter(secret=False).select_related(*Pin.TARGETS)))
        return map_facts(thing) | {"pins": Fact(gettext("Pins"), pins)}
    if thing is None:
        return {}
    kind = kinds.kind_of(thing)
    return field_facts(thing, " ".join((kind.title, *kind.texts))) | audience


def _screens_page(change: Change) -> str:
    return reverse("screens", args=[change.campaign.pk])


def arrange_evening(change: Change, pinned: Scene | None, in_person: bool) -> str:
    change.require_gm()
    fields = {"pinned_scene": pinned, "in_person": in_person}
    change.version.require_unchanged(evening_facts(change.campaign), fields)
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
    """Shows something on the shared screen, without changing who can read it on the site."""
    change.require_gm()
    exhibit = exhibit_of(change.campaign, key)
    if exhibit is None:
        raise already_decided()
    change.version.require_unchanged(exhibit_facts(exhibit))
    Exhibit.objects.filter(campaign=change.campaign).delete()
    exhibit.save()
    change.update_table()
    return _screens_page(change)


def clear_table(change: Change) -> str:
    change.require_gm()
    change.version.require_unchanged(table_facts(current_exhibit(change.campaign)))
    Exhibit.objects.filter(campaign=change.campaign).delete()
    change.update_table()
    return _screens_page(change)
