from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.forms.models import model_to_dict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, visible_characters
from games.actions.pictures import store_picture
from games.actions.scene.post_texts import Text
from games.actions.scene.scenes import SceneEdit
from games.forms import pickers
from games.forms.awards import EMPTY_STAKES, sent_stakes, stake_rows
from games.forms.fields import (
    LineField,
    NamesField,
    ProseField,
    TextBox,
    TextField,
    Ticks,
    TicksField,
    WritingBox,
    answered,
    unticked,
    was_ticked,
)
from games.forms.pictures import PictureField, upload_from
from games.models import Campaign, Character, Clue, Investigation, Scene, Stake, User
from games.models.labels import translated
from games.queries.roster import roster

LARGEST_PARTY = 12


class SceneForm(forms.ModelForm[Scene]):
    cast = forms.TypedMultipleChoiceField(  # type: ignore[call-arg]
        label=_("Characters"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        bound_field_class=Ticks,
    )
    investigation = forms.ModelChoiceField(
        Investigation.objects.none(),
        required=False,
        empty_label=None,
        help_text=_("Its clues go to that case board."),
    )
    upload = PictureField(label=_("Picture"))
    remove_picture = forms.BooleanField(label=_("Remove the picture"), required=False)
    as_draft = forms.BooleanField(
        label=_("Keep it as a draft that only the GMs see"), required=False
    )
    risk_kind = forms.TypedChoiceField(label=_("What is at risk"), coerce=int, required=False)
    body = ProseField(
        label=_("Opening post"),
        required=False,
        widget=WritingBox(8),
        help_text=_("Set the scene, and end on something for the heroes to answer."),
    )
    field_order = [
        *("title", "location", "place", "cast", "scale", "rolls", "body", "goal", "upload"),
        *("remove_picture", "likely_conflicts", "risk_kind", "risk", "gm", "investigation"),
    ]

    class Meta:
        model = Scene
        fields = [
            *("title", "location", "place", "scale", "rolls", "risk", "goal", "likely_conflicts"),
            *("gm", "private", "open_to_join", "gathering"),
        ]
        widgets = {name: TextBox(2) for name in ("risk", "goal", "likely_conflicts")}
        field_classes = dict.fromkeys(widgets, TextField) | {"title": LineField, "place": LineField}

    def __init__(self, data: Any, files: Any, viewer: Viewer, scene: Scene | None = None) -> None:
        self.viewer, self.is_new = viewer, scene is None
        campaign = viewer.campaign
        if scene:
            cast = list(scene.presences.filter(inside=True).values_list("character", flat=True))
            names = [*self.Meta.fields, "investigation", "risk_kind"]
            initial = {**model_to_dict(scene, names), "cast": cast}
        else:
            cast = _usual_cast(viewer)
            is_first = not campaign.scenes.filter(
                Q(status__in=STORY_STATUSES) | Q(gathering=True)
            ).exists()
            initial = {"cast": cast, "gm": viewer.user_id, "gathering": is_first}
        super().__init__(data, files, initial=initial)
        stakes = list(scene.stakes.filter(settled=False)) if scene else []
        heroes = self._offer_cast(cast, [stake.character_id for stake in stakes])
        self.stakes = stake_rows(data, campaign, heroes, stakes)
        self.suggestions = [*campaign.skill_list, *campaign.knowledge_list]
        self._offer("location", campaign.places.order_by("name"), at_least=1, empty_label="—")
        gms = User.objects.filter(pk__in=roster(campaign).gm_ids if viewer.is_gm else ())
        self._offer("gm", gms.order_by("username"), at_least=2, empty_label=_("all the GMs"))
        arcs = campaign.investigations.order_by("-pk")
        self.fields["investigation"].label = gettext(campaign.rules.arc_name)
        self._offer("investigation", arcs if scene and viewer.is_gm else arcs.none(), at_least=2)
        risks = campaign.rules.risks(campaign.chosen_settings, scene.risk_kind if scene else 0)
        pickers.offer_or_drop(self, "risk_kind", {pk: translated(n) for pk, n in risks.items()})
        # Rule S2 says what an application for a scene with conflicts must give.
        self.is_formal = campaign.rules.has_conflicts and not viewer.is_gm
        self.fields["place"].required = self.is_formal and "location" not in self.fields
        if "location" in self.fields:
            self.fields["place"].help_text = _("Choose above, describe it here, or both.")
        self.has_heroes = bool(heroes)
        used = {
            **dict.fromkeys(("rolls", "likely_conflicts"), campaign.rules.has_conflicts),
            "body": self.is_new,
            "as_draft": self.is_new and viewer.is_gm,
            "gathering": viewer.is_gm,
            "remove_picture": scene and scene.picture,
        }
        for name in (name for name, in_use in used.items() if not in_use):
            del self.fields[name]
        if "body" in self.fields and not viewer.is_gm:
            self.fields["body"].label = _("What you would like to play")
            self.fields["body"].help_text = _("Everyone who sees the scene will read it.")

    @property
    def folded(self) -> list[str]:
        upfront = {"title", "location", "place", "cast", "body" if self.is_new else "goal"}
        upfront |= {"scale", "rolls"} if self.is_formal else set()
        return [name for name in self.fields if name not in upfront]

    def _offer(self, name: str, rows: QuerySet[Any], at_least: int, **options: Any) -> None:
        if len(rows) < at_least:
            del self.fields[name]
            return
        vars(self.fields[name]).update(options, required=False)
        self.fields[name].queryset = rows  # type: ignore[attr-defined]

    def _offer_cast(self, cast: list[int], staked: list[int]) -> list[Character]:
        seen = visible_characters(self.viewer).only("name", "is_npc", "player")
        castable = seen.filter(Q(status=Character.Status.APPROVED) | Q(pk__in=cast))

        def label(character: Character) -> str:
            return f"{character.name} ({_('NPC')})" if character.is_npc else character.name

        rows = range(len(staked) + EMPTY_STAKES)
        whose = ",".join(f"#id_stakes-{row}-character" for row in rows)
        offered = pickers.offer(self, "cast", castable, "name", cast, label, also=whose)
        heroes = {*(c for c in offered if not c.is_npc), *seen.filter(pk__in=staked)}
        return sorted(
            heroes, key=lambda c: (c.pk not in cast, not self.viewer.owns(c.player_id), c.pk)
        )

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.stakes.is_valid()])

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if self.is_formal and not (
            data.get("place") or data.get("location") or "place" in self.errors
        ):
            self.add_error("place", self.fields["place"].error_messages["required"])

    def plan(self) -> SceneEdit:
        data = self.cleaned_data if self.is_new else answered(self)
        fields = {name: data[name] for name in self.Meta.fields if name in data}
        fields |= {n: data[n] for n in ("investigation", "risk_kind") if data.get(n)}
        cast = frozenset(data["cast"])
        return SceneEdit(
            fields,
            entering=cast if self.is_new else cast - was_ticked(self, "cast"),
            leaving=frozenset() if self.is_new else unticked(self, "cast"),
            picture=store_picture(self.viewer, upload_from(self.cleaned_data, "upload"), "scenes"),
            stakes=sent_stakes(self.stakes),
            opening=Text.render(self.viewer.campaign, data["body"]) if data.get("body") else None,
        )


def _usual_cast(viewer: Viewer) -> list[int]:
    heroes = viewer.campaign.characters.filter(status=Character.Status.APPROVED, is_npc=False)
    heroes = heroes if viewer.is_gm else heroes.filter(player=viewer.user_id)
    party = list(heroes.values_list("pk", flat=True)[: LARGEST_PARTY + 1])
    return party if len(party) <= LARGEST_PARTY or not viewer.is_gm else []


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


class SettlingForm(CloseForm):
    came_true = TicksField(label=_("What came true"))
    summary = ProseField(
        label=_("A short summary"),
        required=False,
        max_length=5000,
        help_text=_("It becomes the scene's last post."),
    )
    field_order = ["came_true", "summary"]

    def __init__(
        self, data: Any, campaign: Campaign, stakes: list[Stake], ticked: list[int]
    ) -> None:
        super().__init__(data, initial={"came_true": ticked})
        names = roster(campaign).characters
        choices = {s.pk: f"{names[s.character_id]}: {s.worded(campaign.sheet)}" for s in stakes}
        pickers.offer_or_drop(self, "came_true", choices)


class ClueForm(forms.ModelForm[Clue]):
    text = ProseField(label=_("What they learn"), max_length=5000, widget=WritingBox(4))
    found_by = NamesField(
        label=_("Found with"),
        widget=forms.TextInput({"list": "fields"}),
        help_text=_("Fields of knowledge, separated by commas. Any one of them finds it."),
    )

    class Meta:
        model = Clue
        fields = ["scene", "text", "found_by", "spot", "is_key", "ask_first"]
        field_classes = {"spot": LineField}
        help_texts = {
            "is_key": _("The story depends on it. You are warned if it may be missed."),
            "ask_first": _("The search comes to you as a question, instead of finding it at once."),
        }
