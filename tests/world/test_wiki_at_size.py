"""A large wiki costs a request little more than a small one, and every page stays in reach."""

import re
from importlib import import_module
from sqlite3 import SQLITE_OK

import pytest
from django.db import connection
from django.db.models.signals import post_init

from games.models import Page, WorldText
from games.queries.search import search_world, wanted_by
from games.world.actions.pages import delete_page, move_page
from tests import props
from tests.cast import Table

only_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="it watches SQLite work")


def add_pages(table, count, **fields):
    return Page.objects.bulk_create(
        Page(campaign=table.campaign, **{"title": f"Leaf{n}", "position": 2 * n} | fields)
        for n in range(count)
    )


def positions():
    return dict(Page.objects.order_by("position", "pk").values_list("pk", "position"))


def found(table, words):
    return search_world(table.viewer(), wanted_by(words))


def test_a_list_loads_only_the_pages_that_it_shows(wind):
    top = props.page(wind, "Top")

    def loaded():
        rows = []

        def note(instance, **signal):
            rows.append(instance)

        post_init.connect(note, Page)
        for person in (wind.master, wind.ann):
            person.page(f"{wind.home}world/"), person.page(top.get_absolute_url())
        return len(rows)

    add_pages(wind, 70, parent=top)
    before = loaded()
    add_pages(wind, 70, parent=top)
    assert 0 < loaded() == before


def test_turning_pages_reaches_every_subpage_and_counts_no_secret_one(wind, monkeypatch):
    monkeypatch.setattr("games.world.presentation.wiki.PAGES_SHOWN", 2)
    top = props.page(wind, "Top")
    secret = add_pages(wind, 5, parent=top)[1]
    Page.objects.filter(pk=secret.pk).update(audience="gms")

    def leaves(person):
        seen, query = [], [""]
        while query:
            page = person.page(top.get_absolute_url() + query[0])
            seen.append("".join(re.findall(r"Leaf(\d)", page.text)))
            query = re.findall(r'rel="next"\s+href="(.*?)"', page.source)
        return seen

    assert (leaves(wind.master), leaves(wind.ann)) == (["01", "23", "4"], ["02", "34"])


@pytest.mark.parametrize(
    ("place", "up", "traded"), [(3, True, 2), (3, False, 4), (0, True, 0), (5, False, 5)]
)
def test_a_reordering_changes_only_the_two_pages_that_trade_places(wind, place, up, traded):
    pages, before = add_pages(wind, 6), positions()
    wind.run_action(None, move_page, pages[place], up)
    one, other = pages[place].pk, pages[traded].pk
    assert positions() == before | {one: before[other], other: before[one]}


def test_a_page_moves_one_place_among_others_of_equal_position(wind):
    first, second, third, fourth = add_pages(wind, 4, position=2)
    wind.run_action(None, move_page, third, True)
    assert list(positions()) == [first.pk, third.pk, second.pk, fourth.pk]


@pytest.mark.parametrize("places", [{}, {"position": 2}])
def test_a_deleted_pages_subpages_take_its_place_in_their_own_order(wind, places):
    before, deleted, after = add_pages(wind, 3, **places)
    first, second, third = add_pages(wind, 3, parent=deleted)
    wind.run_action(None, move_page, third, True)
    wind.run_action(None, delete_page, deleted)
    assert list(positions()) == [page.pk for page in (before, first, third, second, after)]
    assert not Page.objects.exclude(parent=None)


@only_sqlite
@pytest.mark.once
def test_a_search_asks_the_index_and_reads_no_text(wind):
    props.page(wind, "Lore", "A comet")
    read = set()
    connection.connection.set_authorizer(lambda _, *source: read.add(source[:2]) or SQLITE_OK)
    try:
        assert len(found(wind, "comet")) == 1
    finally:
        connection.connection.set_authorizer(None)
    assert {"link_key", "terms", "shown"} & {column for _table, column in read} == {"link_key"}


@only_sqlite
@pytest.mark.once
def test_a_search_does_not_visit_the_matches_in_other_campaigns(wind):
    props.page(wind, "Lore", "A comet")
    elsewhere = Table("freeform", "other").campaign

    def steps():
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 1)
        try:
            assert len(found(wind, "comet")) == 1
        finally:
            connection.connection.set_progress_handler(None, 1)
        return len(taken)

    before = steps()
    WorldText.objects.bulk_create(
        WorldText(campaign=elsewhere, world=elsewhere, terms=" comet ") for _ in range(500)
    )
    assert steps() < before + 500


def test_a_text_that_moves_to_another_campaign_is_found_there(wind):
    other = Table("freeform", "other")
    props.page(other, "Lore", "A comet")
    for model in (Page, WorldText):
        model.objects.update(campaign=wind.campaign)
    assert (len(found(wind, "comet")), found(other, "comet")) == (1, [])


def test_the_migration_indexes_the_texts_that_were_stored_before_it(wind):
    migration = import_module("games.migrations.0034_world_indexes")

    def run(statements):
        connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
        for statement in statements[connection.vendor]:
            connection.cursor().execute(statement)

    run(migration.DROP)
    page = props.page(wind, "Lore", "A comet")
    run(migration.CREATE)
    assert len(found(wind, "comet")) == 1
    wind.master.submit(f"{page.get_absolute_url()}edit/", body="A meteor")
    assert (found(wind, "comet"), len(found(wind, "meteor"))) == ([], 1)
