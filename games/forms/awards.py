from collections.abc import Iterable
from typing import Any, TypeVar

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions.awards import kinds_on_sheet
from games.actions.scene.stakes import MOST_STAKES
from games.forms import pickers
from games.forms.fields import LineField, TextBox, TextField
from games.models import Award, Campaign, Character, Stake
from games.models.labels import translated

SomeAward = TypeVar("SomeAward", bound=Award)
Kind = Award.Kind
EMPTY_STAKES = 6
MOST_AMOUNT = 99_999
_BY_KEY = (Kind.TRACK, Kind.PICK)  # These are chosen from the rules, and the rest are named.


def _choices(campaign: Campaign, way: str, role: str | None) -> list[tuple[str, str]]:
    """If a `role` is given, the features of the others are left out."""
    sheet, kinds = campaign.sheet, [Kind(k) for k in kinds_on_sheet(campaign) if k not in _BY_KEY]
    features = (f for each in sheet.roles if role in (None, each.key) for f in each.optional)
    return [
        *((f"{way}:pick:{feature.key}", translated(feature.label)) for feature in features),
        *((f"{way}:{kind}", str(kind.label)) for kind in kinds),
        *((f"{way}:track:{t.key}", translated(t.label).lower()) for t in sheet.settable),
    ]


class AwardForm(forms.Form):
    what = forms.ChoiceField(label=_("A gain or a loss"))
    name = LineField(
        label=_("Which one"),
        max_length=80,
        required=False,
        widget=forms.TextInput({"list": "names"}),
    )
    amount = forms.IntegerField(
        label=_("By how much"), min_value=1, max_value=MOST_AMOUNT, initial=1, required=False
    )
    text = TextField(
        label=_("A few words on it"), max_length=2000, required=False, widget=TextBox(2)
    )

    # Each option's label starts with "Gains" or "Loses", as a closed <select> hides group headings.
    ways: dict[str, Any] = {"gain": _("Gains"), "loss": _("Loses")}

    def __init__(
        self, *args: Any, campaign: Campaign, role: str | None = None, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        choices = [
            (value, f"{verb}: {label}")
            for way, verb in self.ways.items()
            for value, label in _choices(campaign, way, role)
        ]
        self.fields["what"].choices = [("", "—"), *choices]  # type: ignore[attr-defined]

    def naming(self) -> list[forms.BoundField]:
        names = ("what", "character", "name", "amount", "text")
        return [self[name] for name in names if name in self.fields]

    def the_rest(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.naming()]

    def clean(self) -> None:
        what, name = self.cleaned_data.get("what"), self.cleaned_data.get("name")
        if what and what.split(":")[1] not in _BY_KEY and not name and "name" not in self.errors:
            self.add_error("name", gettext("Give it a name."))
        elif what == f"gain:{Kind.KNOWLEDGE}" and "," in (name or ""):
            self.add_error("name", gettext("Name one field of knowledge, with no commas."))

    def award(self, model: type[SomeAward], **fields: Any) -> SomeAward:
        data = self.cleaned_data
        way, kind, *track = data["what"].split(":")
        counted = kind in (Kind.SKILL, Kind.TRACK)
        return model(
            kind=kind,
            name=track[0] if track else data["name"],
            amount=(data["amount"] or 1) if counted else 1,
            text="" if counted else data["text"],
            loss=way == "loss",
            **fields,
        )


class GrantForm(AwardForm):
    reason = TextField(label=_("Reason"), max_length=2000, help_text=_("The player will see it."))


class AdvanceForm(AwardForm):
    ways = {"gain": _("To gain")}
    scenes = forms.TypedMultipleChoiceField(
        label=_("The scenes that earned it"), coerce=int, widget=forms.CheckboxSelectMultiple
    )
    message = TextField(label=_("A few words for the GM"), max_length=2000, required=False)

    def __init__(self, data: Any, viewer: Viewer, character: Character) -> None:
        super().__init__(data, campaign=viewer.campaign, role=character.role)
        self.fields["what"].label = _("What")
        played = visible_scenes(viewer).filter(pk__in=character.episodes.values("scene"))
        pickers.offer(self, "scenes", played.only("title").order_by("-last_public"), "title")


class StakeForm(AwardForm):
    ways = {"gain": _("Hopes to gain"), "loss": _("Stands to lose")}
    character = forms.TypedChoiceField(label=_("Who"), coerce=int, required=False)

    def __init__(self, *args: Any, heroes: Iterable[Character], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["what"].required = False
        self.fields["character"].choices = [(hero.pk, hero.name) for hero in heroes]  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("what") and not self.cleaned_data.get("character"):
            self.add_error("character", gettext("Choose at least one character."))


def stake_rows(data: Any, campaign: Campaign, heroes: list[Character], stored: list[Stake]) -> Any:
    """The formset of the gains and losses that depend on a scene. Rows left blank are ignored."""
    initial = [
        {
            "character": stake.character_id,
            "what": f"{'loss' if stake.loss else 'gain'}:{stake.kind}"
            + (f":{stake.name}" if stake.kind in _BY_KEY else ""),
            "name": "" if stake.kind in _BY_KEY else stake.name,
            "amount": stake.amount,
            "text": stake.text,
        }
        for stake in stored
    ]
    rows = forms.formset_factory(
        StakeForm, extra=EMPTY_STAKES, max_num=MOST_STAKES, absolute_max=MOST_STAKES
    )
    options = {"campaign": campaign, "heroes": heroes}
    return rows(data, prefix="stakes", initial=None if data else initial, form_kwargs=options)


def sent_stakes(rows: Any) -> list[Stake]:
    return [
        row.award(Stake, character_id=row.cleaned_data["character"])
        for row in rows
        if row.cleaned_data.get("what")
    ]
