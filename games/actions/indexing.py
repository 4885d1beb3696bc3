import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from games import kinds
from games.access.viewer import as_referee
from games.access.visibility import sees_picture, visible_versions
from games.actions.change import Change, commit_action, keeps_state
from games.markup.addresses import picture_address
from games.markup.prose import stored_page, stored_prose, unplaced
from games.markup.rendered import linked_names, picture_keys, plain, without_spoilers
from games.markup.words import link_key, stems
from games.models import Campaign, Character, Entry, Map, Note, Page, Picture, Reference, WorldText
from games.queries.search import tells_a_clue
from games.rules.refusal import Refusal
from games.rules.translatable import _

PICTURE, LINK = Reference.Kind.PICTURE, Reference.Kind.LINK
BATCH, BATCH_CHARACTERS, PAUSE = 20, 100_000, 0.02


class Target(NamedTuple):
    kind: str
    target: str
    name: str = ""


def index_text(change: Change, owner: Any, as_stored: bool = False) -> None:
    """Indexes an item's text for search, and records its links and pictures.

    Unless `as_stored`, refuses a new picture that the acting user may not see.
    """
    if isinstance(owner, Character) and owner.status == Character.Status.DRAFT:
        return
    kind = kinds.kind_of(owner)
    name = getattr(owner, kind.title) if kind.title else ""
    for is_secret, html in enumerate(render_parts(owner)):
        title = "" if is_secret else name
        # Create the search index row for an item's secret text even while that text is empty. Row
        # ids are sequential, so adding the row later could reveal that a secret was written.
        text, _created = WorldText.objects.update_or_create(
            campaign=change.campaign,
            is_secret_part=bool(is_secret),
            **{kind.name: owner},
            defaults={
                "link_key": title and link_key(title),
                "terms": " ".join(["", *stems(f"{title} {plain(html)}"), ""]),
                "shown": "" if isinstance(owner, Map) else plain(without_spoilers(html)),
                "html": html if kind.keeps_html else "",
            },
        )
        # Record a note's links but not its pictures. Recording a picture as used in a text lets the
        # GMs open it, and a player's notes may be private.
        targets = {t for t in _targets(html) if t.kind == LINK or not isinstance(owner, Note)}
        source = {"text": text}
        if not as_stored:
            keys = _new_pictures(targets, source)
            _send_pictures(change, keys - _in_history(change, owner, keys))
        _refer(change, targets, source)


def index_stored(
    campaign: Campaign, rows: QuerySet[Any], spend: Callable[[int], None] = lambda size: None
) -> None:
    """Adds rows to the search index, rendering each batch before it locks the campaign.

    `spend` is called with the size of each batch's HTML, and may raise to stop the work.
    """
    waiting = list(rows.order_by("-pk").values_list("pk", flat=True))
    while waiting:
        batch: list[Any] = []
        size = 0
        while waiting and len(batch) < BATCH and size < BATCH_CHARACTERS:
            batch.append(waiting.pop())
            for row in rows.filter(pk=batch[-1]):
                size += sum(map(len, render_parts(row)))
        spend(size)
        commit_action(as_referee(campaign), _index_rows, rows.filter(pk__in=batch))
        time.sleep(PAUSE)


@keeps_state
def _index_rows(change: Change, rows: QuerySet[Any]) -> None:
    for row in rows:
        index_text(change, row, as_stored=True)


def _in_history(change: Change, owner: Model, keys: set[str]) -> set[str]:
    if not (keys and isinstance(owner, Page)):
        return set()
    versions = visible_versions(change.viewer, owner).filter(body__contains=min(keys))
    return {key for old in versions[:3] for key in picture_keys(stored_page(old.body))}


def render_parts(owner: Model) -> list[str]:
    kind = kinds.kind_of(owner)

    def render(field: str) -> str:
        return unplaced(getattr(owner, field), in_page=kind.is_page)

    html = kind.html(owner) if kind.html else "".join(map(render, kind.texts))
    return [html, render(kind.secret_text)] if kind.secret_text else [html]


def _targets(html: str) -> Iterator[Target]:
    yield from (Target(PICTURE, key) for key in picture_keys(html))
    yield from (Target(LINK, link_key(name), name) for name in linked_names(html))


def targets_of(entry: Entry) -> dict[bool, set[Target]]:
    """An entry's links and pictures, keyed by whether they are in its private note to the GM."""
    parts = {}
    if entry.kind == Entry.Kind.POST:
        parts = {False: entry.html + entry.ooc_html, True: entry.gm_note_html}
    elif tells_a_clue(entry):
        parts = {False: stored_prose(entry.data["text"])}
    elif "body" in entry.data:
        parts = {False: stored_page(entry.data["body"])}
    return {in_note: set(_targets(html)) for in_note, html in parts.items()}


def note_references_of(
    change: Change, entry: Entry, is_new: bool = False, as_stored: bool = False
) -> None:
    """Records an entry's links and pictures, refusing new pictures that the poster can't see.

    Events need no such check, as they only quote texts that were checked when saved.
    """
    for in_note, targets in targets_of(entry).items():
        if targets or not is_new:
            source = {"entry": entry, "in_note": in_note}
            if entry.kind == Entry.Kind.POST and not as_stored:
                _send_pictures(change, _new_pictures(targets, source))
            _refer(change, targets, source)


def _refer(change: Change, targets: set[Target], source: dict[str, Any]) -> None:
    rows = Reference.objects.filter(**source)
    held = {Target(*target): pk for pk, *target in rows.values_list("pk", *Target._fields)}
    if gone := [pk for target, pk in held.items() if target not in targets]:
        rows.filter(pk__in=gone).delete()
    Reference.objects.bulk_create(
        Reference(campaign=change.campaign, **target._asdict(), **source)
        for target in targets - held.keys()
    )


def _new_pictures(targets: set[Target], source: dict[str, Any]) -> set[str]:
    keys = {key for kind, key, _name in targets if kind == PICTURE}
    held = Reference.objects.filter(kind=PICTURE, **source).values_list("target", flat=True)
    return keys and keys - set(held)


def _send_pictures(change: Change, keys: set[str]) -> None:
    """Refuses pictures that the viewer cannot see, since posting one would grant access to it."""
    pictures = Picture.objects.filter(key__in=keys)
    if missing := keys - {p.key for p in pictures if sees_picture(change.viewer, p)}:
        raise Refusal(
            "no_picture",
            _(
                "The picture %(address)s has been deleted, or is not yours to show here. "
                "Take it out of the text, or add it anew."
            ),
            address=picture_address(min(missing)),
        )
    pictures.update(sent=True)
