"""Two versions of a draft, joined with no word lost and none repeated without need."""

import random

import pytest

from games.markup.differences import Difference, differences, join


@pytest.mark.parametrize(
    ("mine", "theirs", "joined"),
    [
        ("Phone", "Laptop", "Phone\n\nLaptop"),
        ("", "Laptop", "Laptop"),
        ("One. Two.", "One. Two.", "One. Two."),
        ("A red door. It creaks.", "A door. It creaks loudly.", "A red door. It creaks loudly."),
        ("A red door. Shut.", "A blue door. Shut.", "A red door. A blue door. Shut."),
        ("I go.", "I look about me, and let her go.", "I go.\n\nI look about me, and let her go."),
        ("I go", "I go down the stair, into the dark.", "I go down the stair, into the dark."),
        ("One\n\nThree", "One\n\nTwo\n\nThree", "One\n\nTwo\n\nThree"),
        ("Old.\n\nEnd.", "New. Old.\n\nEnd.", "New. Old.\n\nEnd."),
        ("Я иду. Темно.", "Я иду. Очень темно.", "Я иду. Темно. Очень темно."),
    ],
)
def test_joining(mine, theirs, joined):
    assert join(mine, theirs) == joined


def test_sentences_that_repeat_are_not_doubled():
    middle = "The ice is talking. " * 650
    joined = join(f"Dawn. {middle}Night.", f"Dusk. {middle}Noon.")
    assert joined == f"Dawn. Dusk. {middle}Night. Noon."


def test_a_difference_has_a_few_words_around_it():
    mine = "Same. a b c d e f red g h i j k l."
    found = list(differences(mine, mine.replace("red", "blue")))
    assert found == [Difference("…b c d e f", "red", "blue", "g h i j k…")]


def test_no_word_of_either_version_is_lost_or_put_out_of_order():
    rng = random.Random(1)
    pieces = ["a", "b", "c", "a.", "b!", "c\n", "a.\n\n", "d \n"]
    for _ in range(500):
        versions = [" ".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(2)]
        for version in versions:
            letters = iter(join(*versions))
            assert all(letter in letters for letter in "".join(version.split())), versions
