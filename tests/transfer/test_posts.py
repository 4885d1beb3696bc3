"""A chat or a table becomes a campaign, or scenes in one."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from PIL import Image

from games.models import Campaign, Character, Entry, Import, News, Notice, Picture, Wait
from games.transfer.importing import jobs, posts, staging
from tests.importing import bring, claim, confirm, finish, imported
from tests.options import turn_on_mail
from tests.pages import Page
from tests.pictures import encoded
from tests.transfer.sources.files import CHAT, as_json, chat, discord, punbb, said, sent, zipped

GAME = discord(*CHAT)
KEEPER_NARRATES = {"speaker-1-as": "narrator"}  # After Mira, who wrote more.


def scene_of(job):
    return job.campaign.scenes.get(pk=job.made["scenes"][-1]).get_absolute_url()


def story(job):
    entries = Entry.objects.filter(scene__campaign=job.campaign, origin__isnull=False)
    return list(entries.order_by("scene", "seq").values_list("character__name", "body"))


def test_a_chat_becomes_a_campaign_and_a_player_claims_a_character(wind):
    job = bring(wind.outsider, GAME)
    assert "The tide is out." in wind.outsider.page(job.get_absolute_url()).text
    assert Campaign.objects.count() == 1
    job = confirm(wind.outsider, job, title="Salt", **KEEPER_NARRATES)
    assert [name for name, _body in story(job)] == [None, "Mira", "Tom", "Mira"]
    page = wind.outsider.page(scene_of(job))
    assert ("<em>lantern</em>" in page.source, "2024-03-01T18:20" in page.source) == (True, True)
    assert wind.ann.get(scene_of(job)).status_code == 404

    link = job.campaign.invites.get(character__name="Mira").get_absolute_url()
    assert link in wind.outsider.page(job.get_absolute_url()).source
    home = wind.ann.submit(link, "join")
    assert (spent := wind.bo.get(link)).status_code == 404
    assert "has been used" in spent.content.decode()
    assert "A player has claimed Mira." in wind.outsider.page("/inbox/").text
    hush = Entry.objects.get(body="Hush.")
    wind.ann.submit(f"{scene_of(job)}e/{hush.seq}/edit/", body="Hush, Tom.")
    wind.ann.submit(scene_of(job), "post", body="Onward.")
    assert Entry.objects.get(body="Onward.").character.name == "Mira"
    assert wind.ann.page(f"{home}?q=lanterns").count("post") == 1


def test_a_claimer_fills_in_the_sheet_once_within_the_limits_and_the_gm_is_told(wind):
    job, player = imported(wind.master, GAME, wind.home, **KEEPER_NARRATES), wind.outsider
    edit = f"{job.campaign.characters.get(name='Mira').get_absolute_url()}edit/"
    assert wind.master.page(job.get_absolute_url()).text.count("Fill in the sheet") == 2
    assert claim(player, job, "Mira") == edit
    assert "Fill in the sheet" in player.page("/inbox/").text
    assert "at least one skill" in Page(player.attempt(edit, "sheet").content.decode()).text
    player.submit(edit, "sheet", **{"skills-0-name": "Sword", "skills-0-rating": 4})
    assert "Fill in the sheet" not in player.page("/inbox/").text
    assert "only a GM can change its numbers" in player.page(edit).text
    assert "Mira is filled in" in wind.master.page("/inbox/").text
    assert wind.master.page(job.get_absolute_url()).text.count("Fill in the sheet") == 1


def test_a_game_with_no_numbers_has_no_sheet_to_fill_in(wind):
    job = imported(wind.outsider, GAME)
    assert "Fill in the sheet" not in wind.outsider.page(job.get_absolute_url()).text


def test_the_preview_guesses_a_narrator_and_table_talk_by_their_names(wind):
    table = "Сцена;Автор;Текст\nФлуд;Мастер;Привет\nПогреб;Мира;Иду\nПогреб;мира;Тихо".encode()
    job = imported(wind.outsider, table)
    assert story(job) == [(None, "Привет"), ("Мира", "Иду"), ("Мира", "Тихо")]
    assert job.campaign.scenes.get(title="Флуд").is_talk


def test_it_tells_nobody_and_gives_nothing_to_an_account_by_its_name(wind, settings):
    turn_on_mail(settings)
    wind.campaign.chats.create(service="tg_group", address="-1")
    Notice.objects.all().delete()
    inbox, content = (
        wind.ann.page("/inbox/").text,
        discord(said(1, "ann", "Hi @bo"), said(2, "Anna", "Hi")),
    )
    job = bring(wind.master, content, wind.home)
    refused = wind.master.attempt(job.get_absolute_url(), "confirm", **{"speaker-0-name": "Anna"})
    assert (refused.status_code, "This name is taken." in refused.text) == (422, True)
    confirm(wind.master, job, **{"speaker-0-as": "existing", "speaker-0-name": "Anna"})
    rows = Entry.objects.exclude(origin=None).values_list("author", "character__player")
    assert set(rows) == {(None, None), (None, wind.ann.user.pk)}
    assert [model.objects.count() for model in (Notice, News)] == [0, 0]
    assert not Wait.objects.exclude(scene=wind.main).exists()
    assert wind.ann.page("/inbox/").text == inbox


def test_what_was_hidden_is_for_the_gms_even_once_its_character_is_claimed(wind):
    page = punbb((1, "Лев", "2024-05-01 10:00:00", '<p>Пью.</p><div class="hide-box">отрава</div>'))
    job = imported(wind.master, page, wind.home, zone="Europe/Moscow")
    claim(wind.ann, job, "Лев")
    assert f"{Entry.objects.get(body='Пью.').created:%R}" == "07:00"
    for url in (scene_of(job), f"{wind.home}?q=отрава"):
        seen = (">отрава<" in person.page(url).source for person in (wind.master, wind.ann))
        assert list(seen) == [True, False]


def test_a_bots_roll_is_marked_and_is_not_in_the_dice_log(wind):
    job = imported(
        wind.master, discord(said(1, "Dicer", "1d20 = 7", author={"isBot": True})), wind.home
    )
    assert "An imported roll, which was not made here" in wind.bo.page(scene_of(job)).text
    assert wind.master.page(f"{wind.home}dice/").count("roll") == 0


def test_importing_again_adds_only_the_new_posts_to_the_same_scene_and_characters(wind):
    first = imported(wind.master, discord(*CHAT[1:3]), wind.home, **{"speaker-0-name": "Mira Vale"})
    cursor = wind.bo.page(scene_of(first)).by_id["entries"]["data-cursor"]
    second = imported(wind.master, GAME, wind.home)
    assert [name for name, _body in story(second)] == ["Keeper", "Mira Vale", "Tom", "Mira Vale"]
    assert (second.made["scenes"], second.report["known"]["count"]) == ([], 2)
    assert "Hush." in wind.bo.get(f"{scene_of(first)}update/?since={cursor}").text
    assert wind.bo.page(f"{wind.home}?q=hush").count("post") == 1
    assert (
        bring(wind.master, GAME, wind.home).fault
        == "All of these posts are in the campaign already."
    )


def test_too_many_new_posts_for_one_move_become_a_scene_of_their_own(wind, monkeypatch):
    imported(wind.master, discord(CHAT[0]), wind.home)
    monkeypatch.setattr(posts, "MOST_APPENDED", 2)
    assert len(imported(wind.master, GAME, wind.home).made["scenes"]) == 1


def test_an_ambiguous_date_is_asked_about_and_a_table_may_run_backwards(wind):
    job = bring(
        wind.master, b"speaker,date,text\nBo,03/02/2024,Late\nCy,01/02/2024,Early", wind.home
    )
    assert wind.master.attempt(job.get_absolute_url(), "confirm").status_code == 422
    job = confirm(wind.master, job, order="month", zone="UTC")
    assert story(job) == [("Cy", "Early"), ("Bo", "Late")]
    assert f"{Entry.objects.get(body='Late').created:%F}" == "2024-03-02"


def test_a_date_in_the_future_does_not_bury_the_next_post(wind):
    job = imported(wind.master, b"speaker,date,text\nBo,2150-01-01,Then", wind.home)
    wind.master.submit(scene_of(job), "post", body="Now")
    text = wind.master.page(scene_of(job)).text
    assert text.index("Then") < text.rindex("Now")


def test_speakers_can_be_joined_or_left_out(wind):
    answers = {"speaker-1-as": "out", "speaker-2-name": "mira"}
    job = imported(wind.outsider, GAME, **answers)
    assert [name for name, _body in story(job)] == ["Mira"] * 3
    assert "Posts that you chose to leave out: 1" in wind.outsider.page(job.get_absolute_url()).text


def test_a_whole_account_is_asked_which_chat_and_nothing_else_stays(wind):
    chats = [chat(sent(1, "Ася", "Game")), chat(sent(1, "Mum", "Private"), name="Mum", number=8)]
    job = bring(wind.outsider, as_json({"chats": {"list": chats}}))
    job = finish(wind.outsider.submit(job.get_absolute_url(), "confirm", chats="telegram:7"))
    assert not any(b"Private" in path.read_bytes() for path in job.folder.iterdir())
    job = confirm(wind.outsider, job)
    assert (story(job), job.folder.exists()) == ([("Ася", "Game")], False)
    assert "Mum" not in str(list(Import.objects.values()))


def test_pictures_come_from_the_zip_and_a_bad_one_is_reported(wind):
    messages = (sent(n, "Ася", "Look", photo=f"photos/{n}.jpg") for n in (1, 2))
    photo = encoded(Image.new("RGB", (30, 20)), "JPEG")
    files = {
        "x/result.json": as_json(chat(*messages)),
        "x/photos/1.jpg": photo,
        "x/photos/2.jpg": b"?",
    }
    job = imported(wind.master, zipped(files), wind.home)
    address = Picture.objects.get().get_absolute_url()
    assert address in wind.bo.page(scene_of(job)).source
    assert [person.get(address).status_code for person in (wind.bo, wind.outsider)] == [200, 404]
    assert job.report["bad_picture"]["places"] == ["2.jpg"]


def everything():
    models = (Campaign, Character, Entry, Picture)
    return [list(model.objects.values_list("pk", flat=True)) for model in models]


@pytest.mark.parametrize("into_existing", [False, True])
def test_a_crash_shows_nothing_and_the_import_can_be_tried_again(wind, monkeypatch, into_existing):
    def pages():
        paths = (
            "/inbox/",
            "/admin/",
            *(wind.home + p for p in ("", "cast/", "members/", "?q=lantern")),
        )
        return [wind.master.page(path).text for path in paths]

    def crash(*_arguments):
        raise SystemExit

    before, shown = everything(), pages()
    job = bring(wind.master, GAME, wind.home if into_existing else "/")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(staging, "index_world", crash)
        confirm(wind.master, job)
    half_made = Entry.objects.get(body="Hush.")
    assert (pages(), wind.master.get(half_made.scene.get_absolute_url()).status_code) == (
        shown,
        404,
    )
    job = finish(job.get_absolute_url())
    assert (job.state, "interrupted" in job.fault, everything()) == ("asking", True, before)
    assert len(story(confirm(wind.master, job))) == 4


def test_a_damaged_file_is_refused_in_its_gms_language_and_changes_nothing(wind):
    wind.master.submit("/me/", language="ru")
    before, job = everything(), bring(wind.master, GAME[:-30], wind.home)
    assert "«game.json»: Файл оборван." in wind.master.page(job.get_absolute_url()).text
    assert (everything(), job.folder.exists()) == (before, False)


def undo(person, job):
    return finish(person.submit(f"{job.get_absolute_url()}undo/"))


@pytest.mark.parametrize("into_existing", [False, True])
def test_an_import_is_undone_whole(wind, into_existing):
    before = everything()
    job = imported(wind.master, GAME, wind.home if into_existing else "/")
    if into_existing:  # A campaign of its own would stay for the player who has joined it.
        claim(wind.outsider, job, "Mira")
    url = scene_of(job)
    deleting = wind.master.page(wind.master.submit(f"{job.get_absolute_url()}undo/")).text
    assert ("Undoing the import" in deleting, "Choose other files" in deleting) == (True, False)
    assert wind.master.get(url).status_code == wind.outsider.get(url).status_code == 404
    assert (finish(job.get_absolute_url()).state, everything()) == ("undone", before)


def test_undoing_a_second_import_leaves_the_first(wind):
    first = imported(wind.master, discord(*CHAT[1:3]), wind.home)
    before, second = story(first), imported(wind.master, GAME, wind.home)
    assert wind.master.attempt(f"{first.get_absolute_url()}undo/").status_code == 422
    undo(wind.master, second)
    assert story(first) == before
    assert undo(wind.master, first).state == "undone"


def test_undoing_leaves_a_picture_that_an_older_scene_has_borrowed(wind):
    photos = {f"{n}.jpg": encoded(Image.new("RGB", (30, 20)), "JPEG") for n in (1, 2)}
    posts = chat(*(sent(n, "Ася", "", photo=f"{n}.jpg") for n in (1, 2)))
    job = imported(wind.master, zipped({"result.json": as_json(posts), **photos}), wind.home)
    borrowed = Picture.objects.first().get_absolute_url()
    wind.master.submit(wind.url, "post", body=f"![]({borrowed})")
    assert undo(wind.master, job).state == "undone"
    assert (Picture.objects.count(), wind.ann.get(borrowed).status_code) == (1, 200)


def test_an_import_that_has_been_played_in_stays(wind):
    job = imported(wind.master, GAME)
    stale = wind.master.page(f"{job.get_absolute_url()}undo/").form()
    claim(wind.ann, job, "Tom")
    wind.ann.submit(scene_of(job), "post", body="Mine now.")
    answer = wind.master.send(stale, f"{job.get_absolute_url()}undo/")
    assert (answer.status_code, "has gone on since" in answer.text) == (422, True)


def test_a_gm_who_has_lost_the_role_imports_nothing(wind):
    job = bring(wind.master, GAME, wind.home)
    url = wind.master.submit(job.get_absolute_url(), "confirm")
    before = everything()
    wind.campaign.memberships.filter(user=wind.gm).update(role="player")
    assert (finish(url).state, everything()) == ("failed", before)


def test_a_claim_lapses_when_the_character_is_handed_over(wind):
    job = imported(wind.master, GAME, wind.home)
    invite = wind.campaign.invites.get(character__name="Mira")
    wind.master.submit(f"{invite.character.get_absolute_url()}hand-over/", player=wind.bo.user.pk)
    assert wind.ann.get(invite.get_absolute_url()).status_code == 404
    assert "Mira bo" in wind.master.page(job.get_absolute_url()).text


def test_files_come_in_pieces_which_may_be_sent_twice(wind, settings):
    url = wind.master.post("/import/", {"in_pieces": 1}).json()["url"]

    def send(offset, end):
        file = SimpleUploadedFile("game.json", GAME[offset:end])
        return wind.master.post(f"{url}piece/", {"files": file, "number": 0, "offset": offset})

    assert [
        send(*span).status_code
        for span in ((0, 90), (200, None), (90, 200), (90, 200), (200, None))
    ] == [200, 422, 200, 200, 200]
    wind.master.post(f"{url}piece/")
    assert finish(url).found["count"] == 4


@pytest.mark.parametrize("limit", ["IMPORT_BYTES", "UPLOAD_BYTES"])
def test_files_that_are_too_large_are_refused(wind, settings, limit):
    setattr(settings, limit, 100)
    answer = wind.master.attempt("/import/", "import", files=SimpleUploadedFile("a.json", GAME))
    assert (answer.status_code, "A zip takes less." in Page(answer.text).text) == (422, True)


def test_an_unfinished_import_is_its_makers_alone_and_is_forgotten_in_a_day(wind, hours_pass):
    job = bring(wind.master, GAME, wind.home)
    assert wind.ann.get(job.get_absolute_url()).status_code == 404
    jobs.forget_unfinished()
    assert job.folder.exists()
    hours_pass(25)
    jobs.forget_unfinished()
    assert (Import.objects.exists(), job.folder.exists()) == (False, False)


def test_an_upgrade_ends_an_import_that_awaits_its_preview_and_no_other(wind):
    done, waiting = imported(wind.master, GAME), bring(wind.outsider, GAME)
    migration = import_module("games.migrations.0036_unconfirmed_imports")
    migration.end_them(apps, SimpleNamespace(connection=connection))
    assert [finish(job.get_absolute_url()).state for job in (done, waiting)] == ["done", "failed"]
    assert "Choose other files" in wind.outsider.page(waiting.get_absolute_url()).text
    assert not waiting.folder.exists()
