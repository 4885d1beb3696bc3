from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.access.viewer import Viewer, as_moderator
from games.actions.change import Action, IdempotencyKey, commit_action
from games.actions.versions import Facts, Stale, version_of
from games.forms import sent
from games.forms.fields import TextField, wording
from games.rules.refusal import Refusal


@dataclass(frozen=True)
class Command:
    name: str
    label: Any
    action: Action
    args: tuple[Any, ...] = ()
    # Extra inputs, passed to `action`, for the page where a moderator confirms a command.
    fields: Callable[[list[Any]], dict[str, forms.Field]] = lambda rows: {}
    fits: Callable[[Any], object] = lambda row: True
    # The values that must not have changed since the moderator saw the row.
    facts: Callable[[Any], Facts] = lambda row: {}
    final: bool = False
    needs_reason: bool = False
    viewer: Callable[[int, Any], Viewer] = as_moderator

    def form(self, data: Any, rows: list[Any]) -> forms.Form:
        form = forms.Form(data)
        form.fields.update(self.fields(rows))
        form.fields["reason"] = TextField(
            label=_("Reason"),
            max_length=2000,
            required=self.needs_reason,
            help_text=_("Those concerned will see it."),
        )
        return form

    def version(self, row: Any) -> str:
        return version_of(self.facts(row))

    def apply(self, request: Any, row: Any, key: IdempotencyKey, reason: str, *values: Any) -> None:
        viewer = self.viewer(row.moderated, request.user)
        commit_action(
            viewer,
            self.action,
            # Refetch the object being moderated: it may have changed since the request began, and
            # must be no older than the campaign data just loaded.
            type(row).objects.get(pk=row.pk),
            *self.args,
            *values,
            idempotency_key=key,
            reason=reason,
            version=sent.version(request.POST, f"version-{row.pk}"),
        )

    def run(
        self, request: HttpRequest, rows: Iterable[Any], reason: str, *values: Any
    ) -> list[Any]:
        """Runs a moderator's command on each row. Callers set `row.moderated` to its campaign id.

        Returns the rows that were refused because they had changed since they were shown.
        """
        key, changed = sent.idempotency_key(request.POST), []
        for row in rows:
            row_key = f"{key.key[:16]}-{row._meta.model_name[:8]}-{row.pk}"
            try:
                self.apply(request, row, IdempotencyKey(row_key, key.digest), reason, *values)
            except Refusal as refusal:
                messages.error(request, f"{row}: {wording(refusal)}")
                if isinstance(refusal, Stale):
                    changed.append(row)
            else:
                done = _("%(command)s: “%(subject)s”. Done.")
                messages.success(request, done % {"command": self.label, "subject": row})
        return changed
