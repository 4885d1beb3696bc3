from dataclasses import dataclass

from django.db.models import Case, QuerySet, When

from games.access.viewer import Viewer
from games.access.visibility import visible_characters
from games.models import Character
from games.presentation.people import Person, person
from games.queries.paging import Pager, named, page_of
from games.queries.roster import PROSE_FIELDS, roster

PAGE_SIZE = 18


@dataclass(frozen=True)
class CharacterRow:
    person: Person
    player: str
    status: str
    hidden: bool


@dataclass(frozen=True)
class Gallery:
    rows: tuple[CharacterRow, ...]
    pager: Pager


@dataclass(frozen=True)
class CastPage:
    words: str
    heroes: Gallery
    npcs: Gallery

    @property
    def searchable(self) -> bool:
        return bool(self.words) or max(self.heroes.pager.pages, self.npcs.pager.pages) > 1


def cast_page(viewer: Viewer, words: str, page: object, npc_page: object) -> CastPage:
    seen = named(visible_characters(viewer), "name", words).defer(*PROSE_FIELDS, "texts")
    own_first = Case(When(player=viewer.user_id or 0, then=0), default=1)

    def row(character: Character) -> CharacterRow:
        player = roster(viewer.campaign).username(character.player_id)
        status = "" if character.in_play else character.get_status_display()
        return CharacterRow(person(character), player, status, hidden=character.hidden)

    def gallery(characters: QuerySet[Character], number: object) -> Gallery:
        shown, pager = page_of(characters, number, PAGE_SIZE)
        return Gallery(tuple(map(row, shown)), pager)

    heroes = seen.filter(is_npc=False).order_by(own_first, "pk")
    return CastPage(words, gallery(heroes, page), gallery(seen.filter(is_npc=True), npc_page))
