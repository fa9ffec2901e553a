import json

from scripted import serve, sure

from support import run


def holding(home, words):
    return [file for file in home.rglob("*") if file.is_file() and words in file.read_bytes()]


def test_undo_goes_back_a_request_at_a_time(home):
    for title in ("First", "Second"):
        serve(sure("create_memo", title=title, content=f"{title} words"))
    assert "Second" in run("undo", "--skip").stdout
    assert "First" in json.loads(run("undo", "--json").stdout)["undone"][0]
    assert (len(list(home.glob("memos/*"))), run("undo").returncode) == (1, 3)


def test_purge_leaves_no_trace_of_what_was_deleted_and_keeps_the_rest(configure, home):
    configure("[permissions]\ndelete_memo = 'allow'")
    serve(sure("create_memo", title="Kept", content="oranges"))
    serve(sure("create_memo", title="Gone", content="quinces"), text="note quinces")
    serve(sure("search_memos", query="quinces"))
    serve(sure("delete_memo", title="Gone"))
    assert run("purge").returncode == 3
    assert holding(home, b"quinces")
    assert run("purge", "--yes").returncode == 0
    assert holding(home, b"quinces") == []
    assert [file.parent.name for file in holding(home, b"oranges")] == ["memos"]
    assert run("undo").returncode == 3


def test_all_that_a_request_writes_is_private(home):
    serve(sure("create_memo", content="oranges"), sure("search_memos"), sure("create_event", title="Tea", time="4pm"))
    assert len(holding(home, b"")) > 4
    assert [path for path in [home, *home.rglob("*")] if path.stat().st_mode & 0o077] == []
