"""Accounts, for the site's owner alone."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest, HttpResponse

from games.actions import accounts
from games.admin.base import Listed
from games.admin.site import site
from games.forms import sent
from games.forms.accounts import OwnerForm
from games.models import User

_SAVE_BUTTONS = {"_save", "_continue", "_addanother"}


@admin.register(User, site=site)
class AccountAdmin(Listed, UserAdmin[User]):
    add_form = OwnerForm
    add_form_template = None
    add_fieldsets = [(None, {"fields": ("username", "password1", "password2")})]
    fieldsets = [
        (
            None,
            {
                "fields": (
                    "username",
                    "password",
                    "email",
                    "is_active",
                    "is_superuser",
                    "date_joined",
                    "last_login",
                )
            },
        )
    ]
    list_display = ("username", "email", "is_active", "is_superuser", "last_login")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("username", "email")
    filter_horizontal = ()

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Owners do not lock themselves out.
        own = ["is_active", "is_superuser"] if obj == request.user else []
        return ["username", "email", "date_joined", "last_login", *own] if obj else []

    def has_module_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    has_view_permission = has_add_permission = has_change_permission = has_delete_permission = (
        has_module_permission
    )

    def change_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        # The form is all checkboxes, so an empty POST would be valid, and would lock the user out.
        if request.method == "POST" and not request.POST.keys() & _SAVE_BUTTONS:
            raise sent.malformed()
        return super().change_view(request, *args, **options)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        accounts.end_sockets(obj.pk)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The stock page would list related rows, from campaigns that the owner has not opened."""
        return [str(user) for user in objs], {}, set(), []

    def delete_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        # The stock view takes any POST at all for consent.
        if request.method == "POST" and request.POST.get("post") != "yes":
            raise sent.malformed()
        return super().delete_view(request, *args, **options)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        accounts.delete_account(obj)
