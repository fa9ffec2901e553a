import pytest

from assistant.text import language_of
from assistant.tools.weather import cities


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Paris", "Paris, France"),
        ("Paris, Texas", "Paris, Texas"),
        ("paris tx usa", "Paris, Texas"),
        ("london ontario", "London, Ontario"),
        ("London, UK", "London, United Kingdom"),
        ("new york city", "New York City, United States"),
        ("NYC", "New York City, United States"),
        ("Washington", "Washington, District of Columbia"),
        ("saint louis", "St. Louis, Missouri"),
        ("Tromso", "Tromsø, Norway"),
        ("Bombay", "Mumbai, India"),
        ("I live in Leeds", "Leeds, United Kingdom"),
        ("Singapore", "Singapore"),
        ("北京市", "北京（中国）"),
        ("纽约", "纽约（美国）"),
        ("江苏省苏州市", "苏州（江苏）"),
        ("宿州", "宿州（安徽）"),
        ("北京市朝阳区", "朝阳区（北京）"),
        ("成都郫都区", "成都（四川）"),
        ("海宁", "海宁（浙江）"),
        ("余杭区", "余杭区（浙江）"),
        ("杭州余杭", "余杭（浙江）"),
        ("桐庐", "桐庐（浙江）"),
        ("浙江安吉縣", "安吉县（浙江）"),
        ("南山区", "南山区（广东）"),
        ("Tonglu", "Tonglu, Zhejiang"),
        ("-33.865, 151.2", "-33.87, 151.2"),
    ],
)
def test_a_city_as_people_type_it(text, name):
    place = cities.find(text, language_of(text))
    assert (place.name, place.standing_for) == (name, "")
    again = cities.find(place.full_name, "en")
    assert (again.latitude, again.longitude) == (place.latitude, place.longitude)


@pytest.mark.parametrize(
    ("text", "name"),
    [("Texas", "Houston, Texas"), ("Australia", "Canberra, Australian Capital Territory"), ("日本", "东京（日本）")],
)
def test_a_state_or_country_is_stood_for_by_a_city(text, name):
    place = cities.find(text, language_of(text))
    assert (place.name, place.standing_for) == (name, text)


def test_the_users_own_country_breaks_a_near_tie():
    assert cities.find("Cambridge", "en", "GB").name == "Cambridge, United Kingdom"
    assert cities.find("Cambridge", "en", "US").name == "Cambridge, Massachusetts"
    assert cities.find("Paris", "en", "US").name == "Paris, France"


@pytest.mark.parametrize("text", ["", "Narnia", "Paris, Germany", "the beach", "or", "|", "95, 10", "rome " * 500])
def test_what_is_no_place_finds_none(text):
    assert cities.find(text, "en") is None
