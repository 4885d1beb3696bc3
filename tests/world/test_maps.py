import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests import props
from tests.pictures import encoded


@pytest.fixture
def coast(wind):
    return props.world_map(wind)


def test_a_gm_adds_a_map_and_a_pin_that_leads_to_a_page(wind):
    file = SimpleUploadedFile("a.png", encoded(Image.new("RGB", (90, 60)), "PNG"))
    url = wind.master.submit(f"{wind.home}maps/new/", title="Coast", upload=file)
    page = props.page(wind, "The cove")
    wind.master.submit(f"{url}pins/new/", x="12.5", y="80", target=f"page-{page.pk}")
    shown = wind.ann.get(url, headers={"Accept-Language": "ru"}).text
    assert 'x="12.50%" y="80.00%"' in shown
    assert f'<a href="{page.get_absolute_url()}">The cove</a>' in shown
    assert "On the map Coast" in wind.bo.page(page.get_absolute_url()).text


def test_a_pin_is_as_secret_as_what_it_leads_to(wind, coast):
    plot = props.page(wind, "Plot", audience="gms")
    attic = wind.add_scene("Attic", [wind.anna], private=True)
    props.pin(wind, coast, "A", target=f"page-{plot.pk}")
    props.pin(wind, coast, "B", target=f"scene-{attic.pk}")
    props.pin(wind, coast, "C", secret=True)
    props.pin(wind, coast, "D")

    def count(person):
        return person.page(coast.get_absolute_url()).source.count('class="pin-number')

    assert [count(person) for person in (wind.master, wind.ann, wind.bo)] == [4, 2, 1]
    wind.master.submit(f"{plot.get_absolute_url()}delete/")
    assert count(wind.bo) == 1


@pytest.mark.parametrize(
    "values",
    [{"x": "101"}, {"y": "nan"}, {"label": ""}, {"target": "page-999"}, {"target": "user-1"}],
)
def test_a_pin_that_makes_no_sense_is_refused(wind, coast, values):
    answer = wind.master.attempt(f"{coast.get_absolute_url()}pins/new/", **{"label": "A", **values})
    assert (answer.status_code, coast.pins.count()) == (422, 0)


def test_a_maps_picture_cannot_be_deleted_from_under_it(wind, coast, refusals):
    assert wind.master.attempt(f"{coast.picture.get_absolute_url()}delete/").status_code == 422
    assert refusals == ["is_a_map"]
