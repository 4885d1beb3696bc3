import pytest

from tests.transfer.sources.files import as_json, chat, phpbb, punbb, sent, zipped

RUSSIAN = "Я беру фонарь и иду в погреб."
FAMILY = "Все дома 👨‍👩‍👧 и 🏳️‍🌈"


def table(*texts):
    return "speaker,text\n" + "".join(f"Ann,{text}\n" for text in texts)


def export(*texts):
    messages = (sent(number, "Ann", text) for number, text in enumerate(texts, 1))
    return as_json(chat(*messages, name="Ferry")).decode()


@pytest.mark.parametrize("written", [table, export])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FAMILY, "utf-8"),
        (FAMILY, "utf-16"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("It’s late", "cp1252"),
        ("A wave ~{like this}~", "ascii"),
    ],
)
def test_a_short_file(read, written, text, encoding):
    assert read(written(text).encode(encoding)).lines == [("Ann", text)]


@pytest.mark.parametrize("written", [table, export])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866"])
def test_a_long_file_that_turns_to_russian_at_its_end(read, written, encoding):
    content = written(*["We wait for the ferry. " * 60] * 1000, RUSSIAN).encode(encoding)
    assert read(zipped({"game.txt": content})).lines[-1] == ("Ann", RUSSIAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_long_file_whose_sample_ends_inside_a_character(read, encoding, shift):
    text = "!" * shift + "🐉" * 70_000
    assert read(table(text).encode(encoding)).lines == [("Ann", text)]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-8-sig", "utf-16"])
def test_a_page_that_was_saved_again_and_still_declares_its_old_encoding(read, encoding):
    page = punbb((1, "Ася", "2024-03-01 18:00:00", RUSSIAN)).decode("cp1251")
    assert read(page.encode(encoding)).lines == [("Ася", RUSSIAN)]


def test_a_page_in_a_rare_encoding_that_it_declares(read):
    page = phpbb((1, "Ola", "2024-03-01 18:00", "Biorę latarnię")).decode()
    content = page.replace("utf-8", "iso-8859-2").encode("iso-8859-2", "xmlcharrefreplace")
    assert read(content).lines == [("Ola", "Biorę latarnię")]
