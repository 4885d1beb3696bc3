from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from games.accounts.actions import accounts
from games.accounts.forms import AccountForm, OwnerForm
from games.actions.change import IdempotencyKey, earlier_result, keep_receipt
from games.actions.versions import Facts
from games.forms import sent
from games.models import User
from games.models.moderation import LogAction
from games.moderation.actions import owners
from games.moderation.actions.owners import account_facts
from games.moderation.admin.base import Listed
from games.moderation.admin.commands import Command
from games.moderation.admin.site import site
from games.moderation.forms import SetPasswordForm

_SAVE_BUTTONS = {"_save", "_continue", "_addanother"}
_FIELDS = (
    "username",
    "email",
    "is_active",
    "is_superuser",
    "allowed_to_found",
    "date_joined",
    "last_login",
)


class AccountCommand(Command):
    @transaction.atomic
    def apply(self, request: Any, row: Any, key: IdempotencyKey, reason: str, *values: Any) -> None:
        if earlier_result(request.user, key) is None:
            self.action(request.user, row, reason, *self.args)
            keep_receipt(request.user, key, "")


class AccountFilter(admin.BooleanFieldListFilter):
    def __init__(self, field: Any, *args: Any, **options: Any) -> None:
        super().__init__(field, *args, **options)
        self.title = AccountForm.Meta.labels[field.name]


@admin.register(User, site=site)
class AccountAdmin(Listed, UserAdmin[User]):
    form, add_form = AccountForm, OwnerForm
    change_password_form = SetPasswordForm
    change_form_template = "moderation/account.html"
    delete_confirmation_template = "moderation/delete_account.html"
    add_form_template = "moderation/row.html"
    change_user_password_template = "moderation/password.html"
    add_fieldsets = [(None, {"fields": ("username", "password1", "password2")})]
    fieldsets = [(None, {"fields": _FIELDS})]
    list_display = ("username", "email", "standing", "last_login")
    list_filter = (("is_active", AccountFilter), ("is_superuser", AccountFilter))
    search_fields = ("username", "email")
    filter_horizontal = ()
    commands = (
        AccountCommand(
            "suspend",
            _("Suspend the account"),
            owners.set_suspended,
            (True,),
            fits=lambda user: user.is_active,
            needs_reason=True,
        ),
        AccountCommand(
            "reinstate",
            _("Lift the suspension"),
            owners.set_suspended,
            (False,),
            fits=lambda user: not user.is_active,
        ),
        AccountCommand(
            "second_factor",
            _("Turn off their second factor"),
            owners.turn_off_second_factor,
            fits=is_mfa_enabled,
            needs_reason=True,
        ),
    )

    def facts(self, row: User) -> Facts:
        return account_facts(row)

    def offers(self, request: HttpRequest, command: Command, row: Any) -> bool:
        return row != request.user and super().offers(request, command, row)

    @admin.display(description=_("status"))
    def standing(self, user: User) -> str:
        flags = {_("Suspended"): not user.is_active, _("Owner"): user.is_superuser}
        return ", ".join(str(name) for name, is_set in flags.items() if is_set)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # A site owner must not deactivate their own account or remove their own admin rights.
        own = ["is_active", "is_superuser"] if obj == request.user else []
        return ["username", "email", "date_joined", "last_login", *own] if obj else []

    def has_module_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    has_view_permission = has_add_permission = has_change_permission = has_delete_permission = (
        has_module_permission
    )

    def change_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        # Refuse an empty POST: it would untick all the account's checkboxes and lock the user out.
        if request.method == "POST" and not request.POST.keys() & _SAVE_BUTTONS:
            raise sent.malformed()
        view = super().change_view
        if request.user.is_superuser and "is_superuser" in request.POST:
            # Making an owner needs the password, or an open session could mint one to its liking.
            view = reauthentication_required(view)
        return view(request, *args, **options)

    def save_model(self, request: Any, obj: User, form: Any, change: bool) -> None:
        if not change:
            return super().save_model(request, obj, form, change)
        stored = User.objects.get(pk=obj.pk)
        edits = sent.version(request.POST).merge(self.facts(stored), form.cleaned_data)
        if edits.get("is_active", stored.is_active) != stored.is_active:
            owners.set_suspended(request.user, stored, "", stored.is_active)
        if edits.get("is_superuser", stored.is_superuser) != stored.is_superuser:
            owners.set_owner(request.user, stored, not stored.is_superuser)
        if "allowed_to_found" in edits:
            accounts.save_profile(stored, {"allowed_to_found": edits["allowed_to_found"]})
        return None

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        # Django calls this hook after a password change too, so close the user's WebSockets here.
        if request.resolver_match.url_name == "auth_user_password_change":
            owners.record(request.user, LogAction.PASSWORD, obj, "")
        accounts.end_sockets(obj.pk)
        return super().log_change(request, obj, message)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Lists no related rows on the deletion page, as the site owner may not read campaigns."""
        return [str(user) for user in objs], {}, set(), []

    def delete_view(self, request: Any, object_id: str, *args: Any) -> HttpResponse:
        """Deletes an account. Django's own view uses one long transaction and accepts any POST."""
        user = self.get_object(request, object_id) if self.has_delete_permission(request) else None
        if not (user and request.method == "POST"):
            return super().delete_view(request, object_id, *args)
        if request.POST.get("post") != "yes":
            raise sent.malformed()
        owners.delete_account(request.user, user)
        return self.response_delete(request, str(user), user.pk)
