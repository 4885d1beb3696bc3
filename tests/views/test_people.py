import pytest

from games.actions import members
from games.models import Character, Membership, User
from games.moderation.views.first_page import owner_link
from tests.cast import PASSWORD, Person, fresh
from tests.options import fix_options
from tests.pages import Page

pytestmark = pytest.mark.django_db
SIGNUP, LOGIN = "/accounts/signup/", "/accounts/login/"


def test_a_new_site_lets_no_stranger_in():
    assert "By invitation" in Person().page(SIGNUP).text
    Person().post(SIGNUP, {"username": "stranger", "password1": PASSWORD})
    assert not User.objects.exists()


def test_cyrillic_names_work_in_any_case(settings):
    fix_options(settings, open_signup=True)
    Person().submit(SIGNUP, username="Алёна", password1=PASSWORD)
    assert Person().submit(LOGIN, login="АЛЁНА", password=PASSWORD) == "/inbox/"
    assert (
        "That name is taken" in Person().attempt(SIGNUP, username="алена", password1=PASSWORD).text
    )


def test_the_owners_link_works_once():
    link = "/" + owner_link().split("/", 3)[3]
    assert Person().get("/setup/guess/").status_code == 404
    Person().submit(link, username="owner", password1=PASSWORD, password2=PASSWORD)
    assert User.objects.get().is_superuser
    assert Person().get(link).status_code == 404


def test_an_invitation_leads_through_a_closed_signup_to_making_a_character(wind):
    newcomer = Person()
    assert not newcomer.page(SIGNUP).has_form("signup")
    wind.master.submit(f"{wind.home}members/", "invite")
    invite = wind.campaign.invites.get()
    newcomer.page(invite.get_absolute_url())
    assert (
        newcomer.submit(SIGNUP, username="new", password1=PASSWORD) == f"{wind.home}characters/new/"
    )
    wind.master.press(f"/invites/{invite.pk}/revoke/")
    assert wind.outsider.get(invite.get_absolute_url()).status_code == 404


def test_a_campaign_starts_with_lists_in_its_own_language():
    gm = Person("gm")
    home = gm.submit("/c/new/", title="Сага", language="ru")
    assert "Фехтование" in gm.page(f"{home}characters/new/").text
    assert Person("other").get(home).status_code == 404


def test_a_public_campaign_is_read_by_all_and_joined_by_asking(wind):
    wind.master.configure(wind.home, public="on")
    assert not Person().page(wind.url).has_form("post")
    wind.outsider.submit(f"{wind.home}ask/", message="May I?")
    wind.master.submit(f"{wind.home}members/", agree="1")
    assert wind.outsider.page(wind.url).has_form("post")


def test_a_sheet_is_limited_returned_and_approved(wind):
    form = wind.ann.sample_sheet(wind.home)
    over = wind.ann.send(form, name="Vi", biography="Long story", other="Law, Sailing")
    assert over.status_code == 422
    assert "Over the GM" in over.text
    assert "Long story" in over.text
    url = wind.ann.submit_sample(wind.home, name="Vi")
    assert wind.bo.get(url).status_code == 404
    wind.master.submit(url, "decide", agree="0", reason="More flaws")
    assert "More flaws" in wind.ann.page(url).text
    wind.ann.submit(f"{url}edit/", "sheet", other="Sailing")
    wind.master.submit(url, "decide", agree="1")
    assert "Sailing" in wind.bo.page(url).text


def test_a_stale_sheet_saves_only_the_traits_that_were_changed_in_it(wind):
    url = wind.ann.submit_sample(wind.home, name="Vi")
    stale = wind.master.page(f"{url}edit/").form("sheet")
    wind.ann.submit(f"{url}edit/", "sheet", other="Sailing", **{"skills-0-name": "Juggling"})
    assert wind.master.send(stale, f"{url}edit/", **{"talents-0-name": "Nose"}).status_code == 302
    assert all(word in wind.ann.page(url).text for word in ("Juggling", "Sailing", "Nose"))


def test_only_the_gm_changes_an_approved_sheets_numbers_and_it_is_on_record(wind):
    url = wind.anna.get_absolute_url()
    wind.ann.submit(f"{url}edit/", "sheet", gear="A rope")
    gms_form = wind.master.page(f"{url}edit/").form("sheet")
    assert wind.ann.send(gms_form, f"{url}edit/", **{"skills-0-rating": 9}).status_code == 422
    wind.master.submit(f"{url}edit/", "sheet", **{"skills-0-rating": 9})
    assert "Sword 6 → 9" in wind.bo.page(url).text


def test_an_npc_takes_one_line_and_appears_with_their_first_open_post(wind):
    wind.master.submit(f"{wind.home}cast/", "npc", text="Yaga, a witch", hidden="on")
    npc = Character.objects.get(name="Yaga", appearance="a witch")
    assert "Yaga" not in wind.ann.page(wind.home).text
    wind.master.submit(wind.url, "post", body="Boo", character=npc.pk)
    assert "Yaga" in wind.ann.page(wind.home).text


def test_handing_the_campaign_over_moves_what_awaits_its_gm(wind):
    wind.start()
    wind.move(wind.main, wind.anna, "ask", text="How?")
    member = Membership.objects.get(user=wind.watcher.user)
    wind.master.submit(f"/members/{member.pk}/role/", role="gm")
    assert "Answer a question" in wind.watcher.page("/inbox/").text
    assert wind.master.attempt(f"/members/{member.pk}/role/", role="player").status_code == 422


def test_a_deleted_account_leaves_its_posts_without_its_name(wind):
    wind.post(wind.main, wind.anna, "Remember me")
    wind.start()
    assert "· ann" in wind.bo.page(wind.url).text
    assert wind.master.attempt("/me/delete/", password=PASSWORD).status_code == 422
    wind.ann.submit("/me/delete/", password=PASSWORD)
    text = wind.bo.page(wind.url).text
    assert "Remember me" in text
    assert "· ann" not in text
    assert not User.objects.filter(username="ann").exists()


def test_language_and_zone_follow_the_account(wind):
    wind.ann.submit("/me/", language="ru", time_zone="Asia/Tokyo")
    assert "Входящие" in wind.ann.page(wind.url).text
    assert fresh(wind.ann.user).time_zone == "Asia/Tokyo"


def test_play_as_exists_only_in_the_demo(wind):
    assert Person().post("/demo/play/", {"username": "gm"}).status_code == 404


def test_repeated_wrong_passwords_are_throttled(wind):
    for _ in range(5):
        Person().attempt(LOGIN, login="ann", password="wrong")
    assert "Too many" in Page(Person().attempt(LOGIN, login="ann", password=PASSWORD).text).text


def test_an_old_link_does_not_undo_a_removal(wind):
    wind.master.submit(f"{wind.home}members/", "invite")
    wind.run_action(None, members.remove, Membership.objects.get(user=wind.bo.user), False)
    wind.bo.submit(wind.campaign.invites.get().get_absolute_url(), "join")
    assert wind.bo.get(wind.url).status_code == 404
    assert "request to join" in wind.master.page("/inbox/").text
