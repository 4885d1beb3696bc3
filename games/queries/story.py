"""What counts as the story: posts' own text, and the prose that people write in their moves."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Entry
from games.rules.frame.steps import DECLARATIONS, TOLD_IN_MOVES

_IN_A_MOVE = Q(kind=Entry.Kind.EVENT, data__event__in=TOLD_IN_MOVES) & ~Q(data__text="")
PROSE = (Q(kind=Entry.Kind.POST) & ~Q(body="")) | _IN_A_MOVE
# Earlier releases marked a forum's whole post as a roll for a [dice] tag anywhere in it.
_IMPORTED_ROLL = Q(data__has_key="imported_as", data__imported_as="roll") & ~Q(
    body__contains="[dice"
)


def only_story(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    """Keeps the prose, less any declaration that was revised or whose step was rewound."""
    # The redundant "greater than 0" condition lets the database use a partial index.
    in_step = Entry.objects.filter(
        scene=OuterRef("scene"), shown_under=OuterRef("shown_under"), shown_under__gt=0
    )
    revised = Q(data__event="revised", character=OuterRef("character"), seq__gt=OuterRef("seq"))
    taken_back = Q(kind=Entry.Kind.EVENT, data__event__in=DECLARATIONS) & Q(
        Exists(in_step.filter(revised | Q(struck=True)))
    )
    return entries.filter(PROSE).exclude(taken_back).exclude(_IMPORTED_ROLL)
