import pytest

from games.rules import engine
from tests.cast import Person


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("key", ["wind", "enigma"])
def test_every_move_links_to_a_rule_that_exists(db, key, language):
    reader = Person("reader", language=language)
    page = reader.page(f"/rules/{key}/")
    assert {move.rule for move in engine.move_types(key).values()} <= page.by_id.keys()
    assert "lockedroom.ru" in page.text
    assert "%" in reader.page(f"/rules/{key}/odds/").text


def test_the_reference_and_the_odds_use_the_campaigns_settings(wind):
    wind.master.configure(wind.home, rule_direction="over")
    query = f"?campaign={wind.campaign.pk}&rating=9&dice=1"
    assert "shows: the rating or more" in wind.ann.page(f"/rules/wind/{query}").text
    assert "Win on the initial roll 10%" in wind.ann.page(f"/rules/wind/odds/{query}").text
    assert "Win on the initial roll 90%" in wind.outsider.page(f"/rules/wind/odds/{query}").text
