from typing import Any

from django.contrib import admin
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from games.access.viewer import moderated_campaigns
from games.models import LogRecord, Roll
from games.models.moderation import LogAction
from games.moderation.admin.base import Moderated
from games.moderation.admin.site import site

_OWNERS_DEEDS = (LogAction.OVERSEE, LogAction.UNLIST, LogAction.RELIST)


@admin.register(LogRecord, site=site)
class LogAdmin(Moderated):
    list_display = fields = ("created", "actor", "deed", "subject", "reason", "campaign")
    list_display_links = ("deed",)
    list_select_related = ("actor", "campaign")
    list_filter = ("deed",)
    search_fields = ("subject", "reason")

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        """GMs see their campaigns' moderation log; site owners also see all owners' actions."""
        mine = Q(campaign__in=moderated_campaigns(request.user).values("pk"))
        owners = Q(campaign=None) | Q(deed__in=_OWNERS_DEEDS) if request.user.is_superuser else Q()
        return LogRecord.objects.annotate(moderated=F("campaign")).filter(mine | owners)


@admin.register(Roll, site=site)
class RollAdmin(Moderated):
    list_display = fields = ("number", "roller", "label", "faces", "result", "campaign")
    list_display_links = ("faces",)
    list_select_related = ("entry__character", "campaign")

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        return super().get_queryset(request).filter(imported=False)

    def view_on_site(self, obj: Roll) -> str:
        return obj.entry.get_absolute_url()

    @admin.display(description=_("character"))
    def roller(self, roll: Roll) -> str:
        return str(roll.entry.character or "—")

    @admin.display(description=_("Dice"))
    def faces(self, roll: Roll) -> str:
        faces = " ".join(die["shown"] for die in roll.dice)
        return f"{faces} ({_('rewound')})" if roll.entry.struck else faces
