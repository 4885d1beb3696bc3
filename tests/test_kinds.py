"""No model that belongs to a campaign is left out of `games/kinds.py` by accident."""

import pytest
from django.apps import apps
from django.db import models

from games import kinds
from games.accounts.actions.accounts import delete_account
from games.accounts.actions.forgetting import RECORDS
from games.models import Campaign, Character, Place, WorldText
from games.transfer.importing.additions import brought_kinds
from tests.cast import fresh
from tests.importing import exported
from tests.temporary_model import temporary_model

EXEMPT = {
    "who is in a campaign or a scene": "Membership Invite Presence Claim Oversight",
    "worked out from other rows": "WorldText Reference FormerName SearchText FaceCount Mention",
    "the outcome of play, with no prose": "Roll Condition Wait",
    "one person's own, and deleted with their account": """
        Draft ReadMark Subscription Follower Notice Reaction""",
    "a way to reach the group": "GroupChat Screen Pairing Exhibit",
    "only a title over its scenes": "Investigation",
    "a file, which the texts that show it keep": "Picture",
    "read only by the GMs, in the admin or in an import's report": "Report Import",
}


def leads_to_campaign(model, seen=()):
    parents = {field.related_model for field in model._meta.fields if field.is_relation}
    return Campaign in parents or any(
        leads_to_campaign(parent, (*seen, model)) for parent in parents - {model, *seen}
    )


def unaccounted():
    declared = {model for kind in kinds.KINDS.values() for model in (kind.model, *kind.parts)}
    of_campaigns = filter(leads_to_campaign, apps.get_app_config("games").get_models())
    left = {model.__name__ for model in of_campaigns if model not in {*declared, *RECORDS}}
    return left ^ set(" ".join(EXEMPT.values()).split())


def test_every_model_of_a_campaign_is_a_kind_a_part_of_one_or_exempt():
    assert unaccounted() == set()


@pytest.mark.django_db
def test_a_forgotten_model_is_noticed():
    scene = models.ForeignKey("games.Scene", models.CASCADE, related_name="+")
    with temporary_model("Omen", {"scene": scene}, world_text_column="omen"):
        assert unaccounted() == {"Omen"}


def test_the_index_has_a_column_for_each_kind_that_is_searched():
    columns = {f.name: f.related_model for f in WorldText._meta.fields if f.is_relation and f.null}
    assert columns == {kind.name: kind.model for kind in kinds.searched()}


def test_an_export_has_a_list_for_each_kind_that_is_no_part_of_another(wind):
    assert brought_kinds().keys() <= exported(wind.master, wind.campaign).keys()


def test_a_deleted_name_leaves_sheets_places_and_the_description(wind):
    said = f"Ask @{wind.bo.user} about the kraken"
    wind.master.submit(f"{wind.home}places/new/", name="Quay", description=said)
    wind.master.configure(wind.home, description=said)
    sheet = Character.objects.get(player=wind.ann.user)
    wind.ann.submit(f"{sheet.get_absolute_url()}edit/", biography=said)
    delete_account(wind.bo.user)
    texts = {
        Place.objects.get().description,
        fresh(wind.campaign).description,
        fresh(sheet).biography,
    }
    assert texts == {"Ask @… about the kraken"}
    assert wind.ann.page(f"{wind.home}?q=kraken").text.count("Ask @… about") == 3
