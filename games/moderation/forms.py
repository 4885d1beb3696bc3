"""The forms of the owner's pages."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.template.defaultfilters import filesizeformat
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.accounts.forms import OwnPasswordField, time_zones
from games.actions.versions import Fact, Facts
from games.forms.fields import LineField
from games.models import User
from games.models.site import MailServer, site
from games.moderation.actions.backups import Backup
from games.notice_channels.telegram import bot_name
from games.templatetags.times import when

_VARIABLES = {
    "language": "OPENPHASE_LANGUAGE",
    "time_zone": "OPENPHASE_TIME_ZONE",
    "open_signup": "OPENPHASE_SIGNUP",
    "mail": "OPENPHASE_SMTP_URL",
    "mail_from": "OPENPHASE_MAIL_FROM",
    "telegram_token": "OPENPHASE_TELEGRAM_TOKEN",
}
_AS_TYPED = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}


def why_fixed(option: str) -> str:
    """Empty unless the environment sets this option."""
    if option not in settings.FIXED_OPTIONS:
        return ""
    return gettext("Fixed on the server, by %(name)s.") % {"name": _VARIABLES[option]}


class _OptionsForm(forms.Form):
    """A field with the name of an option that the environment sets is shown as fixed."""

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        for name, field in self.fields.items():
            if reason := why_fixed(name):
                field.disabled, field.help_text = True, reason
                self.initial[name] = getattr(site(), name)


def _yes_or_no(label: Any, *choices: tuple[bool, Any]) -> forms.Field:
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce="True".__eq__, widget=forms.RadioSelect
    )


class BasicsForm(_OptionsForm):
    name = LineField(label=_("The site's name"), max_length=40)
    language = forms.ChoiceField(
        label=_("language"),
        choices=settings.LANGUAGES,
        help_text=_("For visitors whose browser asks for neither."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("For the nightly backup, and for readers whose own is unknown."),
    )
    open_signup = _yes_or_no(
        _("Who may sign up"), (False, _("Only those whom a GM invites")), (True, _("Anyone"))
    )
    anyone_founds = _yes_or_no(
        _("Who may start campaigns"),
        (True, _("Anyone with an account")),
        (False, _("Only owners, and those whom they allow under Accounts")),
    )

    def __init__(self, data: Any, suggested: dict[str, str]) -> None:
        super().__init__(
            data, {name: getattr(site(), name) for name in self.base_fields} | suggested
        )
        # The environment may name a zone that the list leaves out, such as "CET".
        own = {site().time_zone: site().time_zone}
        self.fields["time_zone"].choices = list((dict(time_zones()) | own).items())  # type: ignore[attr-defined]

    def facts(self) -> Facts:
        def fact(field: Any, value: Any) -> Fact:
            return Fact(field.label, value, dict(getattr(field, "choices", ())).get(value))

        free = ((name, field) for name, field in self.fields.items() if not field.disabled)
        return {name: fact(field, getattr(site(), name)) for name, field in free}


def _secret_field(label: Any, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, max_length=2000, widget=widget, **options)


def _own_password_field() -> OwnPasswordField:
    return OwnPasswordField(label=_("Your password on this site"))


class OwnPasswordForm(forms.Form):
    own_password = _own_password_field()


class MailForm(_OptionsForm):
    host = forms.RegexField(
        r"^(?!.*\.\.)\w[\w-]{0,62}(\.[\w-]{1,63})*$",
        label=_("Mail server (SMTP)"),
        max_length=253,
        strip=True,
        widget=forms.TextInput(_AS_TYPED),
        error_messages={"invalid": _("Give only the server's name, such as smtp.example.org.")},
    )
    port = forms.IntegerField(label=_("Port"), min_value=1, max_value=65535)
    user = forms.CharField(
        label=_("User"),
        max_length=254,
        required=False,
        widget=forms.TextInput(_AS_TYPED),
        help_text=_("Usually the mailbox's whole address."),
    )
    password = _secret_field(_("The mailbox's app password"), required=False)
    mail_from = forms.EmailField(
        label=_("Send from"), required=False, help_text=_("If it is not the user's own address.")
    )
    test_to = forms.EmailField(
        label=_("Send the test to"), required=False, help_text=_("If not to the sender.")
    )
    own_password = _own_password_field()

    def __init__(self, data: Any) -> None:
        saved = site().mail or MailServer("", 587)
        initial = {"host": saved.host, "port": saved.port, "user": saved.user}
        sender = "" if site().mail_from == saved.user else site().mail_from
        super().__init__(data, initial | {"mail_from": sender})
        if self.fields["mail_from"].disabled:
            self.fields["mail_from"].validators = []  # It may have a name before the address.
        if saved.password:
            self.fields["password"].help_text = _("One is saved. Leave this empty to keep it.")

    def clean_password(self) -> str:
        """An app password that is copied from a page may have no-break spaces."""
        return str(self.cleaned_data["password"]).replace("\N{NO-BREAK SPACE}", " ")

    def clean(self) -> None:
        typed, saved = self.cleaned_data, site().mail
        if self.errors:
            return
        try:
            typed["mail_from"] = self.fields["mail_from"].clean(typed["mail_from"] or typed["user"])
        except forms.ValidationError:
            typed["mail_from"] = ""
        if not typed["mail_from"]:
            self.add_error("mail_from", _("Give the address that letters will come from."))
        # A saved password goes to no other server than the one that it was typed for.
        if saved and (saved.host, saved.user) == (typed["host"], typed["user"]):
            typed["password"] = typed["password"] or saved.password
        if typed["user"] and not typed["password"]:
            self.add_error("password", _("Give this user's password."))
        for name in ("user", "password"):
            if not all(" " <= letter <= "~" for letter in typed.get(name, "")):
                self.add_error(name, _("Mail takes only Latin letters, digits and signs here."))


class TelegramForm(forms.Form):
    token = _secret_field(_("The bot's token"))
    unlink = forms.BooleanField(
        label=_("This is a different bot, and everyone will link their chat again"), required=False
    )
    own_password = _own_password_field()

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        if not bot_name():
            del self.fields["unlink"]

    def clean_token(self) -> str:
        """The token is found even if all of @BotFather's message is pasted."""
        pattern = rf"(?<![0-9]){settings.TELEGRAM_TOKEN_PATTERN}"
        if found := re.findall(pattern, self.cleaned_data["token"]):
            return str(max(found, key=len))
        raise forms.ValidationError(_("A token is a number, a colon, and then about 35 letters."))


class BackupForm(forms.Form):
    NEW = "new"
    which = forms.ChoiceField(label=_("Which one"), initial=NEW, widget=forms.RadioSelect)
    own_password = _own_password_field()

    def __init__(self, data: Any, kept: list[Backup]) -> None:
        super().__init__(data)
        self.fields["which"].error_messages["invalid_choice"] = _("That one is no longer kept.")
        self.fields["which"].choices = [  # type: ignore[attr-defined]
            (self.NEW, _("A new one, as the site is now")),
            *(
                (each.path.name, format_html("{} · {}", when(each.made), filesizeformat(each.size)))
                for each in kept
            ),
        ]


class SetPasswordForm(AdminPasswordChangeForm):
    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(user, *args, **options)
        if user.is_superuser:
            self.fields["own_password"] = OwnPasswordField(label=_("Your present password"))
