from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F, QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.actions.scene import closing, moves
from games.actions.scene.closing import closing_facts
from games.actions.scene.move_facts import play_facts
from games.actions.scene.post_edits import post_facts
from games.actions.versions import Facts
from games.forms.scenes import CloseForm
from games.markup.rendered import plain
from games.models import Entry, Report, Scene, Stake
from games.moderation.actions import moderation
from games.moderation.admin import queue
from games.moderation.admin.base import Moderated
from games.moderation.admin.commands import Command
from games.moderation.admin.site import site
from games.queries.search import matching
from games.rules import engine

_OnPost = partial(Command, facts=post_facts)


def _play(scene: Scene) -> Facts:
    return play_facts(scene.campaign, scene)


def _rewinds(scene: Scene) -> bool:
    return any(move.rewinds for move in engine.move_types(scene.campaign.ruleset).values())


def _closing(rows: list[Any]) -> dict[str, forms.Field]:
    stakes = Stake.objects.filter(scene__in=rows, settled=False).select_related("scene__campaign")
    fields = dict(CloseForm().fields)
    if stakes:
        choices = [(s.pk, f"{s.character}: {s.worded(s.scene.campaign.sheet)}") for s in stakes]
        fields["came_true"] = forms.TypedMultipleChoiceField(
            label=_("What came true"),
            choices=choices,
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
    return fields


@admin.register(Scene, site=site)
class SceneAdmin(Moderated):
    list_display = ("title", "status", "private", "gm", "campaign")
    list_select_related = ("campaign", "gm")
    list_filter = ("status",)
    search_fields = ("title", "place")
    fields = (
        *("title", "campaign", "status", "private", "place", "scale"),
        *("rolls", "risk", "goal", "likely_conflicts"),
    )
    commands = (
        *queue.APPLICATIONS.commands_when(lambda scene: scene.is_application),
        Command(
            "call_off",
            _("Call the conflict off"),
            moves.call_off,
            facts=_play,
            fits=lambda scene: scene.play.get("conflict"),
        ),
        Command(
            "rewind",
            _("Rewind the latest step or check"),
            moves.rewind_latest,
            needs_reason=True,
            facts=_play,
            fits=lambda scene: scene.is_open and _rewinds(scene),
        ),
        Command(
            "close",
            _("Close the scene"),
            closing.close_scene,
            fields=_closing,
            facts=lambda scene: closing_facts(scene.campaign, scene),
            fits=lambda scene: scene.is_open,
        ),
        Command(
            "reopen",
            _("Reopen the scene"),
            closing.reopen_scene,
            fits=lambda scene: scene.status == "closed",
        ),
    )

    def get_fields(self, request: Any, obj: Any = None) -> Any:
        if obj and not obj.campaign.rules.has_conflicts:
            return [name for name in self.fields if name not in ("rolls", "likely_conflicts")]
        return self.fields

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        return super().get_queryset(request).exclude(status=Scene.Status.TALK)


@admin.register(Entry, site=site)
class PostAdmin(Moderated):
    campaign_of_each = F("scene__campaign")
    list_display = ("opening", "author", "scene", "created", "secret", "hidden")
    list_select_related = ("author", "scene")
    list_filter = ("hidden",)
    search_fields = ("body",)
    fields = ("scene", "author", "character", "created", "hidden", "body", "ooc", "gm_note")
    commands = (
        _OnPost("hide", _("Hide the post"), moderation.hide_post, fits=lambda row: not row.hidden),
        _OnPost("restore", _("Restore"), moderation.restore_post, fits=lambda row: row.hidden),
    )

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        return super().get_queryset(request).filter(kind=Entry.Kind.POST)

    def get_search_results(
        self, request: Any, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return (matching(queryset, search_term) if search_term else queryset), False

    @admin.display(description=_("Secret"))
    def secret(self, entry: Entry) -> str:
        return "" if entry.public else gettext("Secret")

    @admin.display(description=_("text"))
    def opening(self, entry: Entry) -> str:
        return Truncator(plain(entry.html or entry.ooc_html or entry.gm_note_html)).chars(90)


@admin.register(Report, site=site)
class ReportAdmin(Moderated):
    campaign_of_each = Report.objects.campaign_of_each()
    list_display = ("reason", "entry", "reporter", "created", "settled")
    list_select_related = ("entry", "reporter")
    list_filter = ("settled",)
    fields = ("entry", "reporter", "reason", "settled", "verdict")
    commands = queue.REPORTS.commands_when(lambda report: not report.settled)
