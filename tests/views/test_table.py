from games.actions import screens
from tests.cast import Person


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
    assert "<svg" not in Person().get(url, headers={"host": "localhost"}).text
    settings.SITE_URL = "http://192.168.1.5:8000"
    assert "<svg" in Person().get(url, headers={"host": "localhost"}).text
