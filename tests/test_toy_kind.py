"""A kind of content that the rest of the code has never heard of."""

import pytest
from django.db import models

from games import kinds
from games.accounts.actions.accounts import delete_account
from games.transfer.importing import staging
from tests.importing import finish, imported
from tests.temporary_model import temporary_model
from tests.transfer.sources.files import CHAT, discord


@pytest.fixture
def rumours(wind, monkeypatch):
    fields = {
        "campaign": models.ForeignKey("games.Campaign", models.CASCADE, related_name="+"),
        "text": models.TextField(),
        "known": models.BooleanField(),
    }
    with temporary_model("Rumour", fields, world_text_column="rumour") as model:
        kind = kinds.Kind(
            name="rumour",
            model=model,
            label="Rumour",
            visible=lambda viewer: kind.rows(viewer.campaign).filter(known__gte=not viewer.is_gm),
            texts=("text",),
            address=lambda rumour: f"/rumours/{rumour.pk}/",
            has_name=False,
        )
        monkeypatch.setitem(kinds.KINDS, kind.name, kind)
        yield model.objects


def test_it_is_searched_erased_and_undone(wind, rumours, monkeypatch):
    def bring_rumours(staged, budget, index=staging.index_world):
        rumours.create(campaign=staged, text=f"@{wind.bo.user} saw a kraken", known=True)
        rumours.create(campaign=staged, text="The kraken is tame", known=False)
        index(staged, budget)

    def found(person):
        return person.page(f"{wind.home}?q=kraken").source.count('data-kind="rumour"')

    monkeypatch.setattr(staging, "index_world", bring_rumours)
    job = imported(wind.master, discord(*CHAT), wind.home)
    assert (found(wind.master), found(wind.ann)) == (2, 1)

    delete_account(wind.bo.user)
    assert rumours.get(known=True).text == "@… saw a kraken"
    assert "@… saw a kraken" in wind.ann.page(f"{wind.home}?q=kraken").text

    assert finish(wind.master.submit(f"{job.get_absolute_url()}undo/")).state == "undone"
    # An undo keeps whatever has been edited since, as the first rumour has by the erasure.
    assert list(rumours.values_list("known", flat=True)) == [True]
    assert found(wind.master) == 1
