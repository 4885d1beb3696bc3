"""What a definition may hold, and its file."""

import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.models.labels import said
from games.rules.homebrew import summary
from games.rules.homebrew.editor import files
from games.rules.homebrew.presets import PRESETS
from games.rules.homebrew.sheets import sheet_of
from games.rules.refusal import Refusal
from tests.rules.homebrew import defined, preset_file, with_stress


def fault(data):
    with pytest.raises(Refusal) as caught:
        defined(data)
    return said(caught.value.phrase)


def with_bands(*bands, key="two_dice", **check):
    data = preset_file(key)
    outcomes = [
        {"name": f"No. {n}", "low": low, "high": high} for n, (low, high) in enumerate(bands)
    ]
    data["checks"][0] |= {"outcomes": outcomes, **check}
    return data


@pytest.mark.parametrize(
    ("bands", "words"),
    [
        ([(None, 7), (7, None)], "“No. 0” and “No. 1” overlap: both cover exactly 7."),
        ([(None, None), (3, 5)], "both cover 3 to 5."),
        ([(None, 6), (10, None)], "no outcome covers 7 to 9."),
        ([(2, 6), (7, None)], "no outcome covers exactly 1."),
        ([(None, 6), (7, 12)], "no outcome covers 13 to 15."),
        ([], "no outcome covers 1 to 15."),
        ([(9, 3)], "less than the number before it"),
    ],
)
def test_outcomes_that_overlap_or_leave_a_gap_are_refused(bands, words):
    assert words in fault(with_bands(*bands, modifier=False))


def test_only_results_that_can_come_up_need_an_outcome():
    [check] = defined(with_bands((7, 15), (1, 6), modifier=False)).checks
    assert [outcome.low for outcome in check.outcomes] == [1, 7]


def test_with_a_difficulty_any_margin_can_come_up():
    assert "covers -21 or less" in fault(with_bands((-20, -1), (0, None), key="d20"))


def test_a_critical_needs_an_outcome_too():
    assert "covers exactly 7" in fault(with_bands((1, 3), (4, 6), key="highest_die"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": "openphase-campaign"}, "not a file of rules"),
        ({"version": 3}, "reads rules up to version 2, and the file has 3"),
        ({"stats": [{"name": f"S{n}"} for n in range(101)]}, "at stats: This list takes 100"),
        (
            {"stats": [{"name": "Ёж"}, {"name": "еж"}]},
            "at stats › 2 › name: “еж” is in the list twice",
        ),
        ({"tracks": [{"name": "Wits"}]}, "“Wits” is taken"),
        ({"tracks": [{"name": "x" * 41}]}, "40 characters at most"),
        ({"tracks": [{"name": "HP", "size": "2+2"}]}, "a number from 1 to 999"),
        ({"fields": "Trade"}, "A list of entries belongs here"),
    ],
)
def test_a_file_that_is_wrong_is_refused_with_the_place(change, words):
    assert words in fault(preset_file("d20") | change)


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ({"stat": "Luck"}, "“Luck” is not one of these"),
        ({"dice": 7, "die": "d20"}, "a number from 1 to 6"),
        ({"reading": "highest", "die": "dF"}, "can only be added up"),
        ({"reading": "count", "hit": 7}, "a number from 2 to 6"),
        ({"reading": "under", "stat": ""}, "needs a stat"),
    ],
)
def test_dice_that_make_no_sense_are_refused(check, words):
    assert words in fault(with_bands((None, None), **check))


@pytest.mark.parametrize("key", [preset.key for preset in PRESETS])
def test_a_file_that_is_loaded_and_saved_again_is_the_same(key):
    data = preset_file(key) | {"about": "Line one\nЛиния два", "fields": [{"name": "Trade"}]}
    saved = files.written(defined(data))
    assert files.written(defined(json.loads(json.dumps(saved)))) == saved
    assert saved == data


def test_what_has_the_same_name_keeps_its_key_and_no_key_is_used_again():
    first = defined(with_stress("two_dice"))
    second = defined(preset_file("d20"), over=first)
    third = defined(with_stress("two_dice"), over=second)
    keys = [{str(t.label): t.key for t in sheet_of(each).tracks} for each in (first, second, third)]
    assert keys[2] == keys[0]
    assert keys[1]["Wits"] == keys[0]["Wits"]
    assert keys[1]["Agility"] not in keys[0].values()


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for step in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[step], (*path, step))


SOUND = {key: preset_file(key) for key in ("heist", "playbooks", "adventure")}
PLACES = [path for path in places(SOUND) if len(path) > 1]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=3,
)


@settings(max_examples=400)
@given(st.sampled_from(PLACES), JUNK)
def test_junk_anywhere_in_a_file_is_refused_or_gives_rules_that_work(path, junk):
    data = parent = deepcopy(SOUND[path[0]])
    for step in path[1:-1]:
        parent = parent[step]
    parent[path[-1]] = junk
    with suppress(Refusal):
        definition = defined(data)
        assert b"\\u0000" not in json.dumps(files.written(definition), ensure_ascii=False).encode()
        for check in summary.whole(definition).checks:
            assert {sum(share.chance for share in odds.shares) for _n, odds in check.rows} == {1}


def sheet_with(formula, **more):
    stats = [{"name": "Str", "usual": 3}, {"name": "Iron will", "low": -3, "usual": -2}]
    group = {"name": "Body", "stats": [{"name": "Ёж", "usual": 1}, {"name": "Run"}]}
    return {"format": files.FORMAT, "version": 2, "groups": [group], **more} | {
        "stats": [*stats, {"name": "Worked out", "formula": formula}, *more.get("stats", ())]
    }


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("(str − 10) / 2", -4),
        ("Str * 2 + Iron will", 4),
        ("6 - max(Str, Iron will; 1)", 3),
        ("-мин(Str, 2)", -2),
        ("счёт(body) + COUNT( Body )", 2),
        ("Str / (еж + 1)", 1),
        ("Str / Run", 0),
        ("999 * 999", 999),
    ],
)
def test_a_derived_stat_is_worked_out(formula, value):
    definition = defined(sheet_with(formula))
    assert sheet_of(definition).numbers({})["stat3"].value == value
    assert sheet_of(defined(files.written(definition))).numbers({})["stat3"].value == value


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("Str + Luck", "“Luck” is not a number that this formula can use"),
        ("d6 + Str", "takes no dice"),
        ("count(Str)", "“Str” is not a group"),
        ("target(Str)", "Only an effect's formula"),
        ("Body", "is not a number"),
        ("Str +", "Something is missing"),
        ("Str / 0", "Divide by a number other than 0"),
        ("__import__('os')", "cannot be read"),
        ("{stat1}", "cannot be read"),
        ("(" * 9 + "1" + ")" * 9, "8 deep"),
        ("1+" * 100 + "1", "200 characters"),
        ("Worked out + 1", "circle: Worked out → Worked out"),
    ],
)
def test_a_formula_that_makes_no_sense_is_refused(formula, words):
    assert words in fault(sheet_with(formula))


def test_a_circle_is_refused_by_name():
    others = [{"name": "Second", "formula": "Third"}, {"name": "Third", "formula": "Worked out"}]
    assert "Worked out → Second → Third → Worked out" in fault(sheet_with("Second", stats=others))


def test_a_hundred_stats_may_each_use_those_before():
    stats = [{"name": "S0", "usual": 1}]
    stats += [{"name": f"S{n}", "formula": f"S{n - 1} * 2 - S{n - 1} + 1"} for n in range(1, 100)]
    numbers = sheet_of(defined(sheet_with("1") | {"stats": stats[::-1], "groups": []})).numbers({})
    assert numbers["stat1"].value == 100


def test_a_file_of_version_1_gives_its_track_as_an_effect():
    old = with_stress() | {"version": 1}
    del old["checks"][0]["outcomes"][0]["effects"]
    old["checks"][0]["outcomes"][0] |= {"track": "Stress", "change": 2}
    assert defined(old) == defined(with_stress())
