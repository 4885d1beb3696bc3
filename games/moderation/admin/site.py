from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from games.access.viewer import moderated_campaigns
from games.models import User
from games.moderation.admin import pages, queue
from games.moderation.admin.owner import backups, options, overview
from games.moderation.presentation.game_health import my_games
from games.views.errors import explain
from games.views.respond import View

# Django admin routes to remove. "view_on_site" would reveal any row's URL, even a secret link.
_UNWANTED_ROUTES = ("view_on_site", "autocomplete", "password_change", "password_change_done")
_OWNERS: dict[str, tuple[str, View]] = {
    "site": ("", overview.page),
    "send_test": ("test/", overview.send_test),
    "mark_real": ("real/", overview.mark_real),
    "ask_again": ("ask/", overview.ask_again),
    "reset_link": ("reset-link/", overview.reset_link),
    "options": ("settings/", options.basics),
    "mail": ("mail/", options.mail),
    "telegram": ("telegram/", options.telegram),
    "backups": ("backups/", backups.page),
}


def _for_owners(view: View) -> View:
    def checked(request: HttpRequest) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request)

    return checked


class ModerationSite(admin.AdminSite):
    site_header = site_title = "Openphase"
    index_title = _("Overview")
    index_template = "moderation/overview.html"
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        if not isinstance(user, User):
            return False
        if not hasattr(request, "moderates"):
            request.moderates = user.is_superuser or moderated_campaigns(user).exists()  # type: ignore[attr-defined]
        return bool(request.moderates)  # type: ignore[attr-defined]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated and not self.has_permission(request):
            return explain(request, gettext("Moderation is for those who run a campaign."), 403)
        return redirect_to_login(request.GET.get("next", "/admin/"))

    def app_index(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        # Skip Django's per-app list of models, as the admin's navigation tabs already list them.
        return redirect("admin:index")

    def get_urls(self) -> list[Any]:
        stock = [r for r in super().get_urls() if getattr(r, "name", "") not in _UNWANTED_ROUTES]
        ours: dict[str, tuple[str, Any]] = {
            "queue": ("queue/", require_POST(self.decide)),
            "game": ("health/<int:pk>/", self._page("moderation/game.html", pages.game)),
            "nudge": ("nudge/<int:pk>/", require_POST(pages.nudge)),
        }
        ours |= {name: (f"site/{at}", _for_owners(view)) for name, (at, view) in _OWNERS.items()}
        routes = (path(at, self.admin_view(view), name=name) for name, (at, view) in ours.items())
        return [*routes, *stock]

    def _page(self, template: str, context: Callable[..., dict[str, Any]]) -> Any:
        @require_safe
        def view(request: HttpRequest, **route: Any) -> HttpResponse:
            return render(request, template, self.each_context(request) | context(request, **route))

        return view

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        games, pager = my_games(request.user.pk or 0, request.GET.get("page"))
        sections = queue.pending(request)
        waiting = sum(len(items) for _section, items in sections)
        context = {"games": games, "pager": pager, "sections": sections, "waiting": waiting}
        return super().index(request, context)

    def decide(self, request: HttpRequest) -> Any:
        return redirect("admin:index") if queue.decide(request) else self.index(request)


site = ModerationSite()
site.disable_action("delete_selected")
