"""Kills, races, and disks that refuse. Each faulty run is a forked child, which costs no start-up time."""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

import pytest

from assistant import environment
from assistant.errors import AssistantError, Conflict, NotFound
from assistant.plugin import Ref
from assistant.storage import Change, files, journal, read_or_none
from assistant.tools.memo.reading import search_memos
from assistant.tools.memo.writing import append_memo, create_memo
from support import COMMAND, call

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
NOBODY = 65534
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


def change_all(folder):
    journal.commit([Change(folder / name, OLD[name], NEW[name]) for name in OLD], "changed", "id", 30)


def test_200_kills_leave_every_file_whole_and_the_next_run_working(folder):
    def write():
        change_all(folder)

    write(), journal.undo()  # so that what is done only once is not counted
    steps = {write: count_steps(write), journal.undo: count_steps(journal.undo)}
    chance, seen = random.Random(1), set()
    for work in [write, journal.undo] * 100:
        if work is not write:
            write()
        assert exit_code(fork(killed_at, work, chance.randrange(steps[work]))) == -signal.SIGKILL
        found = contents(folder)
        assert all(found[name] in (OLD[name], NEW[name]) for name in OLD)
        assert b"moving" in found.values()
        seen.add(tuple(found.values()))
        with suppress(NotFound):
            journal.undo()
        assert contents(folder) == OLD
    assert len(seen) > 3, "the kills must fall between the files too"
    write()
    assert sorted(path.name for path in folder.iterdir()) == ["created", "edited"]
    assert len(list(journal.folder().iterdir())) == 1


def test_ctrl_c_between_two_files_changes_neither(folder):
    def interrupt():
        if (folder / "edited").read_bytes() == NEW["edited"]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        at_each_step(lambda: change_all(folder), interrupt)
    assert contents(folder) == OLD and not list(journal.folder().iterdir())


def test_eight_processes_at_once_lose_nothing(home):
    def until_done(tool, **arguments):
        while True:
            with suppress(Conflict):  # another process came first, and nothing was written
                return call(tool, **arguments)

    def write(worker):
        for number in range(4):
            until_done(append_memo, title=Ref("shared"), content=f"entry {worker}-{number}")
        until_done(create_memo, title="same", content=f"worker {worker}")

    assert [exit_code(child) for child in [fork(write, worker) for worker in range(8)]] == [0] * 8
    lines = [line for path in (home / "memos").iterdir() for line in path.read_text().splitlines()]
    expected = [f"- entry {worker}-{number}" for worker in range(8) for number in range(4)]
    assert sorted(line for line in lines if line[:1] not in "#") == expected + [f"worker {n}" for n in range(8)]
    for _ in range(40):
        journal.undo()
    assert not list((home / "memos").iterdir())


def test_a_write_that_runs_out_of_room_changes_nothing(folder, tmp_path):
    import resource

    def write():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
        with pytest.raises(AssistantError, match=r"^Could not write .*: File too large\.$"):
            change_all(folder)

    assert exit_code(fork(write)) == 0
    assert contents(folder) == OLD and not list(tmp_path.rglob("*.tmp"))


def test_on_a_full_disk_undo_says_so_in_one_line_and_works_once_there_is_room(home):
    disk = home / "memos"
    disk.mkdir(parents=True)
    in_namespace = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=16k disk "$1"'
    if not shutil.which("unshare") or subprocess.run([*in_namespace, mount, "sh", disk]).returncode:
        pytest.skip("cannot mount a small disk here")
    (disk / "a.md").write_bytes(b"precious")
    journal.commit([Change(disk / "a.md", b"precious", None)], "deleted", "id", 30)
    fill = 'head -c 16384 /dev/zero > "$1/full"'
    script = f'{mount}; {fill}; "$2" undo; echo $?; "$2" memos; rm "$1/full"; "$2" undo; ls -A "$1"; cat "$1/a.md"'
    done = subprocess.run([*in_namespace, script, "sh", disk, COMMAND], capture_output=True, text=True)
    assert done.stderr == f"Could not write {disk / 'a.md'}: No space left on device.\n"
    assert done.stdout == "1\nYou have no notes or lists yet.\nUndone: deleted\na.md\nprecious"


@pytest.mark.parametrize("read_only", ["memos", "memos/shopping.md", "state/history/journal", "state/write.lock"])
def test_something_read_only_is_reported_and_nothing_changes(monkeypatch, read_only):
    def add():
        if os.getuid() == 0:  # root may write anywhere
            for path in [home, *home.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
            os.setuid(NOBODY)
        (home / read_only).chmod(0o500 if (home / read_only).is_dir() else 0o400)
        with pytest.raises(AssistantError, match=r"^[^\n]*(Permission denied|read-only)[^\n]*$"):
            call(append_memo, title=Ref("shopping"), content="eggs")
        assert "milk" in call(search_memos, query="milk").text

    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        home = Path(name)
        monkeypatch.setenv("ASSISTANT_HOME", name)
        call(append_memo, title=Ref("shopping"), content="milk")
        (environment.state_dir() / "write.lock").touch()
        assert exit_code(fork(add)) == 0
        assert (home / "memos" / "shopping.md").read_text() == "# shopping\n\n- milk\n"
        assert len(list(journal.folder().iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda old: b"",
        lambda old: b"no database" * 99,
        lambda old: old[: len(old) // 2],
        lambda old: old[:4096] + bytes(len(old) - 4096),
        lambda old: old.replace(b"{u", b"\x01u"),  # the record of which files were read
    ],
)
def test_a_damaged_index_is_rebuilt(damage):
    call(create_memo, title="boiler", content="service due in May")
    call(search_memos)
    [index] = environment.cache_dir().glob("index-*")
    assert damage(index.read_bytes()) != index.read_bytes()
    index.write_bytes(damage(index.read_bytes()))
    call(create_memo, title="bike", content="service due in June")
    (environment.data_dir() / "memos" / "car.md").write_text("service due in July")
    assert len(call(search_memos, query="service").items) == 3
