"""Undo and redo through the loop and as commands, on a tool that proposes any file changes."""

import json
import stat

import pytest
from scripted import User, serve, step, sure

from assistant.agent.conversations import Conversation
from assistant.agent.events import Consent, Status
from assistant.errors import AssistantError
from assistant.plugin import Change, Result, tool
from assistant.storage import files, history, journal, read_or_none
from assistant.storage.index import FolderIndex
from support import run


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "files").mkdir()
    return path


@pytest.fixture
def put(folder):
    """Another process's change."""

    def commit(count=1, **contents):
        changes = [Change(file := folder / f"{name}.md", read_or_none(file), new) for name, new in contents.items()]
        journal.commit(changes, f"Changed {len(contents)}.", journal.new_request_id(), 30, count=count)

    return commit


@pytest.fixture
def talk(folder):
    @tool(risk="add", proposes=True)
    def write(name: str) -> Result:
        """Write a file."""
        return Result(f"Wrote {name}.", changes=[Change(folder / f"{name}.md", None, b"x")])

    conversation = Conversation()
    return lambda *calls, **options: serve(step(*calls), tools=[write], conversation=conversation, **options)


def held(folder):
    return sorted(file.stem for file in folder.iterdir())


@pytest.mark.parametrize("what", ["my shopping list", "shoping", "the list", "那个清单"])
def test_a_named_item_comes_back_and_later_changes_stay(folder, put, talk, what):
    (folder / "shopping.md").write_bytes(b"- leeks\n")
    put(shopping=None)
    put(note=b"go shopping\n")
    assert talk(sure("undo", what=what), confirm=User(Consent.YES)).status is Status.DONE
    assert held(folder) == ["note", "shopping"]
    assert run("redo").returncode == 0
    assert held(folder) == ["note"]


def test_an_unknown_name_undoes_nothing(folder, put, talk):
    put(note=b"x")
    assert talk(sure("undo", what="zebra"), confirm=User(Consent.YES)).status is Status.NOT_FOUND
    assert held(folder) == ["note"]


def test_bringing_back_what_is_there_never_removes_it(folder, put, talk):
    talk(sure("write", name="shopping"))
    assert talk(sure("undo", what="shopping")).status is Status.NEEDS_CONFIRMATION
    put(shopping=None)
    talk(sure("undo", what="shopping"))
    assert talk(sure("undo", what="shopping"), confirm=User(Consent.YES)).status is Status.NOT_FOUND
    assert held(folder) == ["shopping"]


def test_one_item_of_several_comes_back_and_then_the_rest(folder, put):
    put(a=b"SUMMARY:Dentist\n", b=b"SUMMARY:Choir\n", c=b"SUMMARY:Swim\n")
    put(3, a=None, b=None, c=None)
    assert run("undo", "the", "choir").stdout == "“Choir” is back.\n"
    assert held(folder) == ["b"]
    run("undo")
    assert held(folder) == ["a", "b", "c"]


def test_a_line_comes_back_to_a_list_that_has_changed_since(folder, put, talk):
    put(shopping=b"- tea\n- leeks\n- jam\n")
    put(shopping=b"- tea\n- jam\n")
    put(shopping=b"- tea\n- jam\n- figs\n")
    talk(sure("undo", what="leeks"))
    assert (folder / "shopping.md").read_bytes() == b"- tea\n- leeks\n- jam\n- figs\n"


def test_a_bare_undo_asks_unless_the_change_is_this_conversations(folder, put, talk):
    talk(sure("write", name="mine"))
    put(theirs=b"x")
    assert talk(sure("undo")).status is Status.NEEDS_CONFIRMATION
    talk(sure("undo"), confirm=User(Consent.YES))
    assert held(folder) == ["mine"]
    assert talk(sure("undo")).reply == "Undone: Wrote mine."


def test_undos_go_further_back_a_request_at_a_time_and_redos_return(folder, talk):
    talk(sure("write", name="a"))
    talk(sure("write", name="b"), sure("write", name="c"))
    seen = [(talk(sure(name)), held(folder))[1] for name in ("undo", "undo", "redo", "redo", "undo", "undo")]
    assert seen == [["a"], [], ["a"], ["a", "b", "c"], ["a"], []]


@pytest.mark.parametrize("what", ["it", "yoga"])
def test_an_undone_addition_can_be_brought_back(folder, talk, what):
    talk(sure("write", name="earlier"))
    talk(sure("write", name="yoga"))
    talk(sure("undo"))
    assert talk(sure("undo", what=what)).status is Status.DONE
    assert held(folder) == ["earlier", "yoga"]


@pytest.mark.parametrize(("written", "left"), [("theirs", ["theirs"]), ("shown", ["shown"])])
def test_only_what_was_shown_is_undone(folder, put, talk, written, left):
    put(shown=b"1")
    user = User(lambda: put(**{written: b"2"}) or Consent.YES, Consent.YES)
    talk(sure("undo"), confirm=user)
    assert (held(folder), (folder / f"{written}.md").read_bytes()) == (left, b"2")


def test_several_steps_are_undone_and_redone_as_one(folder, put):
    for content in (b"1", b"2", b"3"):
        put(a=content)
    assert len(json.loads(run("undo", "--steps", "2", "--json").stdout)["undone"]) == 2
    assert (folder / "a.md").read_bytes() == b"1"
    assert [run("redo").returncode, run("redo").returncode] == [0, 3]
    assert (folder / "a.md").read_bytes() == b"3"


@pytest.mark.parametrize("content", [b"new", None])
def test_a_change_in_a_folder_that_was_renamed_is_refused(folder, put, content):
    if content is None:
        (folder / "a.md").touch()
    put(a=content)
    folder.rename(folder.with_name("elsewhere"))
    refused = run("undo")
    assert (refused.returncode, refused.stdout, folder.exists()) == (1, "", False)
    assert "moved or deleted" in refused.stderr


def test_a_deleted_link_and_a_mode_return(folder, put, tmp_path):
    (tmp_path / "real").write_bytes(b"x")
    (folder / "link.md").symlink_to("../real")
    (folder / "shared.md").touch()
    (folder / "shared.md").chmod(0o664)
    put(link=None, shared=None)
    history.undo()
    assert str((folder / "link.md").readlink()) == "../real"
    assert stat.S_IMODE((folder / "shared.md").stat().st_mode) == 0o664


def test_nothing_is_written_through_a_dangling_link(folder, put, tmp_path):
    (folder / "new.md").symlink_to(tmp_path / "outside")
    with pytest.raises(AssistantError, match="leads nowhere"):
        put(new=b"x")
    assert not (tmp_path / "outside").exists()


def test_links_that_loop_are_skipped(folder):
    (folder / "good.md").touch()
    (folder / "loop.md").symlink_to("loop.md")
    (folder / "again").symlink_to(".")
    index = FolderIndex(folder, ".md", range(5), ["one"], lambda _: [[1]], "1")
    assert index.query("SELECT path FROM entries", "SELECT path FROM unreadable") == [[("good.md",)], [("loop.md",)]]


@pytest.mark.parametrize(
    ("table", "reading", "adding"),
    [
        ("calendar", "agenda", ["create_event", "title=Tea", "time=4pm"]),
        ("memo", "memos", ["create_memo", "content=x"]),
    ],
)
def test_a_folder_that_is_not_mounted_is_named_and_not_made(configure, tmp_path, table, reading, adding):
    configure(f"[{table}]\nfolder = '{tmp_path / 'disk'}'")
    for done in (run(reading), run("tools", "run", *adding)):
        assert done.returncode == 1
        assert "is not there" in done.stdout + done.stderr
    assert not (tmp_path / "disk").exists()


def test_purge_removes_what_a_killed_write_left(folder, put, home):
    put(a=b"1")
    left = [folder / files._locked_temporary_name(), home / "drafts" / ".0123456789abcdef.tmp"]
    (home / "drafts").mkdir()
    for file in left:
        file.write_text("secret")
    run("purge", "--yes")
    assert not any(file.exists() for file in left)
