"""Kills, races, and disks that refuse. Each faulty run is a forked child, which costs no start-up time."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from assistant import environment
from assistant.errors import AssistantError, Conflict, NotFound
from assistant.plugin import Context, Ref
from assistant.plugin.commits import commit
from assistant.storage import Change, files, history, journal, read_or_none
from assistant.tools.agenda.commands import import_file
from assistant.tools.memo.answers import search_memos
from assistant.tools.memo.notes import append_memo, create_memo
from calendar_support import add, calendar, component, listed, remind, vdir
from calendar_support import files as items
from support import COMMAND, call

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
NOBODY = 65534
EXPORTED = [f"talk {number}" for number in range(6)]
OLD = {"edited": b"old" * 9000, "deleted": b"moving", "created": None}
NEW = {"edited": b"new" * 9000, "deleted": None, "created": b"moving"}


def fork(work, *arguments):
    if child := os.fork():
        return child
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def at_each_step(work, step):
    """Calls `step` around every call that the storage code makes, so also between any two system calls."""
    sys.setprofile(lambda frame, *_: frame.f_code.co_filename in {files.__file__, journal.__file__} and step())
    try:
        work()
    finally:
        sys.setprofile(None)


def count_steps(work):
    steps = []
    at_each_step(work, lambda: steps.append(1))
    return len(steps)


def killed_at(work, point):
    steps = iter(range(point, -1, -1))
    at_each_step(work, lambda: next(steps) or os.kill(os.getpid(), signal.SIGKILL))


def contents(folder):
    return {name: read_or_none(folder / name) for name in OLD}


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "files"
    path.mkdir()
    for name in ("edited", "deleted"):
        (path / name).write_bytes(OLD[name])
    return path


@pytest.fixture
def export(tmp_path):
    lines = [f"SUMMARY:{name}|DTSTART:20270311T090000|DESCRIPTION:{'long ' * 600}" for name in EXPORTED]
    path = tmp_path / "export.ics"
    path.write_bytes(calendar(*map(partial(component, "VEVENT"), EXPORTED, lines)).encode())
    return path


def import_all(export):
    return call(import_file.function, file=export)


def until_done(work, *arguments, **named):
    while True:
        with suppress(Conflict):  # another process came first, and nothing was written
            return work(*arguments, **named)


def change_all(folder):
    journal.commit([Change(folder / name, OLD[name], NEW[name]) for name in OLD], "changed", "id", 30)


def test_200_kills_leave_every_file_whole_and_the_next_run_working(folder):
    def write():
        change_all(folder)

    write(), history.undo()  # so that what is done only once is not counted
    steps = {write: count_steps(write), history.undo: count_steps(history.undo)}
    chance, seen = random.Random(1), set()
    for work in [write, history.undo] * 100:
        if work is not write:
            write()
        assert exit_code(fork(killed_at, work, chance.randrange(steps[work]))) == -signal.SIGKILL
        found = contents(folder)
        assert all(found[name] in (OLD[name], NEW[name]) for name in OLD)
        assert b"moving" in found.values()
        seen.add(tuple(found.values()))
        with suppress(NotFound):
            history.undo()
        assert contents(folder) == OLD
    assert len(seen) > 3, "the kills must fall between the files too"
    write()
    assert sorted(path.name for path in folder.iterdir()) == ["created", "edited"]
    assert len(list(history.steps("done"))) == 1


def test_kills_during_an_import_leave_whole_items_and_the_next_import_finishes_it(export):
    def take_back():
        with suppress(NotFound):
            while history.undo():
                pass
        assert not items()

    import_all(export)
    whole, chance, seen = {item.name: item.read_bytes() for item in items()}, random.Random(1), set()
    take_back()
    ctx = Context.current()
    result = import_file.function(ctx, export)
    steps = count_steps(lambda: commit(ctx, result))
    take_back()
    for point in chance.sample(range(steps * 9 // 10), 24):
        assert exit_code(fork(killed_at, lambda: commit(ctx, result), point)) == -signal.SIGKILL
        assert all(item.read_bytes() == whole[item.name] for item in items())
        seen.add(len(items()))
        import_all(export)
        assert [title for _, title in listed()] == EXPORTED
        take_back()
    assert len(seen) > 3, "the kills must fall between the files too"


def test_ctrl_c_between_two_files_changes_neither(folder):
    def interrupt():
        if (folder / "edited").read_bytes() == NEW["edited"]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        at_each_step(lambda: change_all(folder), interrupt)
    assert contents(folder) == OLD and not list(journal.folder().iterdir())


def test_eight_processes_at_once_lose_nothing(home):
    def write(worker):
        for number in range(4):
            until_done(call, append_memo, title=Ref("shared"), content=f"entry {worker}-{number}")
        until_done(call, create_memo, title="same", content=f"worker {worker}")

    assert [exit_code(child) for child in [fork(write, worker) for worker in range(8)]] == [0] * 8
    lines = [line for path in (home / "memos").iterdir() for line in path.read_text().splitlines()]
    expected = [f"- entry {worker}-{number}" for worker in range(8) for number in range(4)]
    assert sorted(line for line in lines if line[:1] not in "#") == expected + [f"worker {n}" for n in range(8)]
    for _ in range(40):
        history.undo()
    assert not list((home / "memos").iterdir())


def test_eight_processes_that_import_and_add_at_once_lose_and_double_nothing(export):
    def write(worker):
        add(f"own event {worker}", "Friday at 9am")
        until_done(import_all, export)
        remind(f"own task {worker}", "Saturday at 9am")

    assert [exit_code(child) for child in [fork(write, worker) for worker in range(8)]] == [0] * 8
    own = [f"own {kind} {worker}" for kind in ("event", "task") for worker in range(8)]
    assert [title for _, title in listed()] == EXPORTED + own


def test_a_write_that_runs_out_of_room_changes_nothing(folder, tmp_path):
    import resource

    def write():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        with pytest.raises(AssistantError, match=r"^Could not write .*: File too large\.$"):
            change_all(folder)

    assert exit_code(fork(write)) == 0
    assert contents(folder) == OLD and not list(tmp_path.rglob("*.tmp"))


def on_a_small_disk(disk, script, *arguments):
    """Run a script with 16 kB mounted at $1, which only it can see. $2 is our command."""
    disk.mkdir(parents=True, exist_ok=True)
    in_namespace = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=16k disk "$1"'
    if not shutil.which("unshare") or subprocess.run([*in_namespace, mount, "sh", disk]).returncode:
        pytest.skip("cannot mount a small disk here")
    command = [*in_namespace, f"{mount}; {script}", "sh", disk, COMMAND, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_an_import_that_fills_the_disk_adds_nothing(export):
    script = '"$2" calendar import "$3"; echo $?; find "$1" -type f; "$2" undo 2>&1'
    done = on_a_small_disk(vdir(), script, export)
    assert re.fullmatch(r"Could not write .*\.ics: No space left on device\.\n", done.stderr)
    assert done.stdout == "1\nThere is nothing to undo.\n"


def test_on_a_full_disk_undo_says_so_in_one_line_and_works_once_there_is_room(home):
    disk = home / "memos"
    disk.mkdir(parents=True)
    (disk / "a.md").write_bytes(b"precious")
    journal.commit([Change(disk / "a.md", b"precious", None)], "deleted", "id", 30)
    fill = 'head -c 16384 /dev/zero > "$1/full"'
    script = f'{fill}; "$2" undo; echo $?; "$2" memos; rm "$1/full"; "$2" undo; ls -A "$1"; cat "$1/a.md"'
    done = on_a_small_disk(disk, script)
    assert done.stderr == f"Could not write {disk / 'a.md'}: No space left on device.\n"
    assert done.stdout == "1\nYou have no notes or lists yet.\nUndone: deleted\na.md\nprecious"


@pytest.fixture
def open_home(monkeypatch):
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        monkeypatch.setenv("ASSISTANT_HOME", name)
        yield Path(name)


def forbid(home, name):
    if os.getuid() == 0:  # root may write anywhere
        for path in [home, *home.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        os.setuid(NOBODY)
    (home / name).chmod(0o500 if (home / name).is_dir() else 0o400)


def test_a_read_only_calendar_is_listed_but_takes_no_import_or_reminder(open_home, export):
    def write():
        for collection in open_home.glob("calendars/*"):
            forbid(open_home, collection.relative_to(open_home))
        for work in (partial(import_all, own_export), partial(remind, "feed the cat", "at 9:40pm")):
            with pytest.raises(AssistantError, match=r"^Could not write .*: Permission denied\.$"):
                work()
        assert [title for _, title in listed()] == ["bins"]

    own_export = Path(shutil.copy(export, open_home))
    import_all(own_export), history.undo()  # the other user may not be able to load our modules
    remind("bins", "at 8pm")
    assert exit_code(fork(write)) == 0
    assert len(items()) == len(list(history.steps("done"))) == 1


@pytest.mark.parametrize("read_only", ["memos", "memos/shopping.md", "state/history/journal", "state/write.lock"])
def test_something_read_only_is_reported_and_nothing_changes(open_home, read_only):
    def write():
        forbid(open_home, read_only)
        with pytest.raises(AssistantError, match=r"^[^\n]*(Permission denied|read-only)[^\n]*$"):
            call(append_memo, title=Ref("shopping"), content="eggs")
        assert "milk" in call(search_memos, query="milk").text

    call(append_memo, title=Ref("shopping"), content="milk")
    (environment.state_dir() / "write.lock").touch()
    assert exit_code(fork(write)) == 0
    assert (open_home / "memos" / "shopping.md").read_text() == "# shopping\n\n- milk\n"
    assert len(list(journal.folder().iterdir())) == 1


def zeroed(content, words):
    start = content.index(words) // 512 * 512
    return content[:start] + bytes(512) + content[start + 512 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda old: b"",
        lambda old: b"no database" * 99,
        lambda old: old[: len(old) // 2],
        lambda old: old[:4096] + bytes(len(old) - 4096),
        lambda old: zeroed(old, b"Audit") if b"Audit" in old else zeroed(old, b"boiler"),
        lambda old: old.replace(b"{u", b"\x01u"),  # the record of which files were read
    ],
)
def test_a_damaged_index_is_rebuilt(damage, export):
    call(create_memo, title="boiler", content="service due in May")
    call(search_memos)
    add("Audit", "tomorrow at 8am")
    assert listed()
    for index in environment.cache_dir().glob("index-*"):
        assert damage(index.read_bytes()) != index.read_bytes()
        index.write_bytes(damage(index.read_bytes()))
    import_all(export)
    assert [title for _, title in listed()] == ["Audit", *EXPORTED]
    call(create_memo, title="bike", content="service due in June")
    (environment.data_dir() / "memos" / "car.md").write_text("service due in July")
    assert len(call(search_memos, query="service").items) == 3
