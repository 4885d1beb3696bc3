from typing import Any

from django.contrib import admin
from django.db.models import F
from django.forms import Select
from django.utils.translation import gettext_lazy as _

from games.access.viewer import as_moderator, moderated_campaigns
from games.actions import clues
from games.actions.change import commit_action
from games.actions.clues import clue_facts, revealing_facts
from games.actions.versions import Facts
from games.forms import sent
from games.forms.fields import TextBox
from games.forms.scenes import ClueForm
from games.models import Clue, Scene
from games.moderation.admin.base import Moderated
from games.moderation.admin.commands import Command
from games.moderation.admin.site import site
from games.queries.paging import shortlist
from games.views.respond import report_merge


class ShortlistedClueForm(ClueForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields["scene"]
        shown, _more = shortlist(field.queryset, "title", keep=[self.instance.scene_id or 0])
        field.widget = Select(choices=[(s.pk, f"{s.campaign}: {s}") for s in shown])
        # Use a plain text box, as the rich editor needs a campaign for uploads and none is chosen.
        self.fields["text"].widget = TextBox(4)


@admin.register(Clue, site=site)
class ClueAdmin(Moderated):
    campaign_of_each = F("scene__campaign")
    form = ShortlistedClueForm
    may_add = may_change = True
    ordering = ("-created",)
    list_display = ("__str__", "scene", "spot", "is_key", "found", "shared")
    list_select_related = ("scene",)
    list_filter = ("is_key", "shared")
    search_fields = ("text", "spot")
    commands = (
        Command("reveal", _("Reveal to everyone"), clues.share_clue, facts=revealing_facts),
        Command("delete", _("Delete the clue"), clues.delete_clue, facts=clue_facts),
    )

    def facts(self, row: Clue) -> Facts:
        return clue_facts(row)

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **options: Any) -> Any:
        form = super().get_form(request, obj, change, **options)
        scenes = Scene.objects.filter(campaign__in=moderated_campaigns(request.user)).exclude(
            status=Scene.Status.TALK
        )
        scenes = scenes.filter(campaign=obj.moderated) if obj else scenes
        field: Any = form.base_fields["scene"]
        field.queryset = scenes.select_related("campaign").order_by("-pk")
        return form

    def save_model(self, request: Any, obj: Clue, form: Any, change: bool) -> None:
        viewer = as_moderator(obj.scene.campaign_id, request.user)
        version = sent.version(request.POST)
        clue = Clue.objects.get(pk=obj.pk) if change else obj
        commit_action(viewer, clues.save_clue, clue, form.cleaned_data, version=version)
        report_merge(request, version)

    def save_related(self, *args: Any, **options: Any) -> None:
        """Skips Django's many-to-many save: this admin form never edits who has found the clue."""
