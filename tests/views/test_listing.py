"""The public campaigns that the front page and the inbox list."""

from games.actions import campaigns
from games.demo.troupe import Troupe
from games.queries import listing


def test_the_list_reads_on_past_a_founder_who_has_had_their_share(wind, settings, monkeypatch):
    settings.LISTED_PER_USER = 1
    monkeypatch.setattr(listing, "AT_A_TIME", 2)
    for number, founder in enumerate([wind.ann.user, *[wind.bo.user] * 3]):
        game = Troupe(founder, title=f"Game {number}", ruleset="freeform", language="en")
        game.run_action(None, campaigns.configure, {"public": True})
        game.post(game.scene([], title="Start"), None, "It begins.")
    assert [campaign.title for campaign in listing.listed_campaigns()] == ["Game 3", "Game 0"]
