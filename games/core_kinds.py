from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games import models
from games.access import visibility
from games.kinds import Kind, register
from games.markup.prose import unplaced


def _sheet_html(character: models.Character) -> str:
    """Leaves out any field that the GM has removed from the sheet, though its text is stored."""
    own = (character.texts.get(field.key, "") for field in character.campaign.sheet.texts)
    return "".join(map(unplaced, (character.appearance, character.biography, character.gear, *own)))


register(
    Kind(
        name="world",
        model=models.Campaign,
        label=_("The world"),
        visible=lambda viewer: models.Campaign.objects.filter(pk=viewer.campaign.pk),
        to_campaign="pk",
        texts=("description", "pitch"),
        gms_see_all=True,
        address=lambda campaign: reverse("world", args=[campaign.pk]),
    ),
    Kind(
        name="scene",
        model=models.Scene,
        label=_("Scene"),
        visible=visibility.visible_scenes,
        parts=(models.Stake, models.Inquiry),
        title="title",
        is_secret=lambda scene: scene.status == models.Scene.Status.DRAFT,
    ),
    Kind(
        name="character",
        model=models.Character,
        label=_("Character"),
        visible=visibility.visible_characters,
        parts=(
            *(models.Skill, models.Knowledge, models.Talent, models.Possession),
            *(models.SheetChange, models.Stake, models.Advance),
        ),
        title="name",
        texts=("appearance", "biography", "gear"),
        secret_text="secret",
        html=_sheet_html,
        is_secret=lambda character: not visibility.is_known_to_all(character),
    ),
    Kind(
        name="clue",
        model=models.Clue,
        label=_("Clue"),
        visible=visibility.visible_clues,
        to_campaign="scene__campaign",
        texts=("text",),
        is_secret=lambda clue: not clue.found,
        gms_see_all=True,
        address=lambda clue: clue.board_url if clue.found else reverse("edit_clue", args=[clue.pk]),
        has_name=False,
        prefetch="scene",
        order="created",
    ),
)
