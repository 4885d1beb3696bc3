"""A prepared query remembers its SQL, and never its rows."""

import pytest

from games.models import User
from games.queries.prepared import prepared, prepared_values


def test_it_is_built_once_for_its_arguments_and_read_afresh(db):
    built = []

    @prepared
    def speakers(language):
        built.append(language)
        return User.objects.filter(language=language)

    assert speakers("ru") == []
    ann = User.objects.create(username="ann", language="ru")
    assert (speakers("ru"), speakers("en")) == ([ann], [])
    assert built == ["ru", "en"]


def test_a_row_is_refused_as_an_argument():
    namesakes = prepared(lambda users: User.objects.filter(username=users[0].username))
    with pytest.raises(TypeError, match="A row cannot"):
        namesakes((User(pk=1),))


def test_values_are_read_afresh_too(db):
    names = prepared_values(lambda: User.objects.values_list("username"))
    assert names() == []
    User.objects.create(username="ann")
    assert names() == [("ann",)]


@pytest.mark.parametrize("prepare", [prepared, prepared_values])
def test_a_filter_on_an_empty_list_asks_the_database_nothing(prepare):
    assert prepare(lambda ids: User.objects.filter(pk__in=ids))(()) == []
