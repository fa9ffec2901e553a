import os
import stat
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant import environment
from assistant.errors import AssistantError, Conflict, NotFound
from assistant.plugin import Ref
from assistant.storage import Change, history, journal, read_or_none
from assistant.tools.memo.answers import search_memos
from assistant.tools.memo.list_items import remove_memo_item, tick_memo_item
from assistant.tools.memo.notes import append_memo, create_memo, delete_memo
from support import call, run


def put(path, content, request=None, keep_days=30):
    change = Change(path, read_or_none(path), content)
    journal.commit([change], f"wrote {path.name}", request or journal.new_request_id(), keep_days)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_undo_goes_back_request_by_request_across_restarts(tmp_path):
    file = tmp_path / "a.md"
    for content in (b"one", b"two", None):
        put(file, content)
    for expected in (b"two", b"one", None):
        assert run("undo").stdout == "Undone: wrote a.md\n"
        assert read_or_none(file) == expected
    last = run("undo")
    assert (last.returncode, last.stderr) == (3, "There is nothing to undo.\n")


def test_one_undo_reverses_every_step_of_a_request(tmp_path):
    put(tmp_path / "a", b"kept")
    for name, content in (("a", b"1"), ("b", b"2"), ("a", b"3")):
        put(tmp_path / name, content, "same")
    assert history.undo() == ["wrote a", "wrote b", "wrote a"]
    assert (read_or_none(tmp_path / "a"), read_or_none(tmp_path / "b")) == (b"kept", None)


def test_undo_leaves_a_later_edit_alone_and_can_skip_it(tmp_path):
    put(tmp_path / "first", b"1")
    put(tmp_path / "other", b"2", "both")
    put(tmp_path / "edited", b"3", "both")
    (tmp_path / "edited").write_bytes(b"by hand")
    refused = run("undo")
    assert refused.returncode == 1 and "edited has been edited since" in refused.stderr
    assert (tmp_path / "other").exists()
    assert run("undo", "--skip").returncode == run("undo").returncode == 0
    assert (tmp_path / "edited").read_bytes() == b"by hand" and not (tmp_path / "first").exists()


def test_undo_sees_an_edit_made_between_two_steps_of_a_request(tmp_path):
    file = tmp_path / "a"
    put(file, b"1", "same")
    file.write_bytes(b"1, by hand")
    put(file, b"1, by hand, 2", "same")
    with pytest.raises(Conflict):
        history.undo()


def test_undo_of_one_request_refuses_once_another_followed(tmp_path):
    put(tmp_path / "a", b"1", "mine")
    put(tmp_path / "b", b"2")
    with pytest.raises(Conflict):
        history.undo(only="mine")


def test_a_change_planned_on_old_content_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(b"newer")
    with pytest.raises(Conflict):
        journal.commit([Change(tmp_path / "b", None, b"2"), Change(tmp_path / "a", b"old", b"1")], "", "id", 30)
    assert (tmp_path / "a").read_bytes() == b"newer" and not (tmp_path / "b").exists()


@pytest.mark.parametrize(("keep_days", "undoable"), [(30, 2), (10**9, 3)])
def test_old_entries_expire(tmp_path, monkeypatch, keep_days, undoable):
    for day in ("2027-02-07", "2027-02-08", "2027-03-10"):
        monkeypatch.setenv("ASSISTANT_NOW", day)
        put(tmp_path / day, b"x", keep_days=keep_days)
    for _ in range(undoable):
        history.undo()
    with pytest.raises(NotFound):
        history.undo()


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda old: old[:-9],
        lambda _: b"[]",
        lambda _: b"\xff\0",
        lambda old: old.replace(b"b25l", b"b25m"),
    ],
)
def test_a_damaged_entry_is_set_aside_and_earlier_ones_still_work(tmp_path, damage):
    put(tmp_path / "earlier", b"x")
    (tmp_path / "a").write_bytes(b"one")
    put(tmp_path / "a", b"two")
    last = max(journal.folder().iterdir())
    last.write_bytes(damage(last.read_bytes()))
    (journal.folder() / "1_copy of an entry.json").write_text("{}")
    with pytest.raises(AssistantError, match="damaged"):
        history.undo()
    assert (tmp_path / "a").read_bytes() == b"two"
    put(tmp_path / "later", b"x")
    assert history.undo() + history.undo() == ["wrote later", "wrote earlier"]


def test_what_is_created_is_private_and_what_exists_keeps_its_mode_and_link(home, tmp_path):
    previous = os.umask(0)
    try:
        call(create_memo, content="the code is 4471")
    finally:
        os.umask(previous)
    for path in [home, *home.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o664)
    link.symlink_to(real)
    put(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new" and stat.S_IMODE(real.stat().st_mode) == 0o664


def test_purge_leaves_no_trace_of_a_deleted_memo_and_keeps_the_others(home):
    call(create_memo, title="kept", content="stays")
    call(create_memo, title="zanzibar", content="zanzibar")
    call(search_memos)
    call(delete_memo, title=Ref("zanzibar"))
    (environment.history_dir() / "log.jsonl").write_text("zanzibar")
    assert [run("purge", stdin=answer).returncode for answer in ("n\n", "")] == [3, 3]
    assert any(b"zanzibar" in content for content in snapshot(home).values())
    assert run("purge", "--yes").returncode == 0
    assert not any(b"zanzibar" in content for content in snapshot(home).values())
    assert not environment.history_dir().exists() and (home / "memos" / "kept.md").exists()
    assert run("undo").returncode == 3


titles = st.sampled_from(["shopping", "Shopping list", "a/b", "书单"])
texts = st.sampled_from(["milk", "tea", "tea, jam and milk"]) | st.text(st.characters(codec="utf-8"), max_size=20)
actions = st.one_of(
    st.tuples(st.just(create_memo), st.fixed_dictionaries({"title": titles | texts, "content": texts})),
    st.tuples(st.just(append_memo), st.fixed_dictionaries({"title": titles.map(Ref), "content": texts})),
    st.tuples(st.just(delete_memo), st.fixed_dictionaries({"title": titles.map(Ref)})),
    st.tuples(st.sampled_from([remove_memo_item, tick_memo_item]), st.fixed_dictionaries({"item": texts.map(Ref)})),
)


@settings(max_examples=40)
@given(st.lists(actions, min_size=3, max_size=10))
def test_as_many_undos_as_actions_restore_every_byte(monkeypatch, actions):
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("ASSISTANT_HOME", home)
        folder = Path(home, "memos")
        folder.mkdir()
        (folder / "shopping.md").write_bytes(b"\xef\xbb\xbf* milk\r\n* tea")
        states = []
        for tool, arguments in actions:
            before = snapshot(folder)
            try:
                states += [before] if call(tool, **arguments).changes else []
            except AssistantError:
                assert snapshot(folder) == before
        for before in reversed(states):
            history.undo()
            assert snapshot(folder) == before
