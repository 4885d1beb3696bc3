"""An import is first written, in short transactions, to a staging campaign with no members."""

import time
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Max, Q

from games import kinds
from games.access.visibility import STORY_STATUSES
from games.actions import indexing
from games.actions.pictures import delete_files
from games.actions.scene import timeline
from games.markup.prose import imported_prose, tidy
from games.models import (
    Campaign,
    Entry,
    Import,
    Invite,
    Picture,
    Reaction,
    Reference,
    Revision,
    Roll,
    Scene,
    SearchText,
    WorldText,
)
from games.transfer.importing.budget import ENTRY_BYTES, WORLD, Budget

BATCH, BATCH_CHARACTERS = 200, 500_000
PAUSE = 0.02  # Seconds between transactions, so that other writers can take SQLite's lock.


def _movable() -> dict[str, Any]:
    direct = (kind for kind in kinds.KINDS.values() if kind.to_campaign == "campaign")
    return {kind.plural: kind.model for kind in direct} | {"pictures": Picture}


def stage_beside(job: Import, target: Campaign) -> Campaign:
    shared = ("title", "ruleset", "language", "rule_settings", "limits")
    with transaction.atomic():
        staging = Campaign.objects.create(**{name: getattr(target, name) for name in shared})
        job.set(staging=staging)
    return staging


def contents(staging: Campaign) -> dict[str, list[Any]]:
    def ids(model: Any) -> list[Any]:
        rows = model.objects.filter(campaign=staging).order_by("pk").values_list("pk", flat=True)
        return [pk if isinstance(pk, int) else str(pk) for pk in rows]

    return {name: ids(model) for name, model in _movable().items()}


def move_in(staging: Campaign, target: Campaign) -> None:
    models: list[Any] = [*_movable().values(), Invite, WorldText, Reference]
    for model in models:
        model.objects.filter(campaign=staging).update(campaign=target)
    staging.delete()


def move_out(staging: Campaign, source: Campaign, made: dict[str, Any]) -> None:
    """Undoes an import by moving its rows to a hidden campaign. Pictures still in use stay."""
    for name, model in _movable().items():
        model._default_manager.filter(pk__in=made[name]).update(campaign=staging)
    for kind in kinds.searched():
        moved = {f"{kind.name}__in": kind.rows(staging)}
        WorldText.objects.filter(campaign=source, **moved).delete()
    pictures = Reference.objects.filter(campaign=source, kind=Reference.Kind.PICTURE)
    shown = pictures.exclude(entry__scene__campaign=staging).values("target")
    borrowed = Q(pk__in=shown) | Q(pk__in=source.maps.values("picture"))
    borrowed |= Q(file__in=source.characters.values("portrait"))
    borrowed |= Q(file__in=source.scenes.values("picture"))
    source.pages.filter(parent__campaign=staging).update(parent=None)
    staging.pictures.filter(borrowed).update(campaign=source)


def discard(job: Import) -> None:
    if not (staging := Campaign.objects.filter(staged_by=job).first()):
        return
    if job.state != Import.State.UNDOING:
        delete_files(
            name for pair in staging.pictures.values_list("file", "whole") for name in pair
        )
    for scene in staging.scenes.values_list("pk", flat=True):
        while batch := list(Entry.objects.filter(scene=scene).values_list("pk", flat=True)[:BATCH]):
            Entry.objects.filter(pk__in=batch).delete()
            time.sleep(PAUSE)
    staging.delete()
    job.staging = None


def note_ends(scene_id: int) -> None:
    entries = Entry.objects.filter(scene=scene_id)

    def last(condition: Q) -> int:
        return int(entries.filter(condition).aggregate(last=Max("seq", default=0))["last"])

    ends = {"last_public": last(Q(public=True)), "last_post": last(Q(kind=Entry.Kind.POST))}
    Scene.objects.filter(pk=scene_id).update(**ends)
    # A scene that comes with no place in the story takes the one that its first entry gives it.
    unplaced = Scene.objects.filter(pk=scene_id, story_place=0, status__in=STORY_STATUSES)
    first = (
        entries.filter(data__event="opened").order_by("seq").first()
        or entries.order_by("seq").first()
    )
    unplaced.update(story_place=first.seq if first else 0)


def index_world(staging: Campaign, budget: Budget) -> None:
    for kind in kinds.searched():
        # Skip the campaign's own description, which is indexed for search when the import ends.
        if kind.model is not Campaign:
            rows = kind.rows(staging)
            indexing.index_stored(staging, rows, lambda size: budget.spend_on_text(size, WORLD))


def _stored_bytes(*rows: Entry | Roll | Revision | Reaction) -> int:
    values = (value for row in rows for value in vars(row).values())
    texts = (str(value) for value in values if value and isinstance(value, str | list | dict))
    return ENTRY_BYTES * len(rows) + sum(len(text.encode()) for text in texts)


@dataclass
class EntryWriter:
    """Saves entries in batches. Rendering and indexing happen outside the transaction."""

    budget: Budget
    staging: Campaign
    home_id: int
    entries: list[Entry] = field(default_factory=list)
    attached: list[Any] = field(default_factory=list)
    size: int = 0

    def render(self, entry: Entry, **texts: str) -> None:
        for name, text in texts.items():
            setattr(entry, name, tidy(text))
            html = "html" if name == "body" else f"{name}_html"
            setattr(entry, html, imported_prose(text, self.home_id))

    def add(self, entry: Entry, *rows: Roll | Revision | Reaction, bound_for: int = 0) -> None:
        """Queues an imported entry for saving. `bound_for` is an existing scene to add it to."""
        self.budget.spend_on_text(_stored_bytes(entry, *rows), bound_for or entry.scene_id)
        scene, entry.scene_id = entry.scene_id, bound_for or entry.scene_id
        self.attached += [*rows, *timeline.search_rows(self.home_id, entry)]
        entry.scene_id = scene
        self.attached += [
            Reference(campaign=self.staging, entry=entry, in_note=in_note, **target._asdict())
            for in_note, targets in indexing.targets_of(entry).items()
            for target in targets
        ]
        self.entries.append(entry)
        self.size += len(entry.body) + len(entry.gm_note) + len(str(entry.data))
        if len(self.entries) >= BATCH or self.size >= BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        with transaction.atomic():
            Entry.objects.bulk_create(self.entries)
            models: tuple[Any, ...] = (Roll, Revision, Reaction, SearchText, Reference)
            for model in models:
                model.objects.bulk_create(row for row in self.attached if type(row) is model)
            job = self.budget.job
            job.set(progress=job.progress + len(self.entries))
        self.entries, self.attached, self.size = [], [], 0
        time.sleep(PAUSE)
