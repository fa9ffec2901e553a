import pytest

from assistant.plugin import best_matches

TITLES = ["Dentist appointment", "Team meeting", "Meeting with Inés", "Invoice 12", "Invoice 13", "Groceries", "看牙医"]


def matches(text, titles=TITLES, **options):
    return best_matches(text, titles, str, ["appointment", "日程"], **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the dentist", ["Dentist appointment"]),
        ("dentsit", ["Dentist appointment"]),
        ("appointment", ["Dentist appointment"]),
        ("meetings", ["Team meeting", "Meeting with Inés"]),
        ("INES", ["Meeting with Inés"]),
        ("invoice 13", ["Invoice 13"]),
        ("grocery", ["Groceries"]),
        ("牙医的日程", ["看牙医"]),
        ("invoice 14", []),
        ("vet appointment", []),
        ("", []),
        ("?!", []),
    ],
)
def test_titles_that_fit(text, expected):
    assert matches(text) == expected


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("paid the rent", "pay rent"),
        ("bought Jo's present", "buy present for Jo"),
        ("went swimming", "go swim"),
        ("physio", "Physiotherapy"),
        ("physiotherapy", "physio"),
        ("dr appt", "Doctor appointment"),
        ("購物", "购物清单"),
        ("周会", "部門週會"),
    ],
)
def test_other_forms_of_a_word_fit(text, title):
    assert matches(text, [title, *TITLES]) == [title]


def test_a_word_is_no_clipping_where_it_is_short_or_fits_as_it_is():
    assert matches("tea", ["teacher"]) == []
    assert matches("lemon", ["lemonade", "lemons"]) == ["lemons"]


def test_the_exact_title_beats_a_longer_one():
    assert matches("milk", ["oat milk", "milk"]) == ["milk"]


def test_whole_demands_every_word():
    assert matches("oat milk", ["milk"]) == ["milk"]
    assert matches("oat milk", ["milk"], whole=True) == []


def test_a_generic_chinese_word_is_ignored_beside_latin_letters():
    assert matches("yoga日程", ["yoga class"], whole=True) == ["yoga class"]
