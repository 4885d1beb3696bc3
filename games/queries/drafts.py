from django.db.models import QuerySet
from django.utils.text import capfirst

from games.models import Character, Draft, User
from games.models.labels import translated
from games.queries.roster import PROSE_FIELDS


def drafts_of(user: User) -> list[Draft]:
    return [draft for draft in Draft.objects.filter(user=user).order_by("-saved") if draft.words]


def unsent_sheets(user: User) -> QuerySet[Character]:
    sheets = Character.objects.filter(player=user, status=Character.Status.DRAFT)
    return sheets.select_related("campaign").order_by("-pk")


def sheet_texts(character: Character) -> dict[str, tuple[str, str]]:
    sheet = character.campaign.sheet
    columns = {column.name: column.verbose_name for column in Character._meta.fields}
    labels = {name: str(columns[name]) for name in ("name", *PROSE_FIELDS)}
    labels |= {text.key: translated(text.label) for text in sheet.texts}
    texts = {name: (label, character.sheet_value(sheet, name)) for name, label in labels.items()}
    texts |= {f"talent{each.pk}": (each.name, each.text) for each in character.talents.all()}
    return {name: (str(capfirst(label)), text) for name, (label, text) in texts.items() if text}
