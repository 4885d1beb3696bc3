"""Several GMs, parallel scenes, places and threads."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.actions import members
from games.models import Place, Role, Scene, Wait
from games.queries import following
from tests.cast import Person, fresh
from tests.pages import Page


@pytest.fixture
def shared(wind):
    """The co-GM runs Boris's scene, and the GM the one that both heroes are in."""
    wind.co = Person("co")
    wind.join(wind.co.user, Role.CO_GM)
    wind.master.submit(f"{wind.url}edit/", gm=wind.master.user.pk)
    wind.docks = wind.add_scene("The docks", [wind.boris], gm=wind.co.user)
    wind.move(wind.main, wind.anna, "start", about="The guard")
    wind.move(wind.docks, wind.boris, "start", about="The crane")
    return wind


def awaited_in(person):
    return set(Wait.objects.filter(user=person.user).values_list("scene__title", flat=True))


def inbox(person):
    return person.page("/inbox/").text


def test_each_gms_inbox_holds_only_their_own_work(shared):
    shared.post(shared.main, shared.anna, "Knock")
    shared.post(shared.docks, shared.boris, "Heave")
    theirs = [inbox(gm) for gm in (shared.master, shared.co)]
    assert [("The gate" in text, "The docks" in text) for text in theirs] == [(1, 0), (0, 1)]
    assert (awaited_in(shared.master), awaited_in(shared.co)) == ({"The gate"}, {"The docks"})


def test_any_gm_may_step_in(shared):
    shared.master.submit(shared.docks.get_absolute_url(), "terms")
    assert awaited_in(shared.co) == set()


@pytest.mark.parametrize(
    "gone",
    [
        lambda t: t.run_action(t.co.user, members.leave),
        lambda t: t.run_action(None, members.remove, t.member(t.co), True),
        lambda t: t.run_action(None, members.set_role, t.member(t.co), Role.PLAYER),
        lambda t: t.run_action(t.co.user, members.set_away, timezone.now() + timedelta(days=3)),
        lambda t: t.co.submit(t.docks.get_absolute_url() + "edit/", gm=""),
    ],
)
def test_a_scene_whose_gm_has_gone_awaits_the_others(shared, gone):
    gone(shared)
    assert awaited_in(shared.master) == {"The gate", "The docks"}


def test_a_gm_who_comes_back_has_their_scene_again(shared):
    shared.run_action(shared.co.user, members.set_away, timezone.now() + timedelta(days=3))
    shared.run_action(shared.co.user, members.set_away, None)
    assert (awaited_in(shared.master), awaited_in(shared.co)) == ({"The gate"}, {"The docks"})


def test_an_application_is_claimed_by_one_gm(shared):
    url = shared.apply()
    late = shared.master.page(url).form("decide")
    assert "Wish" in awaited_in(shared.master) & awaited_in(shared.co)
    shared.co.submit(url, "decide", verdict="claim")
    assert "Wish" not in awaited_in(shared.master)
    assert ["Wish" in gm.page("/admin/").text for gm in (shared.master, shared.co)] == [0, 1]
    assert "Its GM: co" in Page(shared.master.send(late, verdict="claim").text).text
    assert Scene.objects.get(title="Wish").gm == shared.co.user


def test_approving_an_application_claims_it_only_where_there_are_several_gms(wind):
    wind.master.submit(wind.apply("First"), "decide", verdict="open")
    wind.join(Person("co").user, Role.CO_GM)
    wind.master.submit(wind.apply("Second"), "decide", verdict="open")
    gms = [Scene.objects.get(title=title).gm for title in ("First", "Second")]
    assert gms == [None, wind.master.user]


def test_an_applicant_cannot_choose_a_gm(shared):
    shared.ann.submit(f"{shared.home}scenes/new/", title="Mine", place="x", gm=shared.co.user.pk)
    assert Scene.objects.get(title="Mine").gm is None


def test_a_newcomer_walks_into_an_open_scene_and_its_gm_is_told(wind):
    inn = wind.add_scene("The inn", [wind.boris], open_to_join=True)
    assert "open to join" in wind.ann.page(wind.home).text
    wind.ann.submit(inn.get_absolute_url(), "move_cast")
    assert inn.presences.filter(character=wind.anna, inside=True).exists()
    assert "Anna enters the scene" in inbox(wind.master)
    assert not Wait.objects.exclude(kind="turn").exists()


@pytest.fixture
def busy(wind):
    """Anna's one scene has the oldest of the unread posts."""
    wind.post(wind.main, None, "Hers")
    wind.others = [wind.add_scene(f"Other {n}", [wind.boris]) for n in range(7)]
    for scene in wind.others:
        wind.post(scene, None, "His")
    return wind


def test_my_own_scene_comes_first_and_then_those_that_i_follow(busy):
    busy.ann.press(f"{busy.others[0].get_absolute_url()}follow/", choice="follow")
    page = busy.ann.page("/inbox/")
    assert f'href="{busy.url}">2 new<' in page.source
    assert "In other scenes: 6 new" in page.text


def test_a_muted_scene_brings_only_mentions_and_turns(busy):
    busy.ann.submit(busy.url, "follow", choice="mute")
    busy.post(busy.main, busy.anna, "Mine")
    busy.post(busy.main, busy.boris, "More")
    assert f'href="{busy.url}' not in busy.ann.page("/inbox/").source
    busy.post(busy.main, None, "@ann")
    assert "gm mentions you The gate" in inbox(busy.ann)
    assert awaited_in(busy.ann) == {"The gate"}


def test_the_two_ways_of_saying_who_follows_agree(shared):
    shared.ann.press(f"{shared.docks.get_absolute_url()}follow/", choice="follow")
    shared.bo.press(f"{shared.url}follow/", choice="mute")
    shared.bo.press(f"{shared.home}follow/", follow="1")
    shared.apply()
    campaign = fresh(shared.campaign)
    for member in campaign.memberships.all():
        user = member.user_id
        as_a_whole = [campaign.pk] if user == shared.bo.user.pk else []
        joined = [following.Joined(campaign.pk, member.role)]
        followed = campaign.scenes.filter(following.followed_by(user, joined, as_a_whole))
        assert set(followed.exclude(following.subscribed_by(user, muted=True))) == {
            scene for scene in campaign.scenes.all() if user in following.followers(campaign, scene)
        }


def test_a_place_groups_scenes_and_they_outlast_it(wind):
    url = wind.master.submit(f"{wind.home}places/new/", name="Overwater", description="A village")
    place = Place.objects.get()
    wind.bo.submit(f"{wind.home}scenes/new/", title="Fever", location=place.pk, place="")
    assert "Overwater Fever" in wind.ann.page(wind.home).text
    assert "A village" in wind.ann.page(url).text
    assert ["Fever" in wind.ann.page(url).text, "The gate" in wind.ann.page(url).text] == [1, 0]
    assert wind.master.attempt(f"{wind.home}places/new/", name="OVERWATER").status_code == 422
    wind.master.submit(f"{url}delete/")
    assert Scene.objects.get(title="Fever").setting == "Overwater"


def test_a_scene_needs_a_place_in_words_or_from_the_list(wind):
    wind.master.submit(f"{wind.home}places/new/", name="Overwater")
    assert wind.ann.attempt(f"{wind.home}scenes/new/", title="Nowhere").status_code == 422


def test_a_player_starts_a_thread_and_a_gm_renames_it(wind):
    url = wind.ann.submit(f"{wind.home}talk/new/", title="Holidays")
    wind.watcher.submit(url, "post", body="Away in May")
    wind.master.submit(f"{url}rename/", title="Absences")
    text = wind.bo.page(f"{wind.home}talk/").text
    assert text.index("Absences") < text.index("Table talk")
    assert f'href="{url}">Table talk: 1 new<' in wind.bo.page("/inbox/").source


def test_drafts_keep_the_gms_order(wind):
    first, _second, third = (wind.add_scene(title, [], as_draft=True) for title in "ABC")
    for scene, up in ((third, "1"), (first, "0"), (third, "1")):
        wind.master.press(f"{scene.get_absolute_url()}order/", up=up)
    text = wind.master.page(wind.home).text.partition("Drafts")[2]
    assert sorted("ABC", key=lambda title: text.index(f" {title} Town")) == ["C", "A", "B"]


def test_a_whisper_reaches_the_inbox_from_a_muted_scene(wind):
    wind.ann.submit(wind.url, "follow", choice="mute")
    wind.post(wind.main, wind.boris, "Psst", whisper_to=frozenset({wind.ann.user.pk}))
    assert "bo whispers to you The gate" in inbox(wind.ann)


def test_the_application_and_posts_of_a_gm_who_is_away_reach_the_others(shared):
    shared.co.submit(shared.apply(), "decide", verdict="claim")
    shared.run_action(shared.co.user, members.set_away, timezone.now() + timedelta(days=3))
    shared.post(shared.docks, shared.boris, "Anyone?")
    assert "Wish" in shared.master.page("/admin/").text
    assert (
        f'href="{shared.docks.get_absolute_url()}">1 new<' in shared.master.page("/inbox/").source
    )


def test_entering_from_a_second_page_is_no_request_to_leave(wind):
    inn = wind.add_scene("The inn", [wind.boris], open_to_join=True)
    stale = wind.ann.page(inn.get_absolute_url()).form("move_cast")
    wind.ann.submit(inn.get_absolute_url(), "move_cast")
    assert "Anna: in the scene" in Page(wind.ann.send(stale).text).text
    assert not inn.presences.filter(asking=True).exists()


def test_a_hero_who_is_in_a_conflict_elsewhere_is_named_only_to_their_player_and_the_gms(wind):
    cellar = wind.add_scene("Cellar", [wind.anna], private=True)
    wind.move(cellar, wind.anna, "start", about="Rats")
    told = [
        "another scene's conflict" in p.page(wind.url).text
        for p in (wind.master, wind.ann, wind.bo)
    ]
    assert told == [True, True, False]
