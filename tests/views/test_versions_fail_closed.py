"""A version that does not show what its form held lets nothing be overwritten or decided."""

import pytest

from games.actions.versions import Fact, Stale, Version, version_of
from games.models import Character
from tests import props
from tests.cast import fresh
from tests.pages import Page

DAMAGED = [None, "", "nonsense", "x.y", ".,."]  # With None, the form has no such field.


@pytest.mark.parametrize("version", DAMAGED)
def test_an_edit_with_a_damaged_version_overwrites_nothing_unseen(wind, version):
    page = props.page(wind, "Log", "First", audience="open")
    url = f"{page.get_absolute_url()}edit/"
    stale = wind.ann.page(url).form()
    wind.bo.submit(url, body="Boris wrote this")
    again = Page(wind.ann.send(stale, url, body="Anna wrote this", version=version).text)
    assert fresh(page).body == "Boris wrote this"
    assert "Boris wrote this" in again.text
    wind.ann.send(again.form(), url)
    assert fresh(page).body == "Anna wrote this"


def test_a_form_that_comes_back_with_an_error_does_not_mend_a_blank_version(wind):
    page = props.page(wind, "Log", "First")
    url = f"{page.get_absolute_url()}edit/"
    again = Page(wind.master.attempt(url, title="", body="Stale", version="").text)
    assert wind.master.send(again.form(), url, title="Log").status_code == 422
    assert fresh(page).body == "First"


@pytest.mark.parametrize("version", DAMAGED)
def test_a_decision_with_a_damaged_version_is_not_made(wind, version):
    answer = wind.master.attempt(wind.send_sheet(), "decide", agree="1", version=version)
    assert answer.status_code == 422
    assert Character.objects.get(name="Vi").status == "submitted"


@pytest.mark.parametrize("name", ["title", "never_shown"])
@pytest.mark.parametrize(
    "check",
    [
        lambda version, facts: version.require_unchanged(facts),
        lambda version, facts: version.merge(facts, dict.fromkeys(facts, "Mine")),
    ],
)
def test_a_second_check_is_as_strict_as_the_first(check, name):
    shown = {"title": Fact("Title", "Old")}
    version = Version(version_of(shown))
    check(version, shown)
    with pytest.raises(Stale):
        check(version, {name: Fact("Title", "Theirs")})
