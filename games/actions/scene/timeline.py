from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import connection

from games.actions import chats, indexing
from games.actions.change import Change
from games.markup.rendered import plain
from games.markup.words import stems
from games.models import Character, Entry, FaceCount, Roll, Scene, SearchText
from games.queries.roster import roster
from games.queries.search import searchable_text
from games.rules.moves import Event

IMPORT_UNDONE = "import_undone"


def add_entry(
    change: Change, scene: Scene, kind: str, readers: Iterable[int] | None = None, **fields: Any
) -> Entry:
    """Adds an entry to a scene. If `readers` is given, only they and the GMs see it."""
    tick = change.tick()
    entry = Entry.objects.create(
        scene=scene,
        seq=tick,
        changed=tick,
        kind=kind,
        author_id=change.viewer.user_id,
        created=change.now,
        public=readers is None,
        readers="" if readers is None else Entry.pack_readers(readers),
        **fields,
    )
    newest = {}
    if entry.public:
        newest["last_public"] = tick
    if kind == Entry.Kind.POST:
        newest["last_post"] = tick
    if newest:
        Scene.objects.filter(pk=scene.pk).update(**newest)
        vars(scene).update(newest)
    if kind != Entry.Kind.ROLL:
        index(change, entry)
    announce(change, entry)
    chats.about_entry(change, entry)
    return entry


def add_event(
    change: Change,
    scene: Scene,
    name: str,
    character: Character | None = None,
    readers: Iterable[int] | None = None,
    **data: Any,
) -> Entry:
    data = {"event": name, **data}
    return add_entry(change, scene, Entry.Kind.EVENT, readers, character=character, data=data)


def add_roll(change: Change, entry: Entry, **fields: Any) -> None:
    number = None
    if entry.public and not entry.scene.private and entry.scene.status != Scene.Status.DRAFT:
        number = change.campaign.rolls_numbered = change.campaign.rolls_numbered + 1
        change.campaign.save(update_fields=["rolls_numbered"])
    roll = Roll.objects.create(entry=entry, campaign=change.campaign, number=number, **fields)
    count_faces([roll])
    index(change, entry)


def count_faces(rolls: Iterable[Roll]) -> None:
    faces: Counter[tuple[int, bool, int, int]] = Counter()
    for roll in rolls:
        for die in roll.dice:
            if die["sides"] <= FaceCount.MOST_SIDES:
                sides = FaceCount.sides_of(die, roll.formula)
                faces[roll.campaign_id, roll.number is not None, sides, die["face"]] += 1
    # Counts how often each die face came up. Raw SQL, as the ORM's upsert cannot add to a value.
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO games_facecount (campaign_id, numbered, sides, face, count) "
            "VALUES (%s, %s, %s, %s, %s) ON CONFLICT (campaign_id, numbered, sides, face) "
            "DO UPDATE SET count = games_facecount.count + excluded.count",
            [(*face, count) for face, count in faces.items()],
        )


def add_rule_event(
    change: Change, scene: Scene, event: Event, character: Character | None
) -> Entry:
    readers = player_of(character) if event.private else None
    data, by = dict(event.data), {"by": event.by} if event.by else {}
    # A step block is the same for all readers, so private events stay out of it.
    shown_under = 0 if event.private else event.shown_under
    fields = {"character": character, "step_id": event.step_id, "shown_under": shown_under}
    if event.kind == "roll":
        entry = add_entry(change, scene, Entry.Kind.ROLL, readers, data=by, **fields)
        add_roll(change, entry, **(data if "dice" in data else _with_dice(**data)))
        return entry
    if step_id := data.get("strikes"):
        for entry in scene.entries.filter(step_id=step_id, struck=False).order_by("seq"):
            touch(change, entry, struck=True)
    data = {"event": event.kind, **data, **by}
    return add_entry(change, scene, Entry.Kind.EVENT, readers, data=data, **fields)


def _with_dice(
    sides: int, faces: list[int], marks: list[str], shift: int, exploded: list[int], **fields: Any
) -> dict[str, Any]:
    dice = [
        {"sides": sides, "face": face, "shown": str(face + shift), "mark": mark}
        | ({"exploded": True} if place in exploded else {})
        for place, (face, mark) in enumerate(zip(faces, marks, strict=True))
    ]
    return {**fields, "dice": dice}


def resend_step_block(change: Change, scene: Scene, step_id: int) -> None:
    """Makes open pages reload the block of a step or check that ended without a new entry."""
    entries = Entry.objects.filter(scene=scene, shown_under=step_id, shown_under__gt=0)
    if last := entries.order_by("seq").last():
        touch(change, last)


def mark_block_changed(scene: Scene, entry: Entry) -> None:
    """Has a step that is under way drawn again, as its block is cached by the newest entry."""
    scene.last_public = entry.changed
    scene.save(update_fields=["last_public"])


def player_of(character: Character | None) -> list[int]:
    return [character.player_id] if character and character.player_id else []


def touch(change: Change, entry: Entry, *, only: set[int] | None = None, **fields: Any) -> None:
    """Saves an entry and reloads it on open pages. `only` limits that to those users and GMs."""
    fields["changed_openly"] = None if only is None else entry.changed_openly or entry.changed
    for name, value in {**fields, "changed": change.tick()}.items():
        setattr(entry, name, value)
    entry.save(update_fields=[*fields, "changed"])
    announce(change, entry, only)


def announce(change: Change, entry: Entry, only: set[int] | None = None) -> None:
    if only is None and entry.public:
        change.update_pages(entry.scene)
        if entry.gm_note or entry.hidden:
            # The HTML broadcast to everyone omits GM notes and hidden posts' text,
            # so tell the author's and the GMs' pages to fetch the full entry.
            announce(change, entry, only={entry.author_id or 0})
    else:
        readers = entry.reader_ids if only is None else only
        change.update_pages(entry.scene, readers | roster(change.campaign).gm_ids)


def index(change: Change, entry: Entry) -> None:
    for row in search_rows(change.campaign.pk, entry):
        row.save()
    indexing.note_references_of(change, entry, is_new=True)


def reindex(change: Change, entry: Entry) -> None:
    """Reindexes an entry. Unchanged rows keep their ids, so hit order reveals no secret edit."""
    stored = SearchText.objects.filter(entry=entry)
    wanted = {row.is_note: row for row in search_rows(change.campaign.pk, entry)}
    for row in stored:
        if row.is_note in wanted and wanted[row.is_note].terms == row.terms:
            del wanted[row.is_note]
        else:
            row.delete()
    for row in wanted.values():
        row.save()
    indexing.note_references_of(change, entry)


def search_rows(campaign_id: int, entry: Entry) -> Iterator[SearchText]:
    scopes = {"g": campaign_id, "s": entry.scene_id, "c": entry.character_id}
    tags = [SearchText.scope(kind, pk) for kind, pk in scopes.items() if pk]
    for is_note, text in ((False, searchable_text(entry)), (True, plain(entry.gm_note_html))):
        if words := stems(text):
            yield SearchText(entry=entry, is_note=is_note, terms=" ".join(words + tags))


def has_story(scene: Scene) -> bool:
    posts = scene.entries.filter(kind=Entry.Kind.POST, public=True, hidden=False)
    return posts.exclude(body="").exists()
