"""The inbox: what is owed, a row for each game, and news that clears itself."""

from games.actions import campaigns, characters
from games.actions.scene import closing
from games.demo.troupe import Troupe
from games.models import Character, News


def inbox(person):
    return person.page("/inbox/").text


def unread_news(person):
    return set(News.objects.filter(user=person.user, read=False).values_list("kind", flat=True))


def another_game(table, title):
    game = Troupe(table.gm, title=title, ruleset="freeform", language="en")
    game.join(table.ann.user)
    game.main = game.scene([game.hero(table.ann.user, "Vi", {}, [], [])], title=f"In {title}")
    return game


def test_a_move_comes_with_the_last_lines_that_lead_to_it(wind):
    wind.post(wind.main, None, f"{'It rains on. ' * 30}[spoiler]A trap[/spoiler] What do you do?")
    wind.post(wind.main, wind.boris, "", ooc="Brb")
    excerpt = inbox(wind.ann).partition("Narrator: ")[2].partition(" Saga")[0]
    assert excerpt.startswith("It rains on.")
    assert excerpt.endswith("What do you do?")
    assert len(excerpt) <= 150
    assert "trap" not in excerpt


def test_an_excerpt_is_of_a_whisper_only_for_its_readers_and_never_of_a_removed_post(wind):
    wind.post(wind.main, None, "What do you do?")
    wind.post(wind.main, None, "Run.", whisper_to=frozenset({wind.ann.user.pk}))
    wind.post(wind.main, None, "A slip")
    wind.master.submit(f"{wind.at(wind.last())}visibility/", "visibility")
    assert "Narrator, in a whisper: Run." in inbox(wind.ann)
    assert "Narrator: What do you do?" in inbox(wind.bo)


def test_an_excerpt_follows_a_change_of_role(wind):
    wind.post(wind.main, None, "What do you do?")
    wind.post(wind.main, None, "Run.", whisper_to=frozenset({wind.ann.user.pk}))
    member = wind.campaign.memberships.get(user=wind.bo.user)
    for role, excerpt in (("co_gm", "in a whisper: Run."), ("player", "Narrator: What do you do?")):
        wind.master.submit(f"/members/{member.pk}/role/", role=role)
        assert excerpt in inbox(wind.bo)


def test_a_turn_and_a_reply_in_one_scene_are_one_move(wind):
    wind.post(wind.main, None, "Well?", awaits=frozenset({wind.ann.user.pk}))
    assert inbox(wind.ann).startswith("(1)")
    wind.ann.submit(wind.url, "pass")
    assert "Nothing is waiting" in inbox(wind.ann)


def test_each_game_has_a_row_and_those_that_await_me_come_first(wind):
    quiet, paused, mine = (another_game(wind, title) for title in ("Alpha", "Beta", "Zeta"))
    paused.run_action(None, campaigns.configure, {"paused": True})
    mine.post(mine.main, None, "Well?")
    wind.post(wind.main, wind.boris, "Hello")
    rows = inbox(wind.ann).partition("My games ")[2].replace(" (just now)", "")
    assert rows.startswith("Zeta Your turn 1 new 1 Saga Waiting for the GM")
    assert f"1 new {quiet.campaign.title} Waiting for the GM Beta Paused" in rows


def test_news_is_one_folded_line(wind):
    for gear in ("Rope", "Axe"):
        wind.run_action(
            None, characters.save_sheet, wind.anna, characters.SheetEdit({"gear": gear})
        )
    page = wind.ann.page("/inbox/")
    assert "and 1 more piece of news" in page.text
    assert "open" not in page.by_id["news"]


def test_playing_clears_the_news_that_it_overtakes_but_not_a_gms_words(wind):
    for name, reason in (("Vi", ""), ("Wes", "Mind the limp")):
        wind.send_sheet(name)
        sheet = Character.objects.get(name=name)
        wind.run_action(None, characters.decide_sheet, sheet, True, reason=reason)
    wind.post(wind.main, wind.anna, "Here I am.")
    text = inbox(wind.ann)
    assert ("Vi is approved" in text, "Mind the limp" in text) == (False, True)


def test_a_scenes_end_clears_the_news_of_its_opening(wind):
    inn = wind.add_scene("The inn", [wind.anna])
    assert unread_news(wind.ann) == {"scene_opened"}
    wind.run_action(None, closing.close_scene, inn)
    assert "scene_opened" not in unread_news(wind.ann)


def test_after_a_post_the_next_thing_that_awaits_me_is_offered(wind):
    other = another_game(wind, "Zeta")
    other.post(other.main, None, "Well?")
    wind.post(wind.main, None, "What do you do?")
    assert "Next for you" not in wind.ann.page(wind.url).text
    wind.ann.submit(wind.url, "post", body="I knock.")
    assert "Next for you · your turn In Zeta" in wind.ann.page(wind.url).text
