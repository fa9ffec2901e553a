import json
import os
import sys

import pytest

from assistant.plugin import Context, NotFound, Question, Ref
from assistant.tools.memo.answers import read_memo, search_memos
from assistant.tools.memo.store import stored_names
from support import call, run


@pytest.fixture
def vault(write):
    write("House.md", "Bins go out on Tuesday.\nThe spare key is under the blue pot.\n\n## Wi-Fi\nheron-42\n")
    write("Piano.md", "The piece changes key twice.\n")
    write("work/Passwords.md", "Ask Dana for the batteries.\n")
    write("家里.md", "周二倒垃圾\n备用钥匙在蓝色花盆下面\n物业 0571-88001234\n奶奶医保卡 A7731\n门禁密码：8842\n")
    write(
        "People.md",
        "Plumber: Oona Reilly, 0161 496 0123\nOona prefers oona@example.org\nShed padlock code: 7731\n"
        "Our veterinarian is Dr Amin (0161 496 0777).\n\n## Tove\nSkates 34\nHates peas\n## Ivo\nSkates 29\n",
    )
    write(".trash/Old.md", "spare key\n")
    write("._House.md", b"\0\5\xff")


@pytest.mark.parametrize(
    ("query", "title", "line"),
    [
        ("spare key", "House", "The spare key is under the blue pot."),
        ("where did I say the spare key was", "House", "The spare key is under the blue pot."),
        ("sapre keys", "House", "The spare key is under the blue pot."),
        ("wifi", "House", "heron-42"),
        ("the wi-fi pw", "House", "heron-42"),
        ("battery", "Passwords", "Ask Dana for the batteries."),
        ("passw", "Passwords", "Ask Dana for the batteries."),
        ("钥匙", "家里", "备用钥匙在蓝色花盆下面"),
        ("備用鑰匙放哪了", "家里", "备用钥匙在蓝色花盆下面"),
        ("备用钥是", "家里", "备用钥匙在蓝色花盆下面"),
        ("plumber's phone", "People", "Plumber: Oona Reilly, 0161 496 0123"),
        ("vet number", "People", "Our veterinarian is Dr Amin (0161 496 0777)."),
        ("what size skates does Tove take", "People", "Skates 34"),
        ("Oona's email", "People", "Oona prefers oona@example.org"),
        ("shed combo", "People", "Shed padlock code: 7731"),
        ("物业电话", "家里", "物业 0571-88001234"),
        ("奶奶的医保卡号是多少", "家里", "奶奶医保卡 A7731"),
        ("小区门禁", "家里", "门禁密码：8842"),
    ],
)
def test_a_question_is_answered_by_its_line(vault, query, title, line):
    assert call(search_memos, query=query).text == f"{line} (from “{title}”)"


def test_a_title_narrows_the_search(vault):
    assert call(search_memos, query="key", title="piano").text == "The piece changes key twice. (from “Piano”)"
    with pytest.raises(NotFound, match="in “Piano”"):
        call(search_memos, query="bins", title="piano")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"title": Ref("jobs"), "heading": "the loft"}, "Jobs › Loft (2 items):\n- [x] lag pipes\n- [ ] fit ladder"),
        ({"title": Ref("loft jobs"), "state": "open"}, "Still open in “Jobs › Loft” (1):\n- [ ] fit ladder"),
        ({"title": Ref("cellar")}, "Jobs › Cellar:\n- [ ] seal floor"),
        ({"title": Ref(), "heading": "cellar"}, "Jobs › Cellar:\n- [ ] seal floor"),
        ({"title": Ref("jobs"), "state": "done"}, "Ticked off in “Jobs” (1):\n- [x] lag pipes"),
        ({"title": Ref("cellar"), "state": "done"}, "Nothing is ticked off in “Jobs › Cellar” yet."),
        ({"title": Ref("jobs"), "heading": "pipes"}, "[x] lag pipes (from “Jobs”)"),
    ],
)
def test_part_of_a_list_is_shown(vault, write, arguments, text):
    write("Jobs.md", "## Loft\n- [x] lag pipes\n- [ ] fit ladder\n\n## Cellar\n- [ ] seal floor\n")
    assert call(read_memo, **arguments).text == text


def test_the_reader_is_told_what_is_stored(write):
    write("Jobs.md", "---\naliases: [DIY]\n---\n## Loft\n- [ ] fit ladder\n\nGate code: 1234\n")
    assert set(stored_names.function(Context.current())) == {
        *(("memo", "Jobs"), ("memo", "DIY"), ("list item", "fit ladder")),
        *(("memo text", "Loft"), ("memo text", "Gate code")),
    }
    for number in range(200):
        write(f"m{number}.md", f"- a{number}\n- b{number}\n")
    assert len(list(stored_names.function(Context.current()))) <= 500


@pytest.mark.parametrize(
    "query", ["submarine", "garage code", "房东电话", "匙钥", "x%", "'; DROP TABLE entries; --", "([z"]
)
def test_search_invents_nothing(vault, query):
    with pytest.raises(NotFound):
        call(search_memos, query=query)


def test_a_title_ranks_above_a_phrase_and_that_above_scattered_words(write):
    write("Tax return.md", "due in April")
    write("b.md", "file the tax return")
    write("c.md", "return the drill; pay the tax")
    assert [item.title for item in call(search_memos, query="tax return").items] == ["Tax return", "b", "c"]


def test_a_hit_in_a_long_paragraph_shows_its_sentence(write):
    write("talk.md", "Nothing here. " * 200 + "The safe opens with 9021. " + "Nor here. " * 200)
    assert call(search_memos, query="safe").data[0]["lines"] == ["The safe opens with 9021."]


def test_reading_falls_back_to_the_contents_and_asks_between_titles(vault, write):
    assert "blue pot" in call(read_memo, title=Ref("spare key")).text
    write("Rome trip.md", "a")
    write("Oslo trip.md", "b")
    with pytest.raises(Question, match="trip") as raised:
        call(read_memo, title=Ref("trip"))
    assert len(raised.value.options) == 2


@pytest.mark.parametrize(
    "saved",
    [
        "# Tools\n\n- saw\n- awl\n",
        "\ufeff# Tools\r\n\r\n- saw\r\n- awl",
        "# Tools\r\r- saw\r- awl\r",
        "---\ntags: [diy]\n---\n\n# Tools\n- saw\n- awl\n\n\n",
    ],
)
def test_a_memo_reads_the_same_however_it_was_saved(write, saved):
    write("2027-03-01.md", saved)
    for title in ("tools", "2027-03-01"):
        assert call(read_memo, title=Ref(title)).text == "Tools (2 items):\n- saw\n- awl"


def test_outside_edits_are_always_seen(write):
    file = write("a.md", "first")
    call(search_memos)
    times = file.stat()
    file.write_text("other")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert call(search_memos, query="other").items
    file.unlink()
    assert call(search_memos).reply == "You have no notes or lists yet."


def test_unreadable_files_are_named_and_the_rest_are_listed(write):
    write("good.md", "fine")
    write("latin.md", b"caf\xe9")
    write("huge.md", b"x" * (2**21 + 1))
    ctx = Context.current()
    assert [item.title for item in search_memos(ctx).items] == ["good"]
    huge, latin = ctx.warnings
    assert "huge.md: it is larger than 2 MB" in huge and "latin.md: it is not UTF-8" in latin


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_text_does_not_hide_the_rest(write):
    write("good.md", "fine")
    write(os.fsdecode(b"caf\xe9.md"), "text")
    listed = run("memos")
    assert "good" in listed.stdout and "Skipped" in listed.stderr and listed.returncode == 0


def test_many_memos_are_listed_latest_first_and_cut_short(write):
    for number in range(40):
        os.utime(write(f"m{number}.md", "x"), (number, number))
    result = call(search_memos, query="my notes")
    assert "30 of your 40" in result.reply and [item.title for item in result.items[:2]] == ["m39", "m38"]
    assert len(json.loads(run("memos", "list", "--all", "--json").stdout)) == 40


def test_commands_on_the_users_own_folder(vault, memos, tmp_path, configure):
    configure(f"[memo]\nfolder = '{memos.rename(tmp_path / 'my vault')}'")
    assert "Passwords (work)" in run("memos").stdout
    [hit] = json.loads(run("memos", "search", "spare", "key", "--json").stdout)
    assert hit["path"] == str(tmp_path / "my vault" / "House.md")
    assert run("memos", "show", "work/Passwords.md").stdout == "Passwords:\nAsk Dana for the batteries.\n"
    missing = run("memos", "show", "../config")
    assert (missing.returncode, missing.stdout) == (3, "")
