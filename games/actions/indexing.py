"""Noting a text's words, [[links]] and pictures as it is saved."""

from collections.abc import Iterator
from html import escape
from typing import Any

from games.access.visibility import sees_picture, visible_versions
from games.actions.change import Change
from games.markup.addresses import picture_address
from games.markup.prose import stored_page, stored_prose
from games.markup.rendered import linked_names, picture_keys, plain, without_spoilers
from games.markup.words import link_key, stems
from games.models import (
    Campaign,
    Character,
    Clue,
    Entry,
    Handout,
    Map,
    Note,
    Page,
    Picture,
    Pin,
    Place,
    Prep,
    Reference,
    WorldText,
)
from games.queries.search import tells_a_clue
from games.rules.refusal import Refusal
from games.rules.translatable import _

Owner = Page | Character | Place | Map | Pin | Handout | Clue | Prep | Note | Campaign
Target = tuple[str, str]  # A reference's kind and key.
PICTURE, LINK = Reference.Kind.PICTURE, Reference.Kind.LINK


def index_text(change: Change, owner: Owner, as_stored: bool = False) -> None:
    """Unless it is `as_stored`, whoever saves it must be able to see each picture that they add."""
    if isinstance(owner, Character) and owner.status == Character.Status.DRAFT:
        return
    name = "" if isinstance(owner, Pin | Clue | Prep | Note | Campaign) else str(owner)
    kind = "world" if isinstance(owner, Campaign) else owner._meta.model_name
    of_owner: dict[str, Any] = {str(kind): owner}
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
                "shown": "" if isinstance(owner, Map) else plain(without_spoilers(html)),
            },
        )
        # Showing a picture opens it to the GMs, who do not read a player's own notes.
        targets = {t for t in _targets(html) if t[0] == LINK or not isinstance(owner, Note)}
        source = {"text": text}
        if not as_stored:
            keys = _new_pictures(targets, source)
            _send_pictures(change, keys - _in_history(change, owner, keys))
        _refer(change, targets, source)


def _in_history(change: Change, owner: Owner, keys: set[str]) -> set[str]:
    """Whoever may read an earlier version of a page may bring its pictures back."""
    if not (keys and isinstance(owner, Page)):
        return set()
    versions = visible_versions(change.viewer, owner).filter(body__contains=min(keys))
    return {key for old in versions[:3] for key in picture_keys(stored_page(old.body))}


def _parts(owner: Owner, campaign_id: int) -> list[str]:
    """Its HTML and, if it can have one, that of its secret part."""
    match owner:
        case Page():
            return [stored_page(text, campaign_id) for text in (owner.body, owner.gm_part)]
        case Character():
            texts = (owner.appearance, owner.biography, owner.gear, *owner.texts.values())
            shown = "".join(stored_prose(text, campaign_id) for text in texts)
            return [shown, stored_prose(owner.secret, campaign_id)]
        case Pin():
            return [escape(owner.label)]
        case Place() | Campaign():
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


def targets_of(entry: Entry) -> dict[bool, set[Target]]:
    """Those of its note to the GM are under True."""
    parts = {}
    if entry.kind == Entry.Kind.POST:
        parts = {False: entry.html + entry.ooc_html, True: entry.gm_note_html}
    elif tells_a_clue(entry):
        parts = {False: stored_prose(entry.data["text"])}
    elif "handout" in entry.data:
        parts = {False: stored_page(entry.data["body"])}
    return {in_note: set(_targets(html)) for in_note, html in parts.items()}


def note_references_of(change: Change, entry: Entry, is_new: bool = False) -> None:
    """An event only repeats a clue or a handout, whose pictures were vetted there."""
    for in_note, targets in targets_of(entry).items():
        if targets or not is_new:
            source = {"entry": entry, "in_note": in_note}
            if entry.kind == Entry.Kind.POST:
                _send_pictures(change, _new_pictures(targets, source))
            _refer(change, targets, source)


def _refer(change: Change, targets: set[Target], source: dict[str, Any]) -> None:
    rows = Reference.objects.filter(**source)
    held = {(kind, key): pk for pk, kind, key in rows.values_list("pk", "kind", "target")}
    if gone := [pk for target, pk in held.items() if target not in targets]:
        rows.filter(pk__in=gone).delete()
    Reference.objects.bulk_create(
        Reference(campaign=change.campaign, kind=kind, target=key, **source)
        for kind, key in targets - held.keys()
    )


def _new_pictures(targets: set[Target], source: dict[str, Any]) -> set[str]:
    keys = {key for kind, key in targets if kind == PICTURE}
    held = Reference.objects.filter(kind=PICTURE, **source).values_list("target", flat=True)
    return keys and keys - set(held)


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
