from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.actions.casting import castable
from games.actions.pictures import store_picture
from games.actions.scenes import SceneEdit
from games.forms import sent
from games.forms.fields import NamesField, OnlyChanges, ProseField, TextBox, TextField
from games.forms.pictures import PictureField, upload_from
from games.models import Clue, Investigation, Scene


class SceneForm(OnlyChanges, forms.ModelForm[Scene]):
    cast = forms.TypedMultipleChoiceField(
        label=_("Characters"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    investigation = forms.ModelChoiceField(
        Investigation.objects.none(),
        required=False,
        empty_label=None,
        help_text=_("Its clues go to that case board."),
    )
    upload = PictureField(label=_("Picture"), longest_side=1600)
    remove_picture = forms.BooleanField(label=_("Remove the picture"), required=False)
    as_draft = forms.BooleanField(
        label=_("Keep it as a draft that only the GMs see"), required=False
    )
    field_order = ["title", "place", "cast", "scale", "rolls", "risk", "goal", "likely_conflicts"]

    class Meta:
        model = Scene
        fields = ["title", "place", "scale", "rolls", "risk", "goal", "likely_conflicts", "private"]
        field_classes = dict.fromkeys(("risk", "goal", "likely_conflicts"), TextField)
        widgets = {name: TextBox(2) for name in field_classes}

    def __init__(self, data: Any, files: Any, viewer: Viewer, scene: Scene | None = None) -> None:
        self.viewer = viewer
        offered, self.is_new = castable(viewer, scene), scene is None
        if scene:
            cast = list(scene.presences.filter(inside=True).values_list("character", flat=True))
            initial = {**model_to_dict(scene, [*self.Meta.fields, "investigation"]), "cast": cast}
        else:
            initial = {
                "cast": [
                    c.pk for c in offered if not c.is_npc and viewer.shares_secrets_of(c.player_id)
                ]
            }
        super().__init__(data, files, initial=initial)
        self.fields["cast"].choices = [  # type: ignore[attr-defined]
            (c.pk, f"{c.name} ({_('NPC')})" if c.is_npc else c.name) for c in offered
        ]
        arcs = viewer.campaign.investigations.order_by("-pk")
        if scene and viewer.is_gm and len(arcs) > 1:
            self.fields["investigation"].queryset = arcs  # type: ignore[attr-defined]
            self.fields["investigation"].label = gettext(viewer.campaign.rules.arc_name)
        else:
            del self.fields["investigation"]
        if not viewer.campaign.rules.has_conflicts:
            del self.fields["rolls"], self.fields["likely_conflicts"]
            self.fields["goal"].help_text = ""
        if scene or not viewer.is_gm:
            del self.fields["as_draft"]
        if not (scene and scene.picture):
            del self.fields["remove_picture"]

    def plan(self) -> SceneEdit:
        data, changed = self.cleaned_data, self.cleaned_data if self.is_new else self.changes()
        fields = {name: data[name] for name in self.Meta.fields if name in changed}
        if changed.get("investigation"):
            fields["investigation"] = data["investigation"]
        shown = frozenset(() if self.is_new else sent.numbers(self.data, "initial-cast"))  # type: ignore[arg-type]
        return SceneEdit(
            fields,
            frozenset(data["cast"]) - shown,
            shown - frozenset(data["cast"]),
            store_picture(self.viewer, upload_from(data, "upload"), "scenes"),
        )


class CloseForm(forms.Form):
    waive = forms.BooleanField(label=_("Waive the narration that is still owed"), required=False)
    despite_clues = forms.BooleanField(
        label=_("Close even with a key clue unfound"), required=False
    )
    despite_searches = forms.BooleanField(
        label=_("Close even with a search unanswered"),
        required=False,
        help_text=_("Whoever searched is told that they find nothing more."),
    )


class ClueForm(forms.ModelForm[Clue]):
    text = ProseField(label=_("What they learn"), max_length=5000)
    found_by = NamesField(
        label=_("Found with"),
        widget=forms.TextInput({"list": "fields"}),
        help_text=_("Fields of knowledge, separated by commas. Any one of them finds it."),
    )

    class Meta:
        model = Clue
        fields = ["scene", "text", "found_by", "spot", "is_key", "ask_first"]
        help_texts = {
            "is_key": _("The story depends on it. You are warned if it may be missed."),
            "ask_first": _("The search comes to you as a question, instead of finding it at once."),
        }
