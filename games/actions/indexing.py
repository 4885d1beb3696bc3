"""Noting a text's words, [[links]] and pictures as it is saved."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from games.access.visibility import sees_picture
from games.actions.change import Change
from games.markup.addresses import picture_address
from games.markup.prose import stored_page, stored_prose
from games.markup.rendered import linked_names, picture_keys, plain, without_spoilers
from games.markup.words import link_key, stems
from games.models import (
    Character,
    Clue,
    Entry,
    Handout,
    Map,
    Note,
    Page,
    Picture,
    Place,
    Prep,
    Reference,
    WorldText,
)
from games.queries.search import tells_a_clue
from games.rules.refusal import Refusal
from games.rules.translatable import _

Owner = Page | Character | Place | Map | Handout | Clue | Prep | Note
Target = tuple[str, str]  # A reference's kind and key.
PICTURE, LINK = Reference.Kind.PICTURE, Reference.Kind.LINK


def index_text(change: Change, owner: Owner, as_stored: bool = False) -> None:
    """Unless it is `as_stored`, whoever saves it must be able to see each picture that they add."""
    if isinstance(owner, Character) and owner.status == Character.Status.DRAFT:
        return
    name = "" if isinstance(owner, Clue | Prep | Note) else str(owner)
    of_owner: dict[str, Any] = {owner._meta.model_name or "": owner}
    for is_secret, html in enumerate(_parts(owner, change.campaign.pk)):
        title = "" if is_secret else name
        # A secret part has a row even while it is empty, so that writing one leaves no trace.
        text, _created = WorldText.objects.update_or_create(
            campaign=change.campaign,
            is_secret_part=bool(is_secret),
            **of_owner,
            defaults={
                "link_key": title and link_key(title),
                "terms": " ".join(["", *stems(f"{title} {plain(html)}"), ""]),
                "shown": plain(without_spoilers(html)),
            },
        )
        # Showing a picture opens it to the GMs, who do not read a player's own notes.
        targets = {t for t in _targets(html) if t[0] == LINK or not isinstance(owner, Note)}
        _refer(change, targets, vet=not as_stored, text=text)


def _parts(owner: Owner, campaign_id: int) -> list[str]:
    """Its HTML and, if it can have one, that of its secret part."""
    match owner:
        case Page():
            return [stored_page(text, campaign_id) for text in (owner.body, owner.gm_part)]
        case Character():
            texts = (owner.appearance, owner.biography, owner.gear, *owner.texts.values())
            shown = "".join(stored_prose(text, campaign_id) for text in texts)
            return [shown, stored_prose(owner.secret, campaign_id)]
        case Place():
            return [stored_prose(owner.description, campaign_id)]
        case Map():
            return [stored_prose(f"![]({picture_address(owner.picture_id)})")]
        case Handout():
            return [stored_page(owner.body, campaign_id)]
        case Prep():
            return [stored_page(owner.text, campaign_id)]
    return [stored_prose(owner.text, campaign_id)]


def _targets(html: str) -> Iterator[Target]:
    yield from ((PICTURE, key) for key in picture_keys(html))
    yield from ((LINK, link_key(name)) for name in linked_names(html))


def note_references_of(change: Change, entry: Entry, is_new: bool = False) -> None:
    """An event only repeats a clue or a handout, whose pictures were vetted there."""
    if entry.kind == Entry.Kind.POST:
        parts = {False: entry.html + entry.ooc_html, True: entry.gm_note_html}
    elif tells_a_clue(entry):
        parts = {False: stored_prose(entry.data["text"])}
    elif "handout" in entry.data:
        parts = {False: stored_page(entry.data["body"])}
    else:
        return
    for in_note, html in parts.items():
        if (targets := set(_targets(html))) or not is_new:
            _refer(change, targets, entry.kind == Entry.Kind.POST, entry=entry, in_note=in_note)


def _refer(change: Change, targets: set[Target], vet: bool, **source: object) -> None:
    rows = Reference.objects.filter(Q(**source))
    held = {(kind, key): pk for pk, kind, key in rows.values_list("pk", "kind", "target")}
    added = targets - held.keys()
    if vet and (keys := {key for kind, key in added if kind == PICTURE}):
        _send_pictures(change, keys)
    if gone := [pk for target, pk in held.items() if target not in targets]:
        rows.filter(pk__in=gone).delete()
    Reference.objects.bulk_create(
        Reference(campaign=change.campaign, kind=kind, target=key, **source) for kind, key in added
    )


def _send_pictures(change: Change, keys: set[str]) -> None:
    """Or knowing a picture's address would be enough to open it, by posting that address."""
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
