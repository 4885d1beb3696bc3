"""The one page on which a whole sheet is edited."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.actions.characters import SheetEdit, may_edit_traits, next_colour
from games.actions.pictures import store_picture
from games.actions.traits import Traits
from games.forms.fields import NamesField, OnlyChanges, ProseField, SecretField, TextBox, TextField
from games.forms.pictures import PictureField, upload_from
from games.forms.sample import point_costs, sample_traits
from games.models import Campaign, Character, Knowledge, Skill, Talent
from games.rules import ruleset
from games.rules.frame.talents import MOST_DICE
from games.rules.names import distinct_names, find_name

LISTS = ("scars", "values", "trumps")


def choice_of(numbers: range, label: Any, initial: int) -> forms.Field:
    return forms.TypedChoiceField(
        label=label, choices=[(n, n) for n in numbers], coerce=int, initial=initial
    )


class SheetForm(OnlyChanges, forms.ModelForm[Character]):
    upload = PictureField(label=_("Portrait"), longest_side=480)
    remove_picture = forms.BooleanField(label=_("Remove the picture"), required=False)

    class Meta:
        model = Character
        fields = [
            "name",
            "colour",
            "hidden",
            "max_effort",
            "appearance",
            "biography",
            "gear",
            *LISTS,
            "secret",
        ]
        field_classes = dict.fromkeys(fields[4:], ProseField) | {"secret": SecretField}
        widgets = {name: TextBox(2 if name in LISTS else 3) for name in fields[4:]}
        help_texts = {"secret": _("Only you and the GMs see this.")}

    def fit(self, viewer: Viewer, character: Character | None) -> None:
        spec = viewer.campaign.rules.sheet
        unwanted = {name for name in LISTS if name not in spec.lists}
        unwanted |= set() if character and character.is_npc else {"hidden"}
        unwanted |= set() if character and character.portrait else {"remove_picture"}
        if spec.effort and viewer.is_gm and character and not character.is_npc:
            self.fields["max_effort"] = choice_of(
                spec.effort, _("Effort per investigation"), spec.effort[0]
            )
        else:
            unwanted.add("max_effort")
        for name in unwanted:
            del self.fields[name]


class SkillRow(forms.Form):
    name = forms.CharField(
        label=_("Name of the skill"),
        max_length=80,
        required=False,
        widget=forms.TextInput({"list": "skills"}),
    )

    def __init__(self, *args: Any, spec: ruleset.SheetSpec, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["rating"] = choice_of(
            spec.rating, gettext(spec.rating_label), spec.rating[len(spec.rating) // 2]
        )
        if spec.dice:
            self.fields["dice"] = choice_of(spec.dice, _("Dice"), spec.limits["dice"])


class TalentRow(forms.Form):
    name = forms.CharField(label=_("Name of the talent"), max_length=80, required=False)
    text = TextField(label=_("What it does"), max_length=2000, required=False, widget=TextBox(2))
    dice = choice_of(range(MOST_DICE + 1), _("Dice it adds"), 0)

    def __init__(self, *args: Any, spec: ruleset.SheetSpec, **options: Any) -> None:
        super().__init__(*args, **options)
        if spec.effort:
            self.fields["cost"] = choice_of(range(spec.effort[-1] + 1), _("Cost in effort"), 0)

    def clean(self) -> None:
        if self.cleaned_data.get("text") and not self.cleaned_data.get("name"):
            self.add_error("name", _("Give the talent a name."))


class KnowledgeForm(forms.Form):
    known = forms.MultipleChoiceField(
        label=_("Tick what they know"), required=False, widget=forms.CheckboxSelectMultiple
    )
    other = NamesField(
        label=_("Other fields"),
        required=False,
        widget=forms.TextInput,
        help_text=_("Separate them with commas."),
    )


def within_limits(campaign: Campaign, stored: Traits) -> ruleset.SheetSpec:
    """What a new character is offered: the limits, and whatever its sheet holds already."""
    spec, limits = campaign.rules.sheet, campaign.limits
    ratings = [n for n, cost in point_costs(campaign).items() if cost <= limits["best"]]
    ratings += [skill.rating for skill in stored.skills]
    most_dice = max([limits.get("dice", 0), *(skill.dice for skill in stored.skills)])
    return replace(
        spec,
        limits=limits,
        rating=range(min(ratings), max(ratings) + 1) if ratings else spec.rating,
        dice=spec.dice and range(spec.dice[0], most_dice + 1),
    )


def _digests(traits: Traits) -> dict[str, str]:
    return {
        name: sha256(f"{name} {text}".encode()).hexdigest()[:16]
        for name, text in traits.summary().items()
    }


class SheetEditor:
    """The sheet's own form, and those of its traits while the viewer may change them."""

    def __init__(
        self, data: Any, files: Any, viewer: Viewer, character: Character | None, traits: Traits
    ) -> None:
        campaign, self.viewer = viewer.campaign, viewer
        self.is_bound = data is not None
        initial = (
            model_to_dict(character, SheetForm.Meta.fields)
            if character
            else {"colour": next_colour(campaign)}
        )
        self.main = SheetForm(data, files, initial=initial)
        self.main.fit(viewer, character)
        # Traits sent after an approval are refused aloud, rather than dropped.
        self.shows_traits = may_edit_traits(viewer, character)
        self.has_traits = self.shows_traits or "skills-TOTAL_FORMS" in (data or ())
        self.is_new, self.stored = character is None, traits
        self.shown = data.getlist("shown") if data else list(_digests(traits).values())
        # What was sent is shown back as it was, and a limit that it passes is named.
        unlimited = viewer.is_gm or self.is_bound
        spec = campaign.rules.sheet if unlimited else within_limits(campaign, traits)
        self.skills = self._rows(SkillRow, "skills", data, campaign, spec, traits.skills)
        self.talents = self._rows(TalentRow, "talents", data, campaign, spec, traits.talents)
        known = [field.name for field in traits.knowledge]
        self.knowledge = KnowledgeForm(data, initial={"known": known})
        ticked = data.getlist("known") if data else known
        listed = distinct_names([*campaign.knowledge_list, *known])
        offered = dict.fromkeys([*(find_name(name, ticked) or name for name in listed), *ticked])
        self.knowledge.fields["known"].choices = [(n, n) for n in offered if len(n) <= 80]  # type: ignore[attr-defined]

    @staticmethod
    def _rows(
        form: type[forms.Form],
        name: str,
        data: Any,
        campaign: Campaign,
        spec: ruleset.SheetSpec,
        rows: list[Any],
    ) -> Any:
        spare = max(1, min(campaign.limits.get(name, 0), 30) - len(rows))
        formset = forms.formset_factory(
            form, extra=spare, max_num=60, absolute_max=60, validate_max=True
        )
        return formset(
            data,
            prefix=name,
            initial=[model_to_dict(row) for row in rows],
            form_kwargs={"spec": spec},
        )

    def is_valid(self) -> bool:
        parts = [
            self.main,
            *([self.skills, self.talents, self.knowledge] if self.has_traits else []),
        ]
        return all([part.is_valid() for part in parts])  # noqa: C419 - every part shows its errors.

    def add_error(self, field: None, message: str) -> None:
        self.main.add_error(field, message)

    def sheet(self, submit: bool) -> SheetEdit:
        data = self.main.cleaned_data
        changed = data if self.is_new else self.main.changes()
        fields = {name: data[name] for name in SheetForm.Meta.fields if name in changed}
        if "colour" not in self.main.changed_data:
            fields.pop("colour", None)  # Someone else may have taken the one that was offered.
        portrait = store_picture(self.viewer, upload_from(data, "upload"), "portraits")
        return SheetEdit(fields, self._traits() if self.has_traits else None, portrait, submit)

    def with_sample(self) -> QueryDict:
        """What was sent, with the sample's traits in the rows that were left empty."""
        data = self.main.data.copy()  # type: ignore[attr-defined]
        added = sample_traits(self.viewer.campaign, self._sent_traits())
        for formset, rows in ((self.skills, added.skills), (self.talents, added.talents)):
            empty = [form for form in formset if form.is_valid() and not form["name"].value()]
            for form, row in zip(empty, rows, strict=False):
                for name in form.fields:
                    data[form.add_prefix(name)] = str(getattr(row, name))
        data.setlist("known", [*data.getlist("known"), *(row.name for row in added.knowledge)])
        return data

    def _sent_traits(self) -> Traits:
        def named(formset: Any) -> list[dict[str, Any]]:
            return [f.cleaned_data for f in formset if f.is_valid() and f.cleaned_data.get("name")]

        chosen = self.knowledge.cleaned_data if self.knowledge.is_valid() else {}
        known = distinct_names([*chosen.get("known", ()), *chosen.get("other", ())])
        return Traits(
            [Skill(**row) for row in named(self.skills)],
            [Knowledge(name=name) for name in known],
            [Talent(**row) for row in named(self.talents)],
        )

    def _traits(self) -> Traits:
        sent = self._sent_traits()
        if self.is_new:
            return sent
        # A part sent back as it was shown must not undo what someone else has saved since.
        untouched = [name for name, digest in _digests(sent).items() if digest in self.shown]
        return replace(sent, **{name: getattr(self.stored, name) for name in untouched})
