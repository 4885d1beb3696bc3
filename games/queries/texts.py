from django.db.models import QuerySet

from games import kinds
from games.models import Entry, Reference, WorldText


def with_owners(texts: QuerySet[WorldText]) -> QuerySet[WorldText]:
    owners = (f"{kind.name}__{kind.prefetch}".removesuffix("__") for kind in kinds.searched())
    return texts.defer("terms", "html").prefetch_related(*owners)


def referring_to(found: QuerySet[Reference], most: int) -> tuple[list[WorldText], list[Entry]]:
    texts = with_owners(WorldText.objects.filter(pk__in=found.values("text")))
    posts = Entry.objects.filter(pk__in=found.values("entry"))
    latest = posts.select_related("scene", "character", "author").order_by("-seq")
    return list(texts.order_by("pk")[:most]), list(latest[:most])
