from dataclasses import dataclass

from django.db.models import Case, QuerySet, When

from games.access.viewer import Viewer
from games.access.visibility import visible_characters
from games.markup.prose import unplaced
from games.markup.rendered import plain, without_spoilers
from games.models import Character
from games.presentation.people import Person, person
from games.queries.paging import Pager, named, page_of
from games.queries.ready_heroes import offered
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
class ReadyHero:
    person: Person
    about: str
    player: str  # Who has taken this hero, if anyone.


@dataclass(frozen=True)
class CastPage:
    words: str
    ready_made: tuple[ReadyHero, ...]
    heroes: Gallery
    npcs: Gallery

    @property
    def searchable(self) -> bool:
        return bool(self.words) or max(self.heroes.pager.pages, self.npcs.pager.pages) > 1


def ready_made(viewer: Viewer) -> tuple[ReadyHero, ...]:
    people, heroes = roster(viewer.campaign), offered(viewer)
    looks = Character.objects.filter(pk__in=[hero.pk for hero in heroes])
    abouts = dict(looks.values_list("pk", "appearance"))

    def row(hero: Character) -> ReadyHero:
        taken = people.characters.get(hero.taken_as_id or 0)
        about = plain(without_spoilers(unplaced(abouts.get(hero.pk, ""))))
        return ReadyHero(
            person(hero), about, (people.username(taken.player_id) or "—") if taken else ""
        )

    return tuple(map(row, heroes))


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
    npcs = gallery(seen.filter(is_npc=True), npc_page)
    return CastPage(words, ready_made(viewer), gallery(heroes, page), npcs)
