from collections.abc import Iterable
from dataclasses import replace
from functools import partial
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
from games.forms.fields import (
    LineField,
    NamesField,
    ProseField,
    SecretField,
    TextBox,
    TextField,
    answered,
    choice_of,
)
from games.forms.pictures import PictureField, upload_from
from games.forms.roles import RoleForm
from games.forms.sample import point_costs, sample_traits
from games.forms.sheet_parts import Part
from games.models import Campaign, Character, Knowledge, Skill, Talent
from games.models.labels import translated
from games.queries.roster import PROSE_FIELDS
from games.rules.frame.talents import MOST_DICE
from games.rules.names import distinct_names, find_name
from games.rules.notation.amounts import LARGEST_AMOUNT
from games.rules.sheet import SkillSpec, TalentSpec
from games.rules.tracks import Track, TrackSpec

ROWS_WITH_NO_LIMIT = 6
LONGEST_DROP_DOWN = 12


def _stat_field(stat: TrackSpec, by_role: bool) -> forms.Field:
    """A stat that roles give a value to can be left empty, to get that value."""
    label, low, high = translated(stat.label), stat.values[0], stat.values[-1]
    if len(stat.values) > LONGEST_DROP_DOWN:
        return forms.IntegerField(label=label, min_value=low, max_value=high, required=False)
    choices = [*[("", "—")] * by_role, *((n, n) for n in stat.values)]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


def _own_field(track: Track) -> forms.Field:
    spec = track.spec
    low, usual = (spec.values[0], track.value) if spec.is_stat else (1, track.size)
    widget = forms.NumberInput({"placeholder": usual})
    label = translated(spec.label)
    return forms.IntegerField(
        label=label, min_value=low, max_value=LARGEST_AMOUNT, required=False, widget=widget
    )


class Swatches(forms.RadioSelect):
    def create_option(self, name: str, value: Any, *args: Any, **options: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **options)
        option["attrs"] |= {"class": f"swatch c-{value}", "title": option["label"]}
        return option


class SheetForm(forms.ModelForm[Character]):
    upload = PictureField(label=_("Portrait"), longest_side=480)
    remove_picture = forms.BooleanField(label=_("Remove the picture"), required=False)

    class Meta:
        model = Character
        fields = ["name", "colour", "hidden", *PROSE_FIELDS]
        field_classes = dict.fromkeys(PROSE_FIELDS, ProseField) | {
            "name": LineField,
            "secret": SecretField,
        }
        widgets = {"colour": Swatches, **dict.fromkeys(PROSE_FIELDS, TextBox(3))}
        help_texts = {"secret": _("Only you and the GMs see this.")}

    def __init__(self, data: Any, files: Any, viewer: Viewer, character: Character | None) -> None:
        spec, is_npc = viewer.campaign.sheet, bool(character and character.is_npc)
        sized = spec.sized_tracks if viewer.is_gm and character and not is_npc else []
        sizes, texts = [track.size_key for track in sized], [text.key for text in spec.texts]
        stats = [] if is_npc and not spec.for_npcs else spec.stats
        if not may_edit_traits(viewer, character):
            # If this user may not edit the character's stats, leave their fields out. Keep any
            # that were submitted anyway, so that the form can show an error beside them.
            stats = [stat for stat in stats if stat.key in (data or ())]
        *first, secret = self.Meta.fields
        self.names = [*first[:3], *sizes, *first[3:], *texts, secret]
        self.names += [stat.key for stat in stats]
        own = spec.own_numbers if is_npc else []
        self.names += [
            *(track.own_key for track in own),
            *["numbers_shown"] * (is_npc and spec.for_npcs),
        ]
        by_role = {key for role in spec.roles for key, _value in role.starts}
        initial = (
            {name: character.sheet_value(spec, name) for name in self.names}
            if character
            else {"colour": next_colour(viewer.campaign)}
            | {stat.key: stat.start for stat in stats if stat.key not in by_role}
        )
        super().__init__(data, files, initial=initial)
        if character and is_npc and spec.for_npcs:
            plain = spec.numbers({s.key: {"value": character.track(s).value} for s in stats})
            self.fields |= {track.own_key: _own_field(plain[track.key]) for track in own}
            self.fields["numbers_shown"] = forms.BooleanField(
                label=_("Players see these numbers"), required=False
            )
        for track in sized:
            assert track.sizes is not None
            label = translated(track.size_label)
            self.fields[track.size_key] = choice_of(track.sizes, label, track.sizes[0])
        for stat in stats:
            self.fields[stat.key] = _stat_field(stat, stat.key in by_role and not character)
        for text in spec.texts:
            self.fields[text.key] = ProseField(
                label=translated(text.label), required=False, widget=TextBox(2)
            )
        self.order_fields(self.names)
        if not is_npc:
            del self.fields["hidden"]
        if not (character and character.portrait):
            del self.fields["remove_picture"]


class TracksForm(forms.Form):
    def __init__(self, data: Any, tracks: Iterable[Track]) -> None:
        super().__init__(data)
        for track in tracks:
            label = translated(track.spec.label)
            self.fields[track.spec.key] = forms.IntegerField(
                label=label,
                initial=track.value,
                min_value=track.spec.values[0],
                max_value=track.size,
                required=False,
            )

    def values(self) -> dict[str, int]:
        return {key: value for key, value in self.cleaned_data.items() if value is not None}


class SkillRow(forms.Form):
    name = LineField(
        label=_("Name of the skill"),
        max_length=80,
        required=False,
        widget=forms.TextInput({"list": "skills", "placeholder": _("Add a skill")}),
    )

    def __init__(self, *args: Any, spec: SkillSpec, usual_dice: int, **options: Any) -> None:
        super().__init__(*args, **options)
        middling = spec.ratings[len(spec.ratings) // 2]
        self.fields["rating"] = choice_of(spec.ratings, gettext(spec.rating_label), middling)
        if spec.dice:
            self.fields["dice"] = choice_of(spec.dice, _("Dice"), usual_dice)


class TalentRow(forms.Form):
    name = LineField(
        label=_("Name of the talent"),
        max_length=80,
        required=False,
        widget=forms.TextInput({"placeholder": _("Add a talent")}),
    )
    text = TextField(label=_("What it does"), max_length=2000, required=False, widget=TextBox(2))

    def __init__(self, *args: Any, spec: TalentSpec, **options: Any) -> None:
        super().__init__(*args, **options)
        if spec.add_dice:
            self.fields["dice"] = choice_of(range(MOST_DICE + 1), _("Dice it adds"), 0)
        if spec.paid_with:
            self.fields["cost"] = choice_of(spec.costs, gettext(spec.cost_label), 0)

    def clean(self) -> None:
        if self.cleaned_data.get("text") and not self.cleaned_data.get("name"):
            self.add_error("name", _("Give the talent a name."))


class KnowledgeForm(forms.Form):
    known = forms.MultipleChoiceField(
        label=_("Tick what they know"), required=False, widget=forms.CheckboxSelectMultiple
    )
    other = NamesField(
        label=_("Other fields of knowledge"),
        required=False,
        widget=forms.TextInput,
        help_text=_("Separate them with commas."),
    )


def within_limits(campaign: Campaign, spec: SkillSpec, stored: Traits) -> SkillSpec:
    limits = campaign.chosen_limits
    ratings = [n for n, cost in point_costs(campaign).items() if cost <= limits.get("best", cost)]
    ratings += [skill.rating for skill in stored.skills]
    dice = spec.dice
    if dice and "dice" in limits:
        dice = range(dice[0], max([limits["dice"], *(skill.dice for skill in stored.skills)]) + 1)
    return replace(
        spec, ratings=range(min(ratings), max(ratings) + 1) if ratings else spec.ratings, dice=dice
    )


def _rows(
    form: type[forms.Form],
    name: str,
    data: Any,
    limits: dict[str, int],
    traits: Traits,
    **form_options: Any,
) -> Any:
    rows = getattr(traits, name)
    empty = max(1, min(limits.get(name, ROWS_WITH_NO_LIMIT), 30) - len(rows))
    formset = forms.formset_factory(
        form, extra=empty, max_num=60, absolute_max=60, validate_max=True
    )
    # A bound formset gets no initial data, or Django would skip submitted rows that equal it.
    initial = [model_to_dict(row) for row in rows] if data is None else None
    return formset(data, prefix=name, initial=initial, form_kwargs=form_options)


class SheetEditor:
    def __init__(
        self, data: Any, files: Any, viewer: Viewer, character: Character | None, traits: Traits
    ) -> None:
        campaign, self.viewer = viewer.campaign, viewer
        self.is_bound = data is not None
        self.main = SheetForm(data, files, viewer, character)
        self.role = RoleForm.of(data, viewer, character)
        self.shows_traits, self.stored = may_edit_traits(viewer, character), traits
        self.offered_colour = (data or {}).get(
            "offered_colour", "" if character else self.main.initial["colour"]
        )
        # Traits sent after the sheet's approval are refused with an error, not silently dropped.
        self.traits_sent = "with_traits" in (data or ())
        data = data if self.traits_sent else None
        self.skills = self.talents = None
        limits = campaign.chosen_limits
        if skills := campaign.sheet.skills:
            usual_dice = limits.get("dice", 1)
            rows = partial(_rows, SkillRow, "skills", data, limits, traits, usual_dice=usual_dice)
            allowed = skills if viewer.is_gm else within_limits(campaign, skills, traits)
            self.skills = rows(spec=allowed)
            # After an error, also offer skill ratings above the campaign's limit,
            # so that each drop-down can still show the value that was submitted.
            if self.traits_sent and not self.skills.is_valid():
                self.skills = rows(spec=skills)
        if talents := campaign.sheet.talents:
            self.talents = _rows(TalentRow, "talents", data, limits, traits, spec=talents)
        known = [field.name for field in traits.knowledge]
        self.knowledge = KnowledgeForm(data, initial={"known": known})
        ticked = data.getlist("known") if data else known
        listed = distinct_names([*campaign.knowledge_list, *known])
        offered = dict.fromkeys([*(find_name(name, ticked) or name for name in listed), *ticked])
        self.knowledge.fields["known"].choices = [(n, n) for n in offered if len(n) <= 80]  # type: ignore[attr-defined]

    def is_valid(self) -> bool:
        traits = [self.skills, self.talents, self.knowledge] if self.traits_sent else []
        role = self.role if self.role and self.role.is_bound else None
        parts = [part for part in (self.main, role, *traits) if part is not None]
        return all([part.is_valid() for part in parts])  # noqa: C419 - every part shows its errors.

    def add_error(self, field: None, message: str) -> None:
        self.main.add_error(field, message)

    def has_errors_in(self, part: Part) -> bool:
        traits = {"skills": self.skills, "knowledge": self.knowledge, "talents": self.talents}
        if (form := traits.get(part.key)) is not None:
            return self.traits_sent and not form.is_valid()
        return any(name in self.main.errors for name in part.fields)

    def typed_traits(self) -> Traits:
        return self._sent_traits() if self.traits_sent else self.stored

    def sheet(self, submit: bool) -> SheetEdit:
        fields = {name: v for name, v in answered(self.main).items() if name in self.main.names}
        starts = self.role.starts() if self.role else {}
        for stat in self.viewer.campaign.sheet.stats:
            if stat.key in fields and fields[stat.key] is None:
                del fields[stat.key]
                fields |= {stat.key: starts[stat.key]} if stat.key in starts else {}
        fields |= self.role.chosen() if self.role else {}
        if fields.get("colour") == self.offered_colour:
            # The user kept the suggested colour, which another character may have taken since.
            # Leave it out, so that a colour is picked afresh on saving.
            del fields["colour"]
        upload = upload_from(self.main.cleaned_data, "upload")
        traits = self.typed_traits() if self.traits_sent or self.shows_traits else None
        return SheetEdit(fields, traits, store_picture(self.viewer, upload, "portraits"), submit)

    def with_sample(self) -> QueryDict:
        """The submitted sheet, with its empty rows filled from the rule set's example character."""
        data = self.main.data.copy()  # type: ignore[attr-defined]
        added = sample_traits(self.viewer.campaign, self._sent_traits())
        for formset, rows in ((self.skills, added.skills), (self.talents, added.talents)):
            empty = [form for form in formset or () if form.is_valid() and not form["name"].value()]
            for form, row in zip(empty, rows, strict=False):
                for name in form.fields:
                    data[form.add_prefix(name)] = str(getattr(row, name))
        data.setlist("known", [*data.getlist("known"), *(row.name for row in added.knowledge)])
        return data

    def _sent_traits(self) -> Traits:
        def named(formset: Any) -> list[dict[str, Any]]:
            valid = [form.cleaned_data for form in formset or () if form.is_valid()]
            return [row for row in valid if row.get("name")]

        chosen = self.knowledge.cleaned_data if self.knowledge.is_valid() else {}
        known = distinct_names([*chosen.get("known", ()), *chosen.get("other", ())])
        return Traits(
            [Skill(**row) for row in named(self.skills)],
            [Knowledge(name=name) for name in known],
            [Talent(**row) for row in named(self.talents)],
        )
