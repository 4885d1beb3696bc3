from django.utils.translation import gettext_lazy as _

from games.models import Campaign, Character, Possession
from games.models.labels import translated

_SHEET_LABELS = {field.name: field.verbose_name for field in Character._meta.fields} | {
    "knowledge": _("Knowledge"),
    "talents": _("Talents"),
    "portrait": _("Portrait"),
    **dict(Possession.Kind.choices),
}


def sheet_labels(campaign: Campaign) -> dict[str, str]:
    particular = {name: translated(label) for name, label in campaign.sheet.labels().items()}
    return {name: str(label) for name, label in _SHEET_LABELS.items()} | particular
