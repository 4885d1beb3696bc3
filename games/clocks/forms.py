from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.forms.fields import LineField, choice_of
from games.models import ProgressClock, Scene


class ClockForm(forms.Form):
    name = LineField(
        label=_("What draws near"),
        max_length=60,
        widget=forms.TextInput({"placeholder": _("The guards are alerted"), "autofocus": True}),
    )
    size = choice_of(ProgressClock.SIZES, _("Segments"), 6)
    filled = choice_of(range(ProgressClock.SIZES.stop), _("Filled"), 0)
    secret = forms.BooleanField(label=_("Only the GMs see this."), required=False)
    everywhere = forms.BooleanField(
        label=_("Show it in every scene that is under way"), required=False
    )

    def __init__(self, data: Any, scene: Scene, clock: ProgressClock | None = None) -> None:
        super().__init__(data, initial=vars(clock) if clock else None)
        if clock or not scene.is_open:
            del self.fields["everywhere"]
