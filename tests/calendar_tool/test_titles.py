import pytest

from assistant.plugin import Context, NotFound, Question, Ref
from assistant.tools.agenda.anchors import item_meant, titles_in_use
from assistant.tools.agenda.events import delete_event
from assistant.tools.agenda.reminders import complete_reminder
from calendar_support import add, on, put_event, put_task, remind
from support import call

EVENTS = {
    "Ivo orthodontist": "20270316T090000|LOCATION:Harbour Clinic",
    "Ivo fencing": "20270317T170000",
    "Lunch with Greta": "20270318T120000",
    "Match vs Otters": "20270313T100000",
    "Match vs Herons": "20270320T100000",
    "Physical therapy": "20270322T080000",
    "Budget management review": "20270323T140000",
    "Dr Osei": "20270324T140000",
    "Quill hip assessment": "20270325T140000",
    "One-on-one with Tam": "20270326T140000",
    "请郑总吃饭": "20270319T180000",
    "云帆项目验收": "20270329T100000",
    "云帆预算讨论": "20270330T100000",
    "外婆眼科复诊": "20270331T100000",
}
TASKS = [
    "sign the lease form",
    "pay gas bill",
    "renew boat insurance",
    "call Mum",
    "invoice 12",
    "缴燃气费",
    "给孙总回电话",
]


@pytest.fixture
def stocked():
    for title, start in EVENTS.items():
        put_event(title, f"DTSTART:{start}|DURATION:PT1H")
    for title in TASKS:
        put_task(title, "PRIORITY:1")


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("Greta", "Lunch with Greta"),
        ("lunch", "Lunch with Greta"),
        ("Ivo's ortho appt", "Ivo orthodontist"),
        ("the harbour clinic thing", "Ivo orthodontist"),
        ("fencing lessons", "Ivo fencing"),
        ("herons game", "Match vs Herons"),
        ("the game", "Match vs Otters"),
        ("PT", "Physical therapy"),
        ("budget mgmt meeting", "Budget management review"),
        ("doctor's appointment", "Dr Osei"),
        ("Quill screening", "Quill hip assessment"),
        ("Tam的1:1", "One-on-one with Tam"),
        ("Thursday's lunch", None),
        ("Saturday's match", "Match vs Otters"),
        ("跟郑总那顿", "请郑总吃饭"),
        ("饭局", "请郑总吃饭"),
        ("驗收雲帆的項目", "云帆项目验收"),
        ("预算会", "云帆预算讨论"),
        ("外婆复查", "外婆眼科复诊"),
        ("lunch with Omar", None),
        ("dinner", None),
        ("Greta orthodontist", None),
        ("stroud hip assessment", None),
        ("钱总的饭局", None),
        ("gas bill", None),
    ],
)
def test_an_event_is_found_by_loose_words_and_never_by_chance(stocked, words, title):
    if title is None:
        with pytest.raises(NotFound):
            call(delete_event, title=Ref(words))
    else:
        assert [item.title for item in call(delete_event, title=Ref(words)).items] == [title]


@pytest.mark.parametrize(
    ("words", "titles"),
    [
        ("signed the form", ["sign the lease form"]),
        ("rang my mother", ["call Mum"]),
        ("paid the gas and renewed the insurance", ["pay gas bill", "renew boat insurance"]),
        ("燃气费交了", ["缴燃气费"]),
        ("燃气费、孙总的电话", ["缴燃气费", "给孙总回电话"]),
        ("燃气费 孙总", ["缴燃气费", "给孙总回电话"]),
        ("paid the water bill", []),
        ("called the insurance", []),
        ("call Dad", []),
        ("invoice 13", []),
        ("水费", []),
        ("吴总的电话", []),
    ],
)
def test_so_is_what_was_done(stocked, words, titles):
    if titles:
        assert [item.title for item in call(complete_reminder, text=Ref(words)).items] == titles
    else:
        with pytest.raises(NotFound):
            call(complete_reminder, text=Ref(words))


def test_a_real_tie_asks_and_a_day_settles_it(stocked):
    with pytest.raises(Question) as asked:
        call(delete_event, title=Ref("云帆那个会"))
    assert len(asked.value.options) == 2
    assert call(delete_event, title=Ref("云帆那个会"), date=on("March 30")).items[0].title == "云帆预算讨论"


def test_a_wrong_day_is_told_and_takes_nothing_else_of_that_day(stocked):
    with pytest.raises(NotFound, match=r"There is “Ivo orthodontist” \(Tue 16 Mar"):
        call(delete_event, title=Ref("Ivo orthodontist"), date=on("March 17"))


def test_an_event_gives_way_to_a_reminder_that_fits_better():
    add("Vet", "Friday 9am")
    remind("vet insurance", "Monday")
    with pytest.raises(NotFound):
        call(delete_event, title=Ref("vet insurance"))


def test_the_names_are_those_in_use_and_an_empty_home_stays_empty(home):
    assert (list(titles_in_use.function(Context.current())), home.exists()) == ([], False)
    put_event("Long ago", "DTSTART:20260101T090000")
    put_event("Lately", "DTSTART:20270305T090000")
    put_event("Choir", "DTSTART:20260101T190000|RRULE:FREQ=WEEKLY")
    put_task("oil the gate", "PRIORITY:1")
    put_task("finished", "STATUS:COMPLETED")
    found = set(titles_in_use.function(Context.current()))
    assert found == {("event", "Lately"), ("event", "Choir"), ("reminder", "oil the gate")}


def test_an_anchor_is_the_next_occurrence_or_that_of_the_day():
    def anchored(ref, day=None):
        item = item_meant.function(Context.current(), ref, day)
        return item.start[5:16], item.end and item.end[11:16]

    add("Choir", "every Thursday from 7pm to 9pm")
    [visa] = remind("visa deadline", "April 2 at noon").items
    assert anchored(Ref("choir practice")) == ("03-11T19:00", "21:00")
    assert anchored(Ref("choir"), on("March 25")) == ("03-25T19:00", "21:00")
    assert anchored(Ref("the visa")) == anchored(Ref(item=visa)) == ("04-02T12:00", None)
    with pytest.raises(NotFound):
        anchored(Ref("regatta"))
