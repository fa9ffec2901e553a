import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.plugin import AssistantError, Ref
from assistant.storage import history
from assistant.tools.agenda.events import create_event, delete_event, move_event
from assistant.tools.agenda.reminders import complete_reminder, create_reminder, delete_reminder, reschedule_reminder
from calendar_support import files, put_event, put_task, when
from support import call

names = st.sampled_from(["rowing", "pills", "牙医"])
times = st.sampled_from(["tomorrow at 3pm", "Sunday at 2:30am", "every Friday at 7am", "March 20", "an hour later"])
days = st.sampled_from([None, "Friday", "next week"])


def action(tool, **arguments):
    return st.tuples(st.just(tool), st.fixed_dictionaries(arguments))


actions = st.one_of(
    action(create_event, title=names, time=times),
    action(move_event, title=names.map(Ref), time=times, date=days, series=st.booleans()),
    action(delete_event, title=names.map(Ref), date=days, all=st.booleans()),
    action(create_reminder, text=names, time=times),
    action(reschedule_reminder, text=names.map(Ref), time=times, date=days),
    action(complete_reminder, text=names.map(Ref)),
    action(delete_reminder, text=names.map(Ref), date=days, all=st.booleans()),
)


def snapshot():
    return {file: file.read_bytes() for file in files()}


@settings(max_examples=30)
@given(st.lists(actions, min_size=3, max_size=8))
def test_as_many_undos_as_changes_restore_every_byte(monkeypatch, actions):
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("ASSISTANT_HOME", home)
        put_event("rowing", "DTSTART:20270305T120000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=5|X-KEPT:yes")
        put_task("pills", "DUE:20270309T080000|RRULE:FREQ=DAILY")
        states = []
        for tool, arguments in actions:
            before = snapshot()
            read = {name: when(arguments[name]) for name in ("time", "date") if arguments.get(name)}
            try:
                states += [before] if call(tool, **arguments | read).changes else []
            except AssistantError:
                assert snapshot() == before
        for before in reversed(states):
            history.undo()
            assert snapshot() == before
