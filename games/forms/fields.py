from collections.abc import Callable
from typing import Any

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from games.forms import sent
from games.markup import prose
from games.markup.foreign_tags import refuse_secret_tags
from games.models.labels import said
from games.rules.names import distinct_names, without_controls
from games.rules.refusal import Refusal


def wording(refusal: Refusal) -> str:
    return said(refusal.phrase)


def choice_of(numbers: range, label: Any, initial: int) -> forms.Field:
    return forms.TypedChoiceField(
        label=label, choices=[(n, n) for n in numbers], coerce=int, initial=initial
    )


class TextBox(forms.Textarea):
    def __init__(self, rows: int = 3) -> None:
        super().__init__({"rows": rows})


class WritingBox(forms.Textarea):
    """A textarea with a toolbar. Kind "page" adds headings and tables; "note" has no images."""

    def __init__(self, rows: int, kind: str = "post") -> None:
        super().__init__({"rows": rows, "data-prose": kind})
        self.kind = kind


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return without_controls(super().to_python(value) or "")


class TextField(forms.CharField):
    widget = TextBox
    others_read_it = True

    def to_python(self, value: Any) -> str:
        return prose.tidy(super().to_python(value) or "")

    def validate(self, value: str) -> None:
        super().validate(value)
        if self.others_read_it:
            _vet(refuse_secret_tags, value)


class ProseField(TextField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{**options, "strip": False})

    def validate(self, value: str) -> None:
        super().validate(value)
        _vet(prose.render, value)


class SecretField(ProseField):
    others_read_it = False


class PageField(ProseField):
    widget = WritingBox(14, "page")  # type: ignore[assignment]

    def __init__(self, *, others_read_it: bool = True, **options: Any) -> None:
        super().__init__(**options)
        self.others_read_it = others_read_it

    def validate(self, value: str) -> None:
        TextField.validate(self, value)
        _vet(prose.render_page, value)


def _vet(check: Callable[[str], object], value: str) -> None:
    try:
        check(value)
    except Refusal as refusal:
        raise forms.ValidationError(wording(refusal)) from None


class Ticks(forms.BoundField):
    """Checkboxes, plus hidden inputs that record which were ticked when the page was shown."""

    def __str__(self) -> SafeString:
        name = f"was_ticked-{self.name}"
        ticked = self.form.data.getlist(name) if self.form.is_bound else self.initial  # type: ignore[attr-defined]
        return self.as_widget() + forms.MultipleHiddenInput().render(name, ticked)


class TicksField(forms.TypedMultipleChoiceField):
    """A checkbox per database row. Rows added after the page loaded do not count as unticked."""

    widget = forms.CheckboxSelectMultiple
    bound_field_class = Ticks

    def __init__(self, **options: Any) -> None:
        super().__init__(coerce=int, required=False, **options)

    def valid_value(self, value: str) -> bool:
        # Accept any checkbox's id, as its row may have been deleted since the form was shown.
        return True


def was_ticked(form: forms.BaseForm, name: str) -> frozenset[int]:
    return frozenset(sent.numbers(form.data, f"was_ticked-{name}"))  # type: ignore[arg-type]


def unticked(form: forms.BaseForm, name: str) -> frozenset[int]:
    return was_ticked(form, name) - frozenset(form.cleaned_data.get(name, ()))


class NamesField(forms.CharField):
    widget = TextBox

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        names = map(without_controls, super().clean(value).replace("\n", ",").split(","))
        found = distinct_names(filter(None, names))
        if len(found) > 200 or any(len(name) > 80 for name in found):
            raise forms.ValidationError(
                gettext("Give up to 200 names, of up to 80 characters each.")
            )
        if self.required and not found:
            raise forms.ValidationError(self.error_messages["required"])
        return found


def answered(form: forms.BaseForm) -> dict[str, Any]:
    """A form's cleaned data, without fields that were added after the user loaded the page."""
    return {
        name: value
        for name, value in form.cleaned_data.items()
        if not form.fields[name].widget.value_omitted_from_data(form.data, form.files, name)
    }
