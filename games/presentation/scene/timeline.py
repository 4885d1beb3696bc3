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
from games.queries.memo import cached_until_change, fragments
from games.queries.snapshot import scene_snapshot
from games.queries.timeline import EntryHeader
from games.rules import engine


def timeline_html(viewer: Viewer, scene: Scene, headers: Sequence[EntryHeader]) -> SafeString:
    """Render a timeline, with times in UTC. A finished step's entries become one step block.

    Steps in progress are omitted, as another region shows them. Such a step may have ended since
    the scene was read, so the page's cursor must not pass that read's tick, or its block is missed.
    """
    html = each_entry_html(viewer, [header for header in headers if not header.shown_under])
    if places := {header.shown_under: header for header in headers if header.shown_under}:
        for step_id in engine.under_way(scene_snapshot(viewer.campaign, scene).play):
            places.pop(step_id, None)
    if places:
        html |= _blocks_html(viewer.campaign, scene, places)
    return mark_safe("".join(html.get(header.id, "") for header in headers))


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
        for step, records in steps.records_of(campaign, wanted).items():
            block = replace(steps.finished_block(campaign, step, records), seq=places[step].seq)
            html[step] = render_to_string("entries/step.html", {"step": block})
        return html

    found = fragments.html(campaign, keys, render)
    return {places[step].id: mark_safe(html) for step, html in found.items()}
