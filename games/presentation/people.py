from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from games.models import Character, Entry
from games.rules.frame.steps import SITUATIONS


@dataclass(frozen=True)
class Person:
    pk: int
    name: str
    colour: str
    monogram: str
    portrait_url: str = ""

    def __str__(self) -> str:
        return self.name


def person(character: Character, *, portrait: bool = True, table_token: str = "") -> Person:
    """A character's name and, unless the character is hidden, portrait.

    With `table_token`, the shared screen's secret, the portrait's URL works without a login.
    """
    address = character.portrait_url if portrait and not character.hidden else ""
    if address and table_token:
        path = reverse("table_portrait", args=[table_token, character.pk])
        address = f"{path}?{address.partition('?')[2]}"
    return Person(character.pk, character.name, character.colour, character.monogram, address)


def is_narrators(entry: Entry) -> bool:
    return bool(entry.data.get("narrator")) or entry.data.get("event") in SITUATIONS


def speaker_name(post: Entry, character: Character | None) -> str:
    return character.name if character else voice_name(post, post.author_name)


def voice_name(post: Entry, author_name: str) -> str:
    """Who speaks in a post that is no character's."""
    return _("Narrator") if is_narrators(post) else author_name or _("A former player")
