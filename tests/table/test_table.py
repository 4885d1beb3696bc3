import re

import pytest

from games.actions import clues
from games.table.actions import screens
from games.world.actions import handouts, maps
from tests import props
from tests.cast import Person, Table


@pytest.fixture
def screen(wind):
    wind.run_action(None, screens.create_screen)
    return wind.campaign.screens.get().get_absolute_url()


def seen(address):
    return Person().page(address)


def beside_the_count(screen):
    counted = seen(screen).source.partition('id="rolls"')[2].partition("</section>")[0]
    return re.findall(r'"thrower"><b>(\w+)', counted)


def beats(screen, since):
    source = seen(f"{screen}update/?since={since}").source
    return re.findall(r'data-beat="(\w+)"\s+data-tone="(\w*)"', source)


def put_on(table, thing):
    key = f"{thing._meta.model_name}-{thing.pk}" if thing else "board"
    address = f"{table.home}screens/show/?what={key}"
    form = table.master.page(address)
    assert table.master.send(form.form(), address).status_code == 302
    return form.text


def test_the_table_follows_the_active_scene_or_the_pinned_one(wind):
    wind.master.submit(f"{wind.home}screens/", "screen")
    screen, url = Person(), wind.campaign.screens.get().get_absolute_url()
    inn, cellar = wind.add_scene("The inn", []), wind.add_scene("The cellar", [], private=True)
    assert "The inn" in screen.page(url).text
    wind.post(wind.main, wind.anna, "Knock")
    wind.post(inn, None, "Hush", whisper_to=frozenset({wind.ann.user.pk}))
    assert "Knock" in screen.page(url).text
    wind.master.submit(f"{wind.home}screens/", "evening", scene=cellar.pk)
    assert "The cellar" in screen.page(url).text


def test_a_tv_pairs_by_a_code_that_works_once_on_either_keyboard(wind):
    tv = Person()
    code = tv.page("/tv/").text.split("Openphase ")[1][:7]
    typed = code.lower().translate(str.maketrans("abcehkmptx", "авсенкмртх"))
    wind.master.submit(f"{wind.home}screens/", "pair", text=typed)
    assert tv.get("/tv/").url == wind.campaign.screens.get().get_absolute_url()
    assert wind.master.attempt(f"{wind.home}screens/", "pair", text=code).status_code == 422


def test_the_qr_code_needs_an_address_that_a_phone_can_reach(wind, settings):
    wind.run_action(None, screens.create_screen)
    url = wind.campaign.screens.get().get_absolute_url()
    assert "QR code" not in Person().get(url, headers={"host": "localhost"}).text
    settings.SITE_URL = "http://192.168.1.5:8000"
    assert "QR code" in Person().get(url, headers={"host": "localhost"}).text


def test_only_the_rolls_that_make_the_count_stand_beside_it(wind, screen, dice):
    wind.start(tempo="combo", need=3)
    wind.declare()
    dice.queue([1, 9, 9], [9, 9, 9], [1, 1], [1, 9])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    assert beside_the_count(screen) == ["Anna"]
    wind.move(wind.main, wind.boris, "roll", skill="Sword")
    assert "Successes: 0 of 3" in seen(screen).text
    assert seen(screen).count("roll") == 0
    wind.move(wind.main, wind.boris, "roll", skill="Sword")
    assert beside_the_count(screen) == ["Boris"]
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    wind.move(wind.main, None, "terms", need=3)
    assert seen(screen).count("roll") == 0
    dice.queue([4])
    wind.ann.submit(wind.url, "post", roll="d6", roll_label="Luck")
    assert (seen(screen).count("roll"), beside_the_count(screen)) == (1, [])


def test_each_turn_of_the_story_has_its_moment_once(wind, screen, dice):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    since = seen(screen).by_id["board"]["data-cursor"]
    wind.fall(dice, wind.anna)
    dice.queue([1])
    wind.move(wind.main, wind.anna, "wind_roll")
    assert beats(screen, since) == [
        *[("roll", "")] * 2,
        ("harm", "lost"),
        ("roll", ""),
        ("harm", "lost"),
        ("conflict", "lost"),
        ("momentous", "success"),
    ]
    assert {kind for kind, _tone in beats(f"{screen}overlay/", since)} == {"roll", "momentous"}
    assert beats(screen, seen(screen).by_id["board"]["data-cursor"]) == []


def test_a_post_keeps_its_emphasis_and_pictures_but_no_spoiler_or_link(wind, screen):
    picture = props.picture(wind, wind.ann.user)
    body = (
        f"**Look** at [[Town]] ||the butler|| [spoiler=Why]did it[/spoiler] {props.shown(picture)}"
    )
    wind.post(wind.main, wind.anna, body)
    words = seen(screen).source.partition('data-pages="once"')[2].partition("</section>")[0]
    assert "<strong>Look</strong> at Town […]" in words
    assert not re.search("butler|did it|<a |<details", words)
    assert Person().get(re.search(r'<img src="([^"]+)"', words)[1]).content == b"drawn"


def test_a_secret_is_shown_only_while_it_is_on_the_table_and_is_given_to_nobody(wind, screen):
    picture = props.picture(wind)
    letter = props.handout(wind, "A letter", f"Burn this {props.shown(picture)}")
    its_picture = f"{screen}pictures/{picture.key}/"
    assert Person().get(its_picture).status_code == 404
    warning = put_on(wind, letter)
    assert "anyone who has a link to the table" in warning
    assert "This is a secret" in warning
    assert "Burn this" in seen(screen).text
    assert "Burn this" not in seen(f"{screen}overlay/").text
    assert Person().get(its_picture).status_code == 200
    for address in (letter.get_absolute_url(), picture.get_absolute_url()):
        assert wind.ann.get(address).status_code == 404
    wind.master.submit(f"{wind.home}screens/", "clear")
    assert "Burn this" not in seen(screen).text
    assert Person().get(its_picture).status_code == 404


def test_a_map_comes_without_its_secret_pins_and_goes_once_it_is_made_secret(wind, screen):
    coast = props.world_map(wind)
    props.pin(wind, coast, "Harbour")
    props.pin(wind, coast, "Smugglers", secret=True)
    preview = put_on(wind, coast)
    props.pin(wind, coast, "Lighthouse")
    assert "1 Harbour 2 Lighthouse" in seen(screen).text
    assert not re.search("Smugglers|This is a secret", preview + seen(screen).text)
    wind.run_action(None, maps.save_map, coast, {"secret": True}, None)
    assert "Harbour" not in seen(screen).text


def test_an_edit_takes_a_secret_off_and_a_stale_form_puts_no_unseen_text_on(wind, screen):
    letter = props.handout(wind, "A letter", "Dear sir")
    put_on(wind, letter)
    address = f"{wind.home}screens/show/?what=handout-{letter.pk}"
    stale = wind.master.page(address).form()
    wind.run_action(None, handouts.save_handout, letter, {"body": "The butler did it"})
    assert wind.master.send(stale, address).status_code == 422
    assert not re.search("Dear sir|butler", seen(screen).text)


def test_the_case_board_holds_only_shared_clues_and_a_clue_can_be_shown_unshared(wind, screen):
    ash, soot = wind.prepare("Cold ash"), wind.prepare("Wet soot")
    put_on(wind, None)
    assert "No clue has been shared yet." in seen(screen).text
    wind.run_action(None, clues.share_clue, ash)
    assert "Case board · Adventure 1 Cold ash" in seen(screen).text
    assert "soot" not in seen(screen).text
    put_on(wind, soot)
    assert seen(screen).text.count("Wet soot") == 1
    assert "soot" not in wind.ann.page(f"{wind.home}board/").text


def test_the_table_hears_that_a_shared_clue_was_reworded_in_a_private_scene(wind, screen, sockets):
    cellar = wind.add_scene("The cellar", [wind.anna], private=True)
    ash = wind.prepare("Cold ash", scene=cellar.pk)
    wind.run_action(None, clues.share_clue, ash)
    socket = sockets.connect(Person(), screen)
    wind.master.submit(f"/clues/{ash.pk}/edit/", text="Warm ash")
    assert socket.take() == ["changed"]


@pytest.mark.parametrize("key", ["map-x", "map-" + "9" * 30, "clue-1", "page-1", "-", "handout"])
def test_nothing_else_can_be_put_on_the_table(wind, key):
    assert wind.master.get(f"{wind.home}screens/show/?what={key}").status_code == 404


def test_another_campaigns_map_cannot_be_put_on_the_table(wind):
    foreign = props.world_map(Table(prefix="x"))
    assert wind.master.press(f"{wind.home}screens/show/?what=map-{foreign.pk}").status_code == 404


def test_a_stale_page_does_not_take_off_what_it_did_not_show(wind, screen):
    put_on(wind, None)
    stale = wind.master.page(f"{wind.home}screens/").form("clear")
    put_on(wind, props.handout(wind, "A letter"))
    assert wind.master.send(stale).status_code == 422
    assert "A letter" in seen(screen).text
