from functools import cache
from typing import Any
from zoneinfo import available_timezones

from allauth.account.adapter import get_adapter
from allauth.core import context as allauth_context
from django import forms
from django.conf import settings
from django.contrib.auth.forms import BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from games.accounts.actions.accounts import profile_fields
from games.models import User
from games.rules.names import fold


@cache
def time_zones() -> list[tuple[str, Any]]:
    return [(zone, zone) for zone in sorted(available_timezones()) if "/" in zone or zone == "UTC"]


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
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=lambda: [("", _("The same as this device")), *time_zones()],
    )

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
        fields = ["is_active", "is_superuser", "allowed_to_found"]
        labels = {
            "is_active": _("May sign in"),
            "is_superuser": _("Owner"),
            "allowed_to_found": _("May start campaigns"),
        }
        help_texts = {
            "is_active": "",
            "allowed_to_found": _("It matters only while the site does not let everyone."),
            "is_superuser": _(
                "An owner manages accounts, and can open any campaign on the record."
            ),
        }


class OwnPasswordField(forms.CharField):
    """Wrong tries count against the account, as they do at signing in."""

    def __init__(self, **options: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": "current-password"})
        super().__init__(**{"label": _("Your password"), **options}, strip=False, widget=widget)

    def validate(self, value: str) -> None:
        super().validate(value)
        if not get_adapter().reauthenticate(allauth_context.request.user, value):
            raise forms.ValidationError(_("That is not your password."))


class DeleteAccountForm(forms.Form):
    password = OwnPasswordField()
