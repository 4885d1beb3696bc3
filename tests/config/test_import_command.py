"""`openphase import`, and the server's own process for imports."""

import json

from tests.real_imports import preview_over_http
from tests.server import eventually, openphase
from tests.transfer.sources.files import CHAT, as_json, chat, discord, said, sent


def run(server, *words):
    return openphase("import", *words, "--gm", "marta", "--data-dir", server.folder, **server.env)


def test_it_works_beside_a_running_server_and_prints_the_campaigns_path_last(demo, tmp_path):
    (file := tmp_path / "game.json").write_bytes(discord(*CHAT[:3]))
    done = run(demo, file)
    home, marta = done.stdout.splitlines()[-1], demo.play_as("marta")
    assert (done.returncode, done.stdout.count("/join/")) == (0, 3)
    file.write_bytes(discord(*CHAT))
    assert "Entries imported: 1." in run(demo, file, "--into", home.split("/")[2]).stdout
    export = json.loads(marta.get(f"{home}export.json").text)
    assert [each["name"] for each in export["characters"]] == ["Keeper", "Mira", "Tom"]
    assert [entry["body"] for entry in export["scenes"][1]["entries"]] == [
        "The tide is [b]out[/b].",
        "I take the [i]lantern[/i].",
        "I follow.",
        "Hush.",
    ]


def test_it_says_what_the_preview_would_and_can_stop_there(demo, tmp_path):
    sams = (said(n, "Sam", "I row.", author={"id": n, "name": f"sam{n}"}) for n in (2, 3))
    (tmp_path / "a.json").write_bytes(discord(said(1, "Jo (GM)", "Rain."), *sams, channel="ooc"))
    campaigns, done = demo.count("campaign"), run(demo, tmp_path / "a.json", "--preview")
    assert done.stdout.splitlines() == [
        "A new campaign, “Salt” (--title).",
        "Threads:",
        "  ooc (3 posts, March 1, 2024): table talk",
        "    Jo (GM): Rain.",
        "    Sam: I row.",
        "Speakers:",
        "  Sam (sam2) (1 post): a player's character",
        "  Sam (sam3) (1 post): a player's character. May be the same person as Sam (sam2); "
        "only the site's preview joins them.",
        "  Jo (GM) (1 post): the narrator",
        "Nothing was imported (--preview).",
    ]
    assert demo.count("campaign") == campaigns


def test_it_asks_for_what_it_cannot_know_and_leaves_nothing_meanwhile(demo, tmp_path):
    (table := tmp_path / "game.csv").write_text("speaker,date,text\nAnn,01/02/2024,Hi")
    chats = [chat(sent(1, "Ася", "Да")), chat(sent(1, "Mum", "Hi"), name="Mum", number=8)]
    (account := tmp_path / "result.json").write_bytes(as_json({"chats": {"list": chats}}))
    campaigns = demo.count("campaign")
    for words, hint in (
        ([table], "--dates day-first"),
        ([account], "Маяк; Mum"),
        (["nothing"], "Cannot read"),
    ):
        refused = run(demo, *words)
        assert (refused.returncode, hint in refused.stderr) == (1, True)
    assert (demo.count("campaign"), demo.count("import")) == (campaigns, 0)
    assert run(demo, table, "--dates", "month-first").returncode == 0
    assert run(demo, account, "--chat", "маяк").returncode == 0


def test_a_server_that_is_killed_midway_clears_up_when_it_starts_again(launch):
    server = launch()
    marta, campaigns = server.play_as("marta"), server.count("campaign")
    content = discord(*(said(n, "Ann", f"Line {n}") for n in range(8000)))
    url = preview_over_http(marta, content)
    marta.submit(url, "confirm")
    eventually(
        lambda: server.sql("SELECT 1 FROM games_entry WHERE origin IS NOT NULL LIMIT 1"), 120
    )
    server.kill()
    server.start()
    eventually(lambda: "was interrupted" in marta.page(url).text, 120)
    assert server.count("campaign") == campaigns
    assert not server.sql("SELECT 1 FROM games_entry WHERE origin IS NOT NULL")
