"""Deleting an account holds nobody up, and races with its owner's other tabs cleanly."""

import secrets

import pytest
from django.db import connection

from games.accounts.actions import accounts, forgetting
from games.actions import campaigns
from games.models import Campaign, Page, User
from tests import props
from tests.cast import PASSWORD, Person
from tests.server import at_once


@pytest.fixture
def pauses(monkeypatch):
    """For each pause between batches, how many transactions were open beyond the test's own."""
    depths, own = [], len(connection.atomic_blocks)
    monkeypatch.setattr(forgetting, "BATCH", 2)
    monkeypatch.setattr("time.sleep", lambda _: depths.append(len(connection.atomic_blocks) - own))
    return depths


@pytest.mark.parametrize("by_owner", [False, True])
def test_a_name_leaves_many_pages_a_few_at_a_time(wind, pauses, by_owner):
    for number in range(5):
        props.page(wind, f"Page {number}", "Ask @watcher")
    if by_owner:
        owner = Person("owner", is_superuser=True)
        owner.submit(f"/admin/games/user/{wind.watcher.user.pk}/delete/")
    else:
        wind.watcher.submit("/me/delete/", password=PASSWORD)
    assert set(Page.objects.values_list("body", flat=True)) == {"Ask @…"}
    assert not User.objects.filter(username="watcher").exists()
    assert pauses == [0] * len(pauses)
    assert len(pauses) >= 3


def test_a_refused_deletion_erases_nothing(wind):
    props.page(wind, "Rules", f"Ask @{wind.master.user.username}")
    assert wind.master.attempt("/me/delete/", password=PASSWORD).status_code == 422
    assert "…" not in Page.objects.get().body


def test_a_campaign_started_during_the_deletion_is_left_too(wind, monkeypatch):
    def start_a_campaign(campaign, user):
        if not Campaign.objects.filter(title="Late").exists():
            wind.ann.submit("/c/new/", title="Late", public="on")

    monkeypatch.setattr("games.accounts.actions.accounts.erase_name", start_a_campaign)
    wind.ann.submit("/me/delete/", password=PASSWORD)
    late = Campaign.objects.get(title="Late")
    assert (late.public, late.memberships.count()) == (False, 0)


def test_a_form_that_loses_the_race_is_told_so_and_keeps_its_text(wind, monkeypatch):
    create = campaigns.create_campaign

    def after_the_deletion(user, *details):
        accounts.delete_account(user)
        return create(user, *details)

    monkeypatch.setattr(campaigns, "create_campaign", after_the_deletion)
    answer = wind.ann.attempt("/c/new/", title="Late", description="Years of notes")
    assert answer.status_code == 401
    assert "has been deleted" in answer.text
    assert "Years of notes" in answer.text


@pytest.mark.parametrize("postgres", [False, True])
def test_writes_that_race_with_the_deletion_cause_no_failure(launch, postgres):
    server = launch(sqlite=not postgres, postgres=postgres, OPENPHASE_CAMPAIGNS_PER_USER="999")
    scene = server.demo["wind"]["scene"]
    for name in server.demo["wind"]["players"]:
        person = server.play_as(name)
        leaving, founding = person.page("/me/delete/").form(), person.page("/c/new/").form()
        post, statuses = person.page(scene).form("post"), []

        def delete(person=person, form=leaving, statuses=statuses):
            answer = person.send(form, "/me/delete/", password=server.demo["password"])
            statuses.append(answer.status_code)

        def keep_sending(form, url, person=person, statuses=statuses, **values):
            while not statuses:
                answer = person.send(form, url, key=secrets.token_hex(8), **values)
                assert answer.status_code not in (405, 500)

        at_once(
            [
                delete,
                lambda form=founding: keep_sending(form, "/c/new/", title="Late"),
                lambda form=post: keep_sending(
                    form, f"{scene}draft/", draft="post", revision="a1", body="Wait"
                ),
            ]
        )
        assert statuses == [302]
        assert not server.sql(f"SELECT 1 FROM games_user WHERE username = '{name}'")
    assert "Traceback" not in server.log
