import pytest

from assistant.plugin import AssistantError, Ref
from assistant.tools.agenda.events import delete_event, move_event
from assistant.tools.agenda.schedule import query_schedule
from calendar_support import add, component, files, listed, on, put, put_event, starts, stored, when
from support import call

ROWING = Ref("rowing")


@pytest.fixture
def rowing():
    return add("Rowing", "every Friday at 7am")


def test_a_series_keeps_its_hour_across_daylight_saving(rowing):
    assert starts() == ["2027-03-12T07:00", "2027-03-19T07:00", "2027-03-26T07:00"]
    assert rowing.reply == "Added “Rowing” on Fri 12 Mar, 07:00–08:00, every Fri."


def test_deleting_one_occurrence_leaves_the_series(rowing):
    call(delete_event, title=ROWING, date=on("March 19"))
    assert starts() == ["2027-03-12T07:00", "2027-03-26T07:00"]
    assert files()[0].read_text().count("EXDATE;TZID=America/New_York:20270319T070000") == 1


def test_moving_one_occurrence_writes_an_exception_in_the_same_file(rowing):
    [item] = call(move_event, title=ROWING, date=on("this Friday"), time=when("8am")).items
    assert starts() == ["2027-03-12T08:00", "2027-03-19T07:00", "2027-03-26T07:00"]
    assert call(move_event, title=Ref(item=item), time=when("Saturday")).items[0].id == item.id
    assert starts()[0] == "2027-03-13T08:00"
    assert (len(files()), ["RECURRENCE-ID" in event for event in stored("VEVENT")]) == (1, [False, True])
    call(delete_event, title=Ref(item=item))
    assert (starts(), len(stored("VEVENT"))) == (["2027-03-19T07:00", "2027-03-26T07:00"], 1)


def test_a_name_alone_means_the_next_time_and_says_so(rowing):
    assert call(delete_event, title=ROWING).reply == "Deleted “Rowing” on Fri 12 Mar, 07:00–08:00, this time only."
    assert len(starts()) == 2
    call(delete_event, title=ROWING, series=True)
    assert files() == []


def test_it_means_the_series_just_added_or_the_occurrence_listed(rowing):
    call(move_event, title=Ref(item=rowing.items[0]), time=when("8am"))
    [listed_one] = call(query_schedule, date=on("March 19")).items
    call(move_event, title=Ref(item=listed_one), time=when("9am"))
    assert starts() == ["2027-03-12T08:00", "2027-03-19T09:00", "2027-03-26T08:00"]


def test_a_moved_series_keeps_its_gaps_its_exceptions_and_its_last_time():
    add("Rowing", "every Friday at 7am until April 2")
    call(delete_event, title=ROWING, date=on("March 19"))
    call(move_event, title=ROWING, date=on("March 26"), time=when("noon"))
    call(move_event, title=ROWING, time=when("Saturday at 9am"), series=True)
    assert starts("2027-03-01", "2027-06-01") == ["2027-03-13T09:00", "2027-03-26T12:00", "2027-04-03T09:00"]


@pytest.mark.parametrize(
    ("lines", "phrase", "expected"),
    [
        ("DTSTART:20270115T090000|RRULE:FREQ=MONTHLY;BYMONTHDAY=15", "March 20", ["03-20T09", "04-20T09"]),
        ("DTSTART:20270114T090000|RRULE:FREQ=MONTHLY;BYDAY=2TH", "March 16", ["03-16T09", "04-20T09"]),
        ("DTSTART:20270228T090000|RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=SU", "March 15", ["03-15T09", "03-29T09"]),
        ("DTSTART;VALUE=DATE:20270305|RRULE:FREQ=WEEKLY|EXDATE;VALUE=DATE:20270319", "6pm", ["03-12T18", "03-26T18"]),
        ("DTSTART;TZID=Europe/Berlin:20270305T150000|RRULE:FREQ=WEEKLY", "10am", ["03-12T10", "03-19T11"]),
    ],
)
def test_the_rule_follows_a_moved_series(lines, phrase, expected):
    put_event("Rowing", lines)
    call(move_event, title=ROWING, time=when(phrase), series=True)
    assert [start[5:13] for start in starts("2027-03-10", "2027-05-01")[:2]] == expected


def test_a_rule_that_cannot_follow_is_left_alone():
    put_event("Rowing", "DTSTART:20270129T090000|RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1")
    with pytest.raises(AssistantError, match="too intricate"):
        call(move_event, title=ROWING, time=when("March 20"), series=True)


def test_a_move_can_change_how_it_repeats(rowing):
    call(move_event, title=ROWING, time=when("every Tuesday"))
    assert starts() == ["2027-03-16T07:00", "2027-03-23T07:00", "2027-03-30T07:00"]


def test_a_series_in_a_zone_of_its_own_stays_in_it():
    zone = "BEGIN:VTIMEZONE|TZID:Mine|BEGIN:STANDARD|DTSTART:19700101T000000|"
    zone += "TZOFFSETFROM:{0}|TZOFFSETTO:{0}|END:STANDARD|END:VTIMEZONE"
    for name, offset in (("Rowing", "+0100"), ("Sailing", "+0300")):
        lines = f"SUMMARY:{name}|DTSTART;TZID=Mine:20270312T150000|RRULE:FREQ=WEEKLY;COUNT=2"
        put(name, zone.format(offset), component("VEVENT", name, lines))
    call(move_event, title=ROWING, time=when("an hour later"), series=True)
    call(delete_event, title=Ref("sailing"), date=on("March 19"))
    call(move_event, title=ROWING, date=on("March 19"), time=when("5pm"))
    assert listed() == [("2027-03-12T07:00", "Sailing"), ("2027-03-12T10:00", "Rowing"), ("2027-03-19T17:00", "Rowing")]


def test_a_series_beyond_the_index_is_listed_found_and_changed():
    add("Rowing", "every Friday at 7am")
    put_event("Leap party", "DTSTART;VALUE=DATE:20320229|RRULE:FREQ=YEARLY")
    assert "Sun 29 Feb 2032" in call(query_schedule, query="leap party").text
    [item] = call(query_schedule, date=on("2031-01-10")).items
    call(delete_event, title=Ref(item=item))
    assert starts("2031-01-01", "2031-01-18") == ["2031-01-03T07:00", "2031-01-17T07:00"]
