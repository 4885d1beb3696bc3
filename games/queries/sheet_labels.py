"""The names of a sheet's fields, in the reader's language."""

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
    """By the names that the sheet's form and its record use."""
    particular = {name: translated(label) for name, label in campaign.sheet.labels().items()}
    return {name: str(label) for name, label in _SHEET_LABELS.items()} | particular
