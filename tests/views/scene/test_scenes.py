from games.models import Scene
from tests.cast import fresh, wounds


def test_an_application_is_discussed_returned_and_approved(wind):
    url = wind.ann.submit(f"{wind.home}scenes/new/", title="Heist", place="Bank", risk="Jail")
    wind.bo.submit(url, "post", body="Count me out")
    assert wind.ann.press(f"{url}decide/", verdict="open").status_code == 403
    wind.master.submit(url, "decide", verdict="return", reason="Smaller, please")
    assert "Smaller, please" in wind.ann.page(url).text
    assert "Rework" in wind.ann.page("/inbox/").text
    wind.ann.submit(f"{url}edit/", place="Kiosk")
    wind.master.submit(url, "decide", verdict="open")
    assert "Start a conflict" in wind.ann.page(url).text


def test_a_draft_is_unseen_until_it_opens(wind):
    url = wind.master.submit(f"{wind.home}scenes/new/", title="Ambush", place="Road", as_draft="on")
    wind.master.submit(url, "post", body="Dust.")
    assert wind.ann.get(url).status_code == 404
    wind.master.submit(url, "open_scene")
    assert "Dust." in wind.ann.page(url).text


def test_characters_come_and_go_with_the_gms_consent(wind):
    scene = wind.add_scene("Inn", [wind.anna])
    url = scene.get_absolute_url()
    wind.bo.submit(url, "move_cast")
    wind.master.submit(url, "cast", agree="1")
    wind.bo.submit(url, "post", body="Here")
    assert scene.entries.latest("seq").character == wind.boris
    wind.master.submit(f"{url}edit/", cast=[wind.boris.pk], private="on")
    assert wind.ann.get(url).status_code == 404


def test_closing_waits_for_rolls_and_heals_what_is_due(wind, dice):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    assert wind.master.attempt(f"{wind.url}close/").status_code == 422
    dice.queue([7, 8, 9], [7, 8], [1])
    for _ in range(3):
        wind.ann.submit(wind.url, "roll", skill="Sword")
    assert "heals when the scene ends" in wind.bo.page(wind.anna.get_absolute_url()).text
    assert "Narration is still owed" in wind.master.attempt(f"{wind.url}close/").text
    wind.master.submit(f"{wind.url}close/", waive="on")
    assert not wounds(wind.anna).exists()
    assert not wind.ann.page(wind.url).has_form("post")
    wind.master.press(f"{wind.url}decide/", verdict="reopen")
    assert fresh(wind.main).status == Scene.Status.OPEN


def test_a_spectator_writes_only_in_table_talk(wind):
    assert wind.watcher.press(f"{wind.url}post/", body="Psst").status_code == 403
    wind.watcher.submit(
        wind.campaign.scenes.get(status="talk").get_absolute_url(), "post", body="Bravo"
    )


def test_pinned_pages(wind):
    url = wind.master.submit(f"{wind.home}pages/new/", title="House rules", body="[b]No guns[/b]")
    assert "<strong>No guns</strong>" in wind.ann.page(url).source
    wind.master.submit(f"{url}delete/")
    assert "House rules" not in wind.ann.page(wind.home).text


def test_a_stale_form_changes_only_what_was_changed_in_it(wind):
    scene = wind.add_scene("Inn", [wind.anna])
    url = f"{scene.get_absolute_url()}edit/"
    stale = wind.master.page(url).form()
    wind.master.submit(url, cast=[wind.anna.pk, wind.boris.pk], risk="Fleas")
    wind.master.send(stale, url, title="Tavern")
    assert (fresh(scene).title, fresh(scene).risk, scene.presences.count()) == (
        "Tavern",
        "Fleas",
        2,
    )
