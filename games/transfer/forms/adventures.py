from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.forms import pickers
from games.forms.fields import LineField
from games.models import Campaign, Membership, Scene
from games.models.campaigns import GM_ROLES


class AdventureForm(forms.Form):
    title = LineField(label=_("Title"), max_length=120)
    scenes = forms.TypedMultipleChoiceField(
        coerce=int, label=_("Scenes"), widget=forms.CheckboxSelectMultiple
    )
    whole_world = forms.BooleanField(
        label=_("Take all the pages, maps, handouts and NPCs"),
        required=False,
        help_text=_("Otherwise it has those of the scenes, and all that their links lead to."),
    )
    into = forms.ModelChoiceField(
        Campaign.objects.none(), label=_("Where to"), required=False, empty_label=_("A file")
    )

    def __init__(self, data: Any, viewer: Viewer) -> None:
        campaign, Status = viewer.campaign, Scene.Status
        super().__init__(data, initial={"title": campaign.title})
        scenes = campaign.scenes.filter(status__in=(Status.DRAFT, Status.OPEN, Status.CLOSED))
        listed = scenes.defer("play").order_by("position", "pk")
        self.offered = pickers.offer(self, "scenes", listed, "title")
        if not hasattr(self, "finder"):
            self.initial["scenes"] = [scene.pk for scene in self.offered]
        run = Campaign.objects.filter(
            memberships__user=viewer.user,
            memberships__role__in=GM_ROLES,
            memberships__status=Membership.Status.ACTIVE,
        )
        self.fields["into"].queryset = run.exclude(pk=campaign.pk)  # type: ignore[attr-defined]

    def clean_scenes(self) -> list[Scene]:
        return [scene for scene in self.offered if scene.pk in self.cleaned_data["scenes"]]
