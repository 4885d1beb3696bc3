from dataclasses import dataclass
from uuid import UUID

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.models import Handout
from games.presentation.backlinks import Source, backlinks
from games.world.presentation.wiki import with_dead_links_marked
from games.world.queries import kept_html


@dataclass(frozen=True)
class HandoutTile:
    pk: UUID
    title: str
    whose: str
    given: bool
    for_all: bool


@dataclass(frozen=True)
class HandoutPage:
    tile: HandoutTile
    html: SafeString
    may_give: bool
    backlinks: tuple[Source, ...]


def handout_tile(viewer: Viewer, handout: Handout) -> HandoutTile:
    holders = (h.name for h in handout.holders.all() if viewer.shares_secrets_of(h.player_id))
    whose = _("Everyone has it") if handout.for_all else ", ".join(holders)
    return HandoutTile(handout.pk, handout.title, whose, handout.given, handout.for_all)


def handout_page(viewer: Viewer, handout: Handout) -> HandoutPage:
    return HandoutPage(
        handout_tile(viewer, handout),
        with_dead_links_marked(viewer, kept_html(handout)),
        may_give=viewer.may_play and not handout.for_all,
        backlinks=backlinks(viewer, handout),
    )
