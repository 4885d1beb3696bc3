"""An import after another: nothing comes twice, and no secret changes hands."""

from datetime import timedelta

import pytest
from django.urls import reverse

from games.models import Character, Entry, Role, Scene
from tests.cast import Person
from tests.importing import bring, claim, confirm, downloaded, finish, imported
from tests.transfer.sources.boards import BOARDS, Said
from tests.transfer.sources.files import CHAT, START, as_json, chat, discord, phpbb, said, sent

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


def authors(*bodies):
    return [Entry.objects.get(body=body).author for body in bodies]


def test_a_claimed_heros_new_posts_are_its_players_until_the_claim_is_undone(wind):
    first = imported(wind.outsider, discord(*CHAT[:3]))
    claim(wind.ann, first, "Mira")
    imported(wind.outsider, GAME, home_of(first))
    assert authors("Hush.", "I follow.") == [wind.ann.user, None]
    mira = first.campaign.characters.get(name="Mira")
    wind.outsider.submit(reverse("undo_claim", args=[mira.pk]), "confirm")
    assert authors("Hush.") == [None]


def test_a_hero_from_an_archive_gets_its_new_posts_and_its_players_namesake_does_not(wind):
    job = moved(wind.master, wind.home, wind.outsider)
    table = b"speaker,text\nAnna,Mine\nAnna,[hide]Secret[/hide]\nann,Not mine"
    anna = job.campaign.characters.get(name="Anna")
    imported(wind.outsider, table, home_of(job), **{"speaker-0-same": anna.pk})
    claim(wind.bo, job, "Anna")
    assert authors("Mine", "Secret", "Not mine") == [wind.bo.user, None, None]


DATE, LATER = "2024-03-01 18:00", "2024-03-02 18:07"


@pytest.mark.parametrize("text", ["One", "One, as edited since"])
def test_a_renamed_authors_posts_come_once_and_as_the_same_character(wind, text):
    first = imported(wind.outsider, phpbb((1, "Ann", DATE, "One")))
    imported(wind.outsider, phpbb((1, "Vi", DATE, text), (2, "Vi", LATER, "Two")), home_of(first))
    posts = Entry.objects.filter(scene__in=first.made["scenes"]).order_by("seq")
    assert list(posts.values_list("character__name", "body")) == [("Ann", "One"), ("Ann", "Two")]


def test_another_forums_post_of_the_same_number_is_new(wind):
    first = imported(wind.outsider, phpbb((1, "Ann", DATE, "One")))
    assert imported(wind.outsider, phpbb((1, "Vi", LATER, "Two")), home_of(first)).progress == 1


@pytest.mark.parametrize(
    "written",
    [
        lambda n, name: discord(said(n, name, f"w{n}", author={"id": "41"})),
        lambda n, name: BOARDS["XenForo 2"].topic(7, "Inn", Said(n, name, 5, START, f"w{n}")),
    ],
)
def test_a_renamed_account_is_known_with_no_post_in_common(wind, written):
    first = imported(wind.outsider, written(1, "Ann"))
    imported(wind.outsider, written(2, "Vi"), home_of(first))
    assert Entry.objects.get(body="w2").character.name == "Ann"


def test_later_messages_of_a_topic_find_its_scene_with_no_notice_of_it(wind):
    opening = sent(1, "GM", "", type="service", action="topic_created", title="Tavern")
    first = imported(
        wind.outsider, as_json(chat(opening, sent(2, "Ann", "Hi", reply_to_message_id=1)))
    )
    later = (sent(n, "Ann", f"w{n}", reply_to_message_id=n - 7) for n in (8, 9))
    imported(wind.outsider, as_json(chat(*later)), home_of(first))
    assert first.campaign.scenes.get(title="Tavern").entries.count() == 3


@pytest.mark.parametrize("edited", range(3))
def test_an_edited_row_of_a_table_is_not_new_and_nor_is_the_next(wind, edited):
    def table(rows):
        return "\n".join(("speaker,text", *(f"Ann,{row}" for row in rows))).encode()

    rows = ["I take the lantern", "I go down the stairs", "Yes", "Nobody is there"]
    first = imported(wind.outsider, table(rows))
    rows[edited] += "!"
    second = imported(wind.outsider, table([*rows, "Yes"]), home_of(first))
    assert (second.progress, second.report["known"]["count"]) == (1, 4)


def test_a_private_conversation_is_not_taken_for_a_topic_with_its_numbers(wind):
    board, later = BOARDS["XenForo 2"], START + timedelta(days=3)
    first = imported(wind.outsider, board.topic(7, "Inn", Said(12, "Ann", 5, START, "Hi")))
    talk = board.topic(7, "Plot", Said(12, "Ann", 5, later, "Psst"), Said(14, "Bo", 6, later, "Eh"))
    talk = talk.replace(b"--post", b"--conversationMessage")
    imported(wind.outsider, talk, home_of(first))
    scene = first.campaign.scenes.get(title="[IC] Plot")
    assert (scene.private, scene.entries.count()) == (True, 2)
    assert bring(wind.outsider, talk, home_of(first)).fault == NOTHING_NEW


def test_an_old_topic_is_known_after_its_author_has_come_under_a_new_name(wind):
    def topic(number, name):
        return BOARDS["phpBB"].topic(
            number, f"T{number}", Said(number, name, 5, START, f"w{number}")
        )

    first = imported(wind.outsider, topic(5, "Ann"))
    imported(wind.outsider, topic(6, "Anna"), home_of(first))
    assert bring(wind.outsider, topic(5, "Anna"), home_of(first)).fault == NOTHING_NEW


def test_a_new_row_that_is_like_an_old_one_is_new(wind):
    head, shared = "speaker,date,text\n", "GM,2024-03-01 10:05,It dodges.\n"
    old, new = (
        "Ann,2024-03-01 10:00,I swing my sword.\n",
        "Ann,2024-03-01 10:30,I swing my sword!\n",
    )
    first = imported(wind.outsider, (head + old + shared).encode())
    assert imported(wind.outsider, (head + shared + new).encode(), home_of(first)).progress == 1


def test_two_tables_that_share_one_row_stay_two(wind):
    first = imported(wind.outsider, b"scene,speaker,text\nStove,GM,***\nStove,Ann,Warm")
    loft = b"scene,speaker,text\nLoft,GM,***\nLoft,Ann,Cold"
    imported(wind.outsider, loft, home_of(first))
    assert first.campaign.scenes.get(title="Loft").entries.count() == 2
    assert bring(wind.outsider, loft, home_of(first)).fault == NOTHING_NEW
