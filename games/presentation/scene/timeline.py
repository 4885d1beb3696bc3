from collections.abc import Sequence
from dataclasses import replace

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.models import Campaign, Scene
from games.presentation.scene import steps
from games.presentation.scene.entries import each_entry_html
from games.queries import timeline
from games.queries.memo import cached_until_change, entries_html
from games.queries.snapshot import scene_snapshot
from games.queries.timeline import EntryHeader
from games.rules import engine

_GONE = '<article id="e{}" data-kind="gone" data-changed="{}" hidden></article>'


def timeline_html(
    viewer: Viewer,
    scene: Scene,
    headers: Sequence[EntryHeader],
    story_only: bool = False,
    read: int | None = None,
) -> SafeString:
    """Render a timeline, with times in UTC. A finished step's entries become one step block.

    Steps in progress are omitted, as another region shows them. Such a step may have ended since
    the scene was read, so the page's cursor must not pass that read's tick, or its block is missed.
    A block that comes after the tick `read` is marked as unread, which keeps it from folding.
    """
    in_blocks = [] if story_only else [header for header in headers if header.shown_under]
    alone = [h for h in headers if h.kind != timeline.GONE and (story_only or not h.shown_under)]
    html: dict[int, str] = dict(each_entry_html(viewer, alone, story_only))
    html |= {h.id: _GONE.format(h.seq, h.changed) for h in headers if h.kind == timeline.GONE}
    if places := {header.shown_under: header for header in in_blocks}:
        for step_id in engine.under_way(scene_snapshot(viewer.campaign, scene).play):
            places.pop(step_id, None)
    if places:
        html |= _blocks_html(viewer.campaign, scene, places)
    for block in (h for h in places.values() if read is not None and h.seq > read and h.id in html):
        html[block.id] = _with_class(html[block.id], "unread")
    if remarks := [header for header in alone if header.answers]:
        homes: dict[int | None, int] = {h.seq: h.seq for h in alone}
        homes |= {h.seq: places[h.shown_under].seq for h in in_blocks if h.shown_under in places}
        for remark in (h for h in remarks if h.answers in homes):
            html[remark.id] = _with_class(html[remark.id], "under")
        headers = sorted(headers, key=lambda h: (homes.get(h.answers, h.seq), h.answers in homes))
    return mark_safe("".join(html.get(header.id, "") for header in headers))


def _with_class(element: str, name: str) -> str:
    """Adds what depends on the reader, or on the rest of the page, to an entry's shared HTML."""
    return element.replace(' class="', f' class="{name} ', 1)


def _blocks_html(
    campaign: Campaign, scene: Scene, places: dict[int, EntryHeader]
) -> dict[int, SafeString]:
    """Each step block's HTML, by the id of the entry at whose position the block is shown."""
    slot = ("blocks", scene.pk, *places)
    headers = cached_until_change(campaign, slot, lambda: timeline.on_blocks(scene, places))
    changed = {h.shown_under: h.changed for h in sorted(headers, key=lambda h: h.changed)}
    appearance = (campaign.appearance_tick, translation.get_language())
    keys = {step: ("block", places[step].id, changed[step], appearance) for step in changed}

    def render(step_ids: list[int]) -> dict[int, SafeString]:
        html, wanted = {}, [header for header in headers if header.shown_under in step_ids]
        for step, records in steps.records_of(campaign, scene, wanted).items():
            block = replace(steps.finished_block(campaign, step, records), seq=places[step].seq)
            html[step] = render_to_string("entries/step.html", {"step": block})
        return html

    found = entries_html.html(campaign, keys, render)
    return {places[step].id: mark_safe(html) for step, html in found.items()}
