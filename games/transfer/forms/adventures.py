from typing import Any

from django import forms
from django.db.models import Case, When
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.forms import pickers
from games.forms.fields import LineField
from games.models import Campaign, Membership, Scene
from games.models.campaigns import GM_ROLES
from games.queries.paging import SHORTLIST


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
        scenes = campaign.scenes.filter(status__in=(Status.DRAFT, Status.OPEN, Status.CLOSED))
        drafts_last = Case(When(status=Status.DRAFT, then=1), default=0)
        listed = scenes.defer("play").order_by(drafts_last, "story_place", "position", "pk")
        # Of a long campaign, the latest scenes are likeliest to be the adventure.
        ticked = list(listed.reverse().values_list("pk", flat=True)[:SHORTLIST])
        super().__init__(data, initial={"title": campaign.title, "scenes": ticked})
        self.listed = listed
        pickers.offer(self, "scenes", listed, "title")
        run = Campaign.objects.filter(
            memberships__user=viewer.user,
            memberships__role__in=GM_ROLES,
            memberships__status=Membership.Status.ACTIVE,
        )
        self.fields["into"].queryset = run.exclude(pk=campaign.pk)  # type: ignore[attr-defined]

    def clean_scenes(self) -> list[Scene]:
        return list(self.listed.filter(pk__in=self.cleaned_data["scenes"]))
