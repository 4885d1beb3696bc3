from tests.browser.helpers import press


def test_a_gm_adds_several_rows_to_a_sheet_at_once(demo, browse):
    gm, names = browse(demo, "ferryman", width=390), ["Tides", "Knots", "Old songs"]
    gm.goto("/admin/games/character/1/change/")
    for _ in names[1:]:
        gm.locator("[data-more-rows=knowledge]").click()
    rows = gm.locator("input[name^=knowledge-][name$=-name]")
    for row, name in zip(rows.all()[-3:], names, strict=True):
        row.fill(name)
    with gm.expect_navigation():
        press(gm, "Save and stay")
    assert [row.input_value() for row in rows.all()][-4:] == [*names, ""]
