"""Heroes that a GM makes for players to pick, and that an adventure carries."""

from itertools import combinations

import pytest

from games.models import Campaign, Character, Clue, Role
from games.queries.clues import finds
from tests.cast import Person
from tests.importing import downloaded, finish, imported
from tests.transfer.test_adventures import other_campaign, saved


def ready_made(table, name="Irma", **fields):
    fields = {"name": name, "secret": "A debt", "ready": 1, **fields}
    if table.campaign.sheet.skills:
        fields |= {"skills-0-name": "Sword", "skills-0-rating": 4}
    table.master.submit(f"{table.home}characters/new/", "sheet", **fields)
    return Character.objects.get(name=name, campaign=table.campaign)


def newcomer(campaign, name="newcomer"):
    campaign.memberships.create(user=(person := Person(name)).user)
    return person


@pytest.fixture
def mystery(wind):
    return finish(wind.master.submit("/import/", "sample", sample=1)).campaign


def test_a_player_picks_one_and_plays_a_copy_at_once(wind):
    irma, player = ready_made(wind), newcomer(wind.campaign)
    assert "Pick a ready-made hero Irma" in player.page(f"{wind.home}characters/new/").text.replace(
        " I ", " "
    )
    assert "A debt" not in player.page(irma.get_absolute_url()).text
    player.submit(irma.get_absolute_url(), "pick")
    hero = Character.objects.get(player=player.user)
    assert (hero.in_play, hero.secret, hero.skills.get().rating) == (True, "A debt", 4)
    assert "Irma" in wind.master.page("/inbox/").text
    assert "Irma played by newcomer" in wind.master.page(f"{wind.home}cast/").text


def test_of_two_who_pick_the_same_one_the_second_is_told(wind):
    url = ready_made(wind).get_absolute_url()
    one, other = (newcomer(wind.campaign, name) for name in ("one", "other"))
    late = other.page(url).form("pick")
    one.submit(url, "pick")
    assert "Someone has taken Irma" in other.page(other.send(late, url)["Location"]).text
    assert Character.objects.filter(name="Irma", status="approved").count() == 1


def test_a_player_with_a_hero_takes_no_other_and_a_spectator_sees_none(wind):
    url = ready_made(wind).get_absolute_url()
    assert not wind.ann.page(url).has_form("pick")
    wind.ann.press(f"{url}pick/")
    wind.join(wind.outsider.user, Role.SPECTATOR)
    assert (wind.outsider.get(url).status_code, wind.outsider.press(f"{url}pick/").status_code) == (
        404,
        404,
    )
    assert Character.objects.filter(name="Irma").count() == 1


def test_only_a_gm_gives_a_picked_hero_back(wind):
    url, player = ready_made(wind).get_absolute_url(), newcomer(wind.campaign)
    player.submit(url, "pick")
    delete = f"{Character.objects.get(player=player.user).get_absolute_url()}delete/"
    player.attempt(delete)
    assert not player.page(url).has_form("pick")
    wind.master.submit(delete)
    assert player.page(url).has_form("pick")


def test_only_a_gm_makes_one(wind):
    sheet = {"name": "Mine", "ready": 1, "skills-0-name": "Sword", "skills-0-rating": 4}
    wind.ann.attempt(f"{wind.home}characters/new/", "sheet", **sheet)
    assert not Character.objects.filter(name="Mine").exists()


def test_an_adventure_has_the_hero_as_the_gm_made_it(wind):
    irma, player = ready_made(wind), newcomer(wind.campaign)
    player.submit(irma.get_absolute_url(), "pick")
    copy = Character.objects.get(player=player.user).get_absolute_url()
    player.submit(f"{copy}edit/", "sheet", name="Irma the Bold", secret="Paid")
    [hero] = imported(wind.outsider, saved(wind, wind.main)).campaign.characters.all()
    assert (hero.name, hero.secret, hero.status, hero.taken_as) == ("Irma", "A debt", "ready", None)


def test_an_archive_keeps_who_is_taken(wind):
    irma, _osip = ready_made(wind), ready_made(wind, "Osip")
    newcomer(wind.campaign).submit(irma.get_absolute_url(), "pick")
    moved = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.zip")).campaign
    ready = moved.characters.filter(status="ready")
    assert [hero.taken_as and hero.taken_as.campaign for hero in ready] == [moved, None]
    assert not moved.invites.filter(character__in=ready).exists()


def test_under_other_rules_its_player_fills_in_the_numbers(wind):
    ready_made(wind)
    campaign = other_campaign(wind.master)
    job = imported(wind.master, saved(wind, wind.main), campaign.get_absolute_url())
    (player := newcomer(campaign)).submit(campaign.characters.get().get_absolute_url(), "pick")
    assert "Fill in the sheet" in player.page("/inbox/").text
    assert job.report["other_rules"]["places"] == ["Irma"]


def test_a_copys_new_portrait_leaves_the_originals(mystery):
    ready, player = mystery.characters.filter(status="ready").first(), newcomer(mystery)
    player.submit(ready.get_absolute_url(), "pick")
    copy = Character.objects.get(player=player.user)
    assert player.get(copy.portrait_url).status_code == 200
    player.submit(f"{copy.get_absolute_url()}edit/", "sheet", remove_picture="on")
    assert Campaign.objects.get(pk=mystery.pk).pictures.filter(file=ready.portrait.name).exists()


def test_any_two_of_the_mysterys_three_heroes_can_find_every_key_clue(mystery):
    heroes = mystery.characters.filter(status="ready")
    clues = Clue.objects.filter(scene__campaign=mystery, is_key=True)
    assert (len(heroes), len(clues)) == (3, 5)
    for pair in combinations(heroes, 2):
        known = [field.name for hero in pair for field in hero.knowledge.all()]
        assert all(finds(clue, known) for clue in clues)
