"""Where a [[link]] leads, what lists it, and what renaming does to both."""

import re

import pytest

from games.models import Reference, WorldText
from games.notify import upgrade
from tests import props
from tests.pages import Page


def follow(person, table, name):
    """The address that it leads to, or else the names that are offered."""
    answer = person.get(f"{table.home}named/", {"name": name})
    if answer.status_code == 302:
        return answer.headers["Location"]
    choices = re.search(r'id="choices".*?</ul>', answer.text, re.DOTALL)
    return re.findall(r">([^<]+)</a>", choices[0]) if choices else []


def mentions(person, thing):
    source = person.page(thing.get_absolute_url()).source
    listed = re.search(r'id="backlinks".*?</ul>', source, re.DOTALL)
    return re.findall(r">([^<]+)</a>", listed[0]) if listed else []


def test_a_link_to_a_secret_does_not_open_a_name_that_is_like_it(wind):
    king, queen = props.page(wind, "Король"), props.page(wind, "Королева", audience="gms")
    road = props.page(wind, "Тракт", "Здесь ехала [[Королева]]")
    assert follow(wind.ann, wind, "Королева") == []
    assert follow(wind.master, wind, "Королеву") == queen.get_absolute_url()
    assert "wiki dead" in wind.ann.page(road.get_absolute_url()).source
    assert (mentions(wind.ann, king), mentions(wind.master, queen)) == ([], ["Тракт"])


def test_a_gm_is_told_when_a_link_takes_the_players_elsewhere(wind):
    props.page(wind, "Мир"), props.page(wind, "Мира", audience="gms")
    assert follow(wind.master, wind, "Мира") == ["Мира", "Мир"]
    assert "Players know only of “Мир”" in wind.master.page(f"{wind.home}named/?name=Мира").text


def test_a_link_in_any_case_finds_its_name_and_is_listed_there(wind):
    for title, name in [("Лев", "Льва"), ("Мира", "Мирой"), ("Зорг", "Зоргом"), ("City", "cities")]:
        page = props.page(wind, title)
        props.page(wind, f"About {page.pk}", f"[[{name}]]")
        assert follow(wind.ann, wind, name) == page.get_absolute_url()
        assert mentions(wind.ann, page) == [f"About {page.pk}"]


def test_a_link_that_fits_several_or_is_a_word_of_its_own_offers_a_choice(wind):
    world = props.page(wind, "Мир")
    for title in ("Мира", "Пар", "Universe"):
        props.page(wind, title)
    assert follow(wind.ann, wind, "Миру") == ["Мир", "Мира"]
    assert follow(wind.ann, wind, "мир") == world.get_absolute_url()
    assert follow(wind.ann, wind, "Паром") == ["Пар"]
    assert follow(wind.ann, wind, "University") == []


def test_mentioned_in_lists_only_what_leads_here(wind):
    world, mira = props.page(wind, "Мир"), props.page(wind, "Мира")
    props.page(wind, "Карта", "[[Мир]]")
    wind.post(wind.main, wind.anna, "Это [[Мира]]")
    assert (mentions(wind.ann, world), mentions(wind.ann, mira)) == (["Карта"], ["The gate"])


def test_a_map_lists_what_links_to_it(wind):
    coast = props.world_map(wind, "Coast")
    props.page(wind, "Road", "See the [[coast]]")
    props.page(wind, "Plot", "[[Coast]]", audience="gms")
    assert mentions(wind.ann, coast) == ["Road"]


def test_a_scene_is_linked_in_any_case_and_gives_way_to_a_page(wind):
    scene = wind.add_scene("Тёмный лес", [wind.anna])
    assert follow(wind.ann, wind, "the GATE") == wind.url
    assert follow(wind.ann, wind, "темном лесу") == scene.get_absolute_url()
    page = props.page(wind, "The gate")
    assert follow(wind.ann, wind, "The gate") == page.get_absolute_url()


def test_search_finds_the_scenes_and_threads_that_one_may_see_by_title(wind):
    wind.add_scene("Ночной паром", [wind.anna], private=True)
    wind.ann.submit(f"{wind.home}talk/new/", title="Вопросы о пароме")

    def found(person):
        source = person.page(f"{wind.home}?q=паром").source
        return re.findall(r'data-kind="scene".*?>([^<>]+)</a>', source, re.DOTALL)

    assert found(wind.ann) == ["Вопросы о пароме", "Ночной паром"]
    assert found(wind.bo) == ["Вопросы о пароме"]


def _place(table, name):
    table.master.submit(f"{table.home}places/new/", name=name)
    return table.campaign.places.get()


def _thread(table, title):
    table.master.submit(f"{table.home}talk/new/", title=title)
    return table.campaign.scenes.get(title=title)


def _given(table, title):
    props.give(table, handout := props.handout(table, title))
    return handout


MAKERS = {
    "place": (_place, "name"),
    "character": (lambda table, name: table.npc(name), "name"),
    "page": (lambda table, title: props.page(table, title, "Text"), "title"),
    "map": (props.world_map, "title"),
    "handout": (_given, "title"),
    "scene": (lambda table, title: table.add_scene(title, [table.anna]), "title"),
    "thread": (_thread, "title"),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_links_follow_whatever_is_renamed(wind, kind):
    make, field = MAKERS[kind]
    thing = make(wind, "Мельница")
    road = props.page(wind, "Тракт", "К [[мельнице]]")
    for name in ("Руины", "Пепелище"):
        edit = "rename/" if kind == "thread" else "edit/"
        wind.master.submit(thing.get_absolute_url() + edit, **{field: name})
    for name in ("мельнице", "Руины", "Пепелище"):
        assert follow(wind.ann, wind, name) == thing.get_absolute_url()
    assert "wiki dead" not in wind.ann.page(road.get_absolute_url()).source
    if kind not in ("scene", "thread"):
        assert mentions(wind.ann, thing) == ["Тракт"]


def test_a_name_that_was_a_secret_leads_on_only_for_the_gms(wind):
    npc = wind.npc("Traitor", hidden=True)
    wind.master.submit(f"{npc.get_absolute_url()}edit/", name="Mayor", hidden=None)
    assert follow(wind.ann, wind, "Mayor") == npc.get_absolute_url()
    assert follow(wind.ann, wind, "Traitor") == []
    assert follow(wind.master, wind, "Traitor") == npc.get_absolute_url()


def test_a_new_thing_takes_over_a_former_name(wind):
    old = _place(wind, "Mill")
    wind.master.submit(f"{old.get_absolute_url()}edit/", name="Ruin")
    new = props.page(wind, "Mill")
    props.page(wind, "Road", "[[Mill]]")
    assert follow(wind.ann, wind, "Mill") == new.get_absolute_url()
    assert mentions(wind.ann, old) == []


def test_links_that_were_indexed_without_their_names_are_indexed_anew(wind):
    mill = props.page(wind, "Mill", "## Wheel")
    props.handout(wind, "Letter", "[[Mill]]")
    wind.post(wind.main, wind.anna, "[[mills]]")
    Reference.objects.update(name=""), WorldText.objects.update(html=None)
    assert "part-1" in Page(wind.ann.get(mill.get_absolute_url()).text).by_id
    upgrade.index_old_texts()
    assert mentions(wind.master, mill) == ["Letter", "The gate"]
    assert not WorldText.objects.filter(html=None).exists()
