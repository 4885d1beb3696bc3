from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from games.accounts.actions.accounts import profile_fields
from games.models import User
from games.rules.names import fold


@cache
def _time_zones() -> list[tuple[str, Any]]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    return [("", _("The same as this device")), *((zone, zone) for zone in zones)]


def vet_username(username: str) -> str:
    if len(fold(username)) > 300 or User.objects.filter(username_key=fold(username)).exists():
        raise forms.ValidationError(_("That name is taken."))
    return username


class ProfileForm(forms.Form):
    language = forms.ChoiceField(
        label=_("language"),
        required=False,
        choices=[("", _("The same as this device")), *settings.LANGUAGES],
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), required=False, choices=_time_zones)

    def __init__(self, data: Any, user: User) -> None:
        names = profile_fields()
        super().__init__(data, initial={name: getattr(user, name) for name in names})
        self.fields = forms.fields_for_model(User, names) | self.fields


class OwnerForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]

    def clean_username(self) -> str:
        return vet_username(self.cleaned_data["username"])


class AccountForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["is_active", "is_superuser"]
        labels = {"is_active": _("May sign in"), "is_superuser": _("Owner")}
        help_texts = {
            "is_active": "",
            "is_superuser": _(
                "An owner manages accounts, and can open any campaign on the record."
            ),
        }


class DeleteAccountForm(forms.Form):
    password = forms.CharField(label=_("Your password"), strip=False, widget=forms.PasswordInput)

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
