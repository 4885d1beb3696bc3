from datetime import UTC, date

import pytest

from games.rules.refusal import Refusal
from games.transfer.sources.dates import Calendar
from games.transfer.sources.questions import about_dates

ROWS = (
    'Ася;01.02.2024 18:30;"Я беру ""фонарь"";\nи иду в погреб."\n'
    "Лев;02.02.2024 9:05;Я остаюсь наверху.\n"
)
PLAIN = f"Персонаж;Дата;Текст\n{ROWS}"


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        *(PLAIN.encode(encoding) for encoding in ("cp1251", "cp866")),
        PLAIN.replace("наверху.", "наверху.\0").encode(),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        f"sep=;\nНаша игра;;\n;;\n SPEAKER ;Date:;Message\n{ROWS};;\n\n".encode(),
        f"{PLAIN}Персонаж;Дата;Текст\n".encode(),
    ],
)
def test_as_spreadsheets_save_it(read, content):
    found = read(content)
    assert found.lines == [
        ("Ася", 'Я беру "фонарь";\nи иду в погреб.'),
        ("Лев", "Я остаюсь наверху."),
    ]
    assert found.times == ["2024-02-01 18:30", "2024-02-02 09:05"]


def test_other_columns_and_their_order_do_not_matter(read):
    found = read(
        b"n\ttext\ttime\tscene\tdate\tauthor\n"
        b"1\tYes\t7:05 PM\tDock\t2024-01-05\tAnn\n2\tYes\t7:05 PM\t\t2024-01-05\tAnn"
    )
    assert (found.lines, found.times[0]) == ([("Ann", "Yes")] * 2, "2024-01-05 19:05")
    assert [thread["title"] for thread in found.reader.spool.threads()] == ["Dock"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-02-01T18:30:00+03:00", "2024-02-01 15:30"),
        ("2024/02/01 18:30", "2024-02-01 18:30"),
        ("1 февраля 2024 г. в 18:30 МСК", "2024-02-01 15:30"),
        ("Чт май 02, 2024 6:30 pm", "2024-05-02 18:30"),
        ("February 1st, 2024, 6:30 pm UTC-5", "2024-02-01 23:30"),
        ("01-Feb-24", "2024-02-01 00:00"),
        ("01.02.24", "2024-02-01 00:00"),
        ("2/13/2024 6:30 PM", "2024-02-13 18:30"),
        ("45323,75", "2024-02-01 18:00"),
        ("1706812200", "2024-02-01 18:30"),
        ("Вчера, 23:15", "2024-05-09 23:15"),
        *((text, "None") for text in ("18:30", "March 2024", "31.02.2024", "7", "9" * 30, "nan")),
    ],
)
def test_dates(text, moment):
    assert str(Calendar(False, UTC, date(2024, 5, 10)).moment(text))[:16] == moment


def questions(read, *dates):
    rows = "".join(f"Ann,{date},Hi {n}\n" for n, date in enumerate(dates))
    asked = about_dates(read(f"speaker,date,text\n{rows}".encode()).reader.spool)
    return asked["ambiguous"], asked["month_first"]


def test_an_ambiguous_date_is_a_question_unless_another_row_settles_it(read):
    assert questions(read, "03/03/2024", "01/02/2024") == ("01/02/2024", False)
    assert questions(read, "01/02/2024", "01/13/2024") == ("", True)
    assert questions(read, "01/02/2024", "13/02/2024") == ("", False)
    with pytest.raises(Refusal, match="bad_date"):
        questions(read, "13/01/2024", "01/13/2024")


@pytest.mark.parametrize(
    ("text", "body", "hidden"),
    [
        ("I smile. [hide]I lie.[/hide]", "I smile.", "I lie."),
        ("I smile. [hide]I lie.", "", "I smile. [hide]I lie."),
    ],
)
def test_another_forums_secret_tags(read, text, body, hidden):
    [post] = read(f"speaker,text\nAnn,{text}".encode()).posts
    assert (post.text.body, post.text.hidden) == (body, hidden)


def test_files_that_share_a_scene_follow_each_other_by_name(read):
    parts = {
        f"old_files/part {number}.csv": b"scene,speaker,text\nInn,A,%da\nInn,A,%db"
        % (number, number)
        for number in (10, 2)
    }
    assert [text for _name, text in read(parts).lines] == ["2a", "2b", "10a", "10b"]
