"""An import after another: nothing comes twice, and no secret changes hands."""

from games.models import Character, Entry, Role, Scene
from tests.cast import Person
from tests.importing import bring, claim, confirm, downloaded, finish, imported
from tests.transfer.sources.files import CHAT, discord, said

GAME = discord(*CHAT)
NOTHING_NEW = "All of these posts are in the campaign already."


def home_of(job):
    return job.campaign.get_absolute_url()


def moved(gm, home, mover):
    return imported(mover, downloaded(gm, f"{home}export.zip"))


def read_by(person, job):
    return downloaded(person, f"{home_of(job)}export.html?secrets").decode()


def test_the_rest_of_a_cut_post_comes_once_whenever_it_is_exported(wind):
    start, rest = said(1, "Mira", "word " * 300, 0), said(2, "Mira", "The end.", 2)
    imported(wind.master, discord(start), wind.home)
    assert imported(wind.master, discord(start, rest), wind.home).progress == 1
    whole = imported(wind.outsider, discord(start, rest))
    assert bring(wind.outsider, discord(rest), home_of(whole)).fault == NOTHING_NEW


def test_a_chats_posts_are_still_known_after_a_move(wind):
    first = imported(wind.master, GAME)
    second = moved(wind.master, home_of(first), wind.outsider)
    assert bring(wind.outsider, GAME, home_of(second)).fault == NOTHING_NEW


def test_a_campaigns_own_posts_are_known_to_it(wind):
    wind.post(wind.main, wind.anna, "Hello")
    export = downloaded(wind.master, f"{wind.home}export.json")
    assert bring(wind.master, export, wind.home).fault == NOTHING_NEW


def test_of_two_previews_of_one_file_only_the_first_is_imported(wind):
    wind.join(wind.outsider.user, Role.CO_GM)
    one, other = (bring(gm, GAME, wind.home) for gm in (wind.master, wind.outsider))
    confirm(wind.master, one)
    late = finish(wind.outsider.submit(other.get_absolute_url(), "confirm"))
    assert "Another import has changed" in late.fault
    assert Entry.objects.filter(body="Hush.").count() == 1


def test_the_notes_of_a_player_who_has_left_go_to_no_claimer(wind):
    wind.post(wind.main, wind.anna, "Hello", gm_note="Ann's riddle")
    wind.ann.press(f"{wind.home}leave/")
    job = moved(wind.master, wind.home, wind.outsider)
    claim(wind.bo, job, "Anna")
    assert ("Hello" in read_by(wind.bo, job), "riddle" in read_by(wind.bo, job)) == (True, False)


def test_a_second_move_keeps_a_whisper_for_its_reader_and_from_her_namesake(wind):
    wind.post(wind.main, None, "Psst", whisper_to=frozenset({wind.ann.user.pk}))
    wind.post(wind.main, wind.anna, "Hello", gm_note="Privately")
    first = moved(wind.master, wind.home, wind.outsider)
    claim(wind.ann, first, "Boris")  # There, “ann” is someone else's name.
    second = moved(wind.outsider, home_of(first), wind.master)
    for hero, is_theirs in (("Anna", True), ("Boris", False)):
        claim(claimer := Person(f"new_{hero}"), second, hero)
        book = read_by(claimer, second)
        assert ("Psst" in book, "Privately" in book) == (is_theirs, is_theirs)


def test_an_exports_drafts_and_hidden_npcs_stay_unseen_in_a_campaign_that_exists(wind):
    draft = wind.add_scene(
        "Boris betrays", [killer := wind.npc("Killer", hidden=True)], as_draft=True
    )
    wind.post(draft, killer, "At last")
    host = imported(wind.outsider, GAME)
    claim(wind.ann, host, "Mira")
    imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.json"), home_of(host))
    seen = "".join(wind.ann.page(home_of(host) + tab).text for tab in ("", "cast/"))
    assert ("Tom" in seen, "Killer" in seen, "betrays" in seen) == (True, False, False)
    assert Scene.objects.filter(title="Boris betrays").count() == 2
    assert Character.objects.filter(name="Killer").count() == 2
