"""A [[link]] by an old name works in a campaign that has been moved, and in an adventure."""

from games.models import Campaign
from tests import props
from tests.importing import imported
from tests.transfer.test_adventures import other_campaign, saved
from tests.world.test_links import follow, mentions


def rename(table, thing, **fields):
    table.master.submit(f"{thing.get_absolute_url()}edit/", **fields)


class Home:
    def __init__(self, campaign):
        self.home = campaign.get_absolute_url()


def test_an_archive_keeps_former_names_and_their_secrecy(wind):
    rename(wind, wind.main, title="The arch")
    rename(wind, props.page(wind, "Traitor", "Text", audience="gms"), title="Mayor")
    rename(wind, wind.anna, name="Anya")
    wind.post(wind.main, None, "Ask [[Anna]]")
    imported(wind.master, b"".join(wind.master.get(f"{wind.home}export.json")))
    moved = Campaign.objects.latest("pk")
    moved.memberships.create(user=wind.bo.user)
    moved.pages.update(audience="all")
    there, anya = Home(moved), moved.characters.get(name="Anya")
    assert follow(wind.bo, there, "The gate") == moved.scenes.get(status="open").get_absolute_url()
    assert mentions(wind.bo, anya) == ["The arch"]
    assert follow(wind.bo, there, "Traitor") == []
    assert follow(wind.master, there, "Traitor") == moved.pages.get().get_absolute_url()


def test_an_adventure_takes_what_a_former_name_leads_to(wind):
    rename(wind, props.page(wind, "Mill", "Text"), title="Ruin")
    wind.master.submit(f"{wind.url}prep/", text="See [[Mill]]")
    content, campaign = saved(wind, wind.main), other_campaign(wind.master)
    imported(wind.master, content, campaign.get_absolute_url())
    assert follow(wind.master, Home(campaign), "Mill") == campaign.pages.get().get_absolute_url()
