"""Nothing that one test leaves behind reaches the next. Each runs twice, in one process."""

import pytest
from django.core.cache import cache

from games.markup import words
from games.models import Campaign
from games.queries.memo import cached_state

pytestmark = pytest.mark.parametrize("turn", ["first", "second"])


def test_a_campaign_with_anothers_id_and_clock_gets_its_own_roster(turn):
    assert cached_state(Campaign(pk=1, state_tick=1), "roster", lambda: turn) == turn


def test_limits_are_counted_afresh(turn):
    assert cache.get_or_set("count", turn) == turn


def test_functions_remember_no_answers(turn):
    assert words.stem.cache_info().currsize == 0
    words.stem(turn)
