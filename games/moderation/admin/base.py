from functools import partial
from typing import Any

from django.contrib import admin
from django.core.paginator import Page, Paginator
from django.db.models import BooleanField, F, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from games.access.viewer import moderated_campaigns
from games.actions.versions import Facts
from games.forms import sent
from games.moderation.admin.commands import Command
from games.rules.names import fold
from games.views.respond import version_to_show


class CampaignFilter(admin.SimpleListFilter):
    title = _("campaign")
    parameter_name = "campaign"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[Any, str]]:
        return list(moderated_campaigns(request.user).values_list("pk", "title"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(moderated=sent.optional_number(self.value()))


def _worded_flag(field: BooleanField[Any, Any]) -> Any:
    @admin.display(description=field.verbose_name, ordering=field.name)
    def flag(row: Any) -> Any:
        return field.verbose_name if getattr(row, field.name) else ""

    return flag


class IdsFirst(Paginator[Any]):
    """A paginator that fetches a page's ids first, so joins run only on that page's rows."""

    def page(self, number: Any) -> Page[Any]:
        rows: Any = self.object_list
        start = (self.validate_number(number) - 1) * self.per_page
        ids = list(rows.values_list("pk", flat=True)[start : start + self.per_page])
        return Page(rows.filter(pk__in=ids), int(number), self)


class Listed(admin.ModelAdmin[Any]):
    commands: tuple[Command, ...] = ()
    paginator = IdsFirst
    change_form_template = "moderation/row.html"
    change_list_template = "moderation/list.html"
    empty_value_display = ""
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        """Shows a true flag as its field's name, because a phone shows no column headings."""
        flags = {f.name: _worded_flag(f) for f in self.opts.fields if isinstance(f, BooleanField)}
        return [flags.get(str(name), name) for name in self.list_display]

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        request.GET = request.GET.copy()
        request.from_row = request.GET.pop("from_row", None) is not None
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Searches in Python, as SQLite cannot ignore the case of Cyrillic. For short tables."""
        if not (term := fold(search_term.strip())):
            return queryset, False
        rows = queryset.values_list("pk", *self.get_search_fields(request))
        found = [pk for pk, *texts in rows if any(term in fold(text or "") for text in texts)]
        return queryset.filter(pk__in=found), False

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """Ignores an empty `_to_field` parameter, which Django does not validate and fails on."""
        return super().get_object(request, object_id, from_field or None)

    def facts(self, row: Any) -> Facts:
        """The values that a row's form edits, used to detect someone else's edit."""
        return {}

    def commands_for(self, request: HttpRequest) -> tuple[Command, ...]:
        return self.commands

    def offers(self, request: HttpRequest, command: Command, row: Any) -> bool:
        return bool(command.fits(row))

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {
            c.name: (partial(self._confirm, c), c.name, c.label) for c in self.commands_for(request)
        }

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        row = context["original"]
        fitting = [c for c in self.commands_for(request) if row and self.offers(request, c, row)]
        version = version_to_show(request, self.facts(row) if row else {})
        return super().render_change_form(
            request, {**context, "commands": fitting, "version": version}, *args, **options
        )

    def _confirm(
        self, command: Command, model_admin: Any, request: HttpRequest, queryset: QuerySet[Any]
    ) -> HttpResponse | None:
        rows = list(queryset[:500])
        form = command.form(request.POST if "confirmed" in request.POST else None, rows)
        if form.is_valid():
            values = dict(form.cleaned_data)
            reason = values.pop("reason")
            if not (changed := command.run(request, rows, reason, *values.values())):
                own_page = f"admin:games_{self.opts.model_name}_change"
                from_row = getattr(request, "from_row", False) and queryset.exists()
                return redirect(own_page, rows[0].pk) if from_row else None
            rows = changed
        context = {
            "title": command.label,
            "command": command,
            "rows": [(row, command.version(row)) for row in rows],
            "form": form,
            "opts": self.opts,
        }
        return TemplateResponse(
            request, "moderation/command.html", {**self.admin_site.each_context(request), **context}
        )


class Moderated(Listed):
    """A model admin limited to the user's own campaigns, and read-only by default."""

    campaign_of_each: F | Subquery = F("campaign")
    ordering = ("-pk",)
    may_add = may_change = False

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        rows = super().get_queryset(request).annotate(moderated=self.campaign_of_each)
        return rows.filter(moderated__in=moderated_campaigns(request.user).values("pk"))

    def get_list_filter(self, request: HttpRequest) -> Any:
        return [CampaignFilter, *self.list_filter]

    def view_on_site(self, obj: Any) -> str | None:
        return obj.get_absolute_url() if hasattr(obj, "get_absolute_url") else None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.may_add

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.may_change

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def construct_change_message(self, *args: Any, **options: Any) -> Any:
        return ""  # Django's own change message is not needed, as we keep a moderation log.
