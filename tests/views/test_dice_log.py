"""The dice log's charts."""


def charts(table, query=""):
    source = table.bo.page(f"{table.home}dice/{query}").source
    return [summary for summary in (FUDGE, D3) if f'aria-label="{summary}"' in source]


FUDGE, D3 = "dF: − × 2; 0 × 1; + × 1", "d3: 1 × 1; 2 × 0; 3 × 1"


def roll_both(table, dice):
    dice.queue([1, 1, 2, 3], [1, 3])
    table.ann.submit(table.url, "post", roll="4dF fate; 9-2d3 loss")


def test_fudge_dice_are_charted_apart_from_d3(wind, dice):
    roll_both(wind, dice)
    assert charts(wind) == charts(wind, f"?scene={wind.main.pk}") == [FUDGE, D3]
    assert "dF, 4 dice rolled" in wind.bo.page(f"{wind.home}dice/").text
