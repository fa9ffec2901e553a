import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.plugin import AssistantError, Context, NotFound, Question, Ref
from assistant.tools.memo.document import Document
from assistant.tools.memo.reading import read_memo
from assistant.tools.memo.writing import append_memo, create_memo, delete_memo
from support import call


def asked(tool, **arguments):
    with pytest.raises(Question) as raised:
        call(tool, **arguments)
    return raised.value


@pytest.mark.parametrize(
    "title",
    [
        "Rent 3/2027: questions?",
        "../../outside",
        "/etc/x",
        "a\\b",
        ".hidden",
        "..",
        "CON",
        "长" * 150,
        "🎂",
        "C#",
        "a\0b",
    ],
)
def test_any_title_is_one_visible_file_in_the_folder_and_reads_back_whole(memos, tmp_path, title):
    call(create_memo, title=title, content="ask about the deposit")
    [file] = tmp_path.rglob("*.md")
    assert file.parent == memos and not file.name.startswith(".") and file.stem != "CON"
    assert call(read_memo, title=Ref(title)).text == f"{title}:\nask about the deposit"


def test_chinese_titles_make_distinct_files(memos):
    for title, content in (("菜谱", "番茄炒蛋"), ("书单", "围城")):
        call(create_memo, title=title, content=content)
    assert {path.name for path in memos.iterdir()} == {"菜谱.md", "书单.md"}
    assert call(read_memo, title=Ref("菜谱"), language="zh").text == "菜谱：\n番茄炒蛋"
    assert call(read_memo, title=Ref("书单"), language="zh").text == "书单：\n围城"


def test_no_title_overwrites_another_memo(memos, write):
    write("old.md", b"\xff not text")
    replies = [call(create_memo, title=title, content="x").reply for title in ("Plan", "plan", "a/b", "a:b", "old")]
    assert replies[1] == "You already have “plan”, so I saved this as “plan 2”: x"
    names = {path.stem for path in memos.iterdir()}
    assert names == {"Plan", "plan 2", "a b", "a b 2", "old", "old 2"}


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("The boiler man comes on the first Monday", "The boiler man comes on the"),
        ("Gate code: 4471", "Gate code"),
        ("护照放在书房抽屉里，别忘了", "护照放在书房抽屉里"),
        ("???", "Note"),
    ],
)
def test_a_missing_title_comes_from_the_first_words(content, title):
    assert call(create_memo, content=content).items[0].title == title


def test_a_long_dictation_is_stored_whole(memos):
    content = " ".join(f"word{number}, and" for number in range(2000))
    result = call(create_memo, title="talk", content=content)
    assert content in (memos / "talk.md").read_text() and len(result.reply) < 200


@pytest.mark.parametrize(("title", "content"), [("x" * 201, "text"), ("big", "x" * 2**21)], ids=["title", "content"])
def test_past_a_limit_nothing_is_saved(memos, title, content):
    with pytest.raises(AssistantError, match="at most"):
        call(create_memo, title=title, content=content)
    assert not memos.exists()


def test_adding_starts_the_list(memos):
    assert call(append_memo, title=Ref("shopping"), content="milk").reply == "Started a new list, “shopping”: milk"
    result = call(append_memo, title=Ref("shopping"), content="eggs")
    assert result.reply == "Added to “shopping”: eggs" and result.previews[0].after == "shopping: eggs"
    assert (memos / "shopping.md").read_text() == "# shopping\n\n- milk\n- eggs\n"


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("Shopping list", "shopping"),
        ("shopping", "my Shopping List"),
        ("Groceries", "grocery"),
        ("To-do", "todo list"),
        ("todo", "to do"),
        ("List of movies", "movie"),
        ("购物清单", "购物"),
        ("购物", "我的购物单"),
        ("待办事项", "待办"),
        ("notes", "notes"),
    ],
)
def test_an_addition_finds_the_memo_whatever_it_is_called(write, stored, said):
    file = write(f"sub/{stored}.md", "- one\n")
    call(append_memo, title=Ref(said), content="two")
    assert file.read_text() == "- one\n- two\n"


@pytest.mark.parametrize(
    ("stored", "said"),
    [
        ("Christmas shopping", "shopping"),
        ("shopping", "Christmas shopping"),
        ("week 11", "week 12"),
        ("kids", "kids school"),
        ("C++", "C#"),
        ("书单", "菜单"),
        ("年货购物清单", "购物"),
    ],
)
def test_an_addition_never_lands_in_a_similar_memo(write, memos, stored, said):
    file = write(f"{stored}.md", "- one\n")
    focus = call(read_memo, title=Ref(stored)).subject
    call(append_memo, title=Ref(said, focus), content="two")
    assert file.read_text() == "- one\n" and (memos / f"{said}.md").exists()


def test_a_title_one_letter_off_asks(write, memos):
    file = write("packing.md", "- tent\n")
    question = asked(append_memo, title=Ref("parking"), content="level 3")
    existing, new = question.options
    call(append_memo, title=Ref("pakcing"), content="map", answers={question.key: existing.value})
    call(append_memo, title=Ref("parking"), content="level 3", answers={question.key: new.value})
    assert file.read_text() == "- tent\n- map\n" and (memos / "parking.md").exists()


@pytest.mark.parametrize("title", [None, "my list"])
def test_with_no_title_it_takes_the_memo_pointed_at_or_asks(memos, title):
    naming = asked(append_memo, title=Ref(title), content="tent")
    assert not naming.options
    [memo] = call(append_memo, title=Ref(title), content="tent", answers={naming.key: "camping"}).items
    call(append_memo, title=Ref(title, memo), content="stove")
    which = asked(append_memo, title=Ref(title), content="map")
    assert [option.label for option in which.options] == ["camping", "A new list"]
    call(append_memo, title=Ref(title), content="map", answers={which.key: which.options[0].value})
    assert (memos / "camping.md").read_text().endswith("- tent\n- stove\n- map\n")


@pytest.mark.parametrize(
    ("before", "content", "after"),
    [
        ("- a\n", "milk, eggs and rye bread", "- a\n- milk\n- eggs\n- rye bread\n"),
        ("- a\n", "牛奶、鸡蛋和面包", "- a\n- 牛奶\n- 鸡蛋\n- 面包\n"),
        ("- a\n", "mac and cheese", "- a\n- mac and cheese\n"),
        ("- a\n", "1,000 nails", "- a\n- 1,000 nails\n"),
        ("- a\n", "paint (blue, matt)", "- a\n- paint (blue, matt)\n"),
        ("- a\n", "if it rains, ask Jo to bring the van", "- a\n- if it rains, ask Jo to bring the van\n"),
        ("* [x] a\n  - b\n", "c", "* [x] a\n  - b\n* [ ] c\n"),
        ("9. a", "b, c", "9. a\n10. b\n11. c\n"),
        ("\ufeff# x\r\n\r\n- a\r\n", "b", "\ufeff# x\r\n\r\n- a\r\n- b\r\n"),
        ("", "b", "- b\n"),
        ("Some thoughts.", "two\nlines", "Some thoughts.\n\ntwo\nlines\n"),
    ],
)
def test_an_addition_follows_the_style_of_the_file(write, before, content, after):
    file = write("x.md", before)
    call(append_memo, title=Ref("x"), content=content)
    assert file.read_bytes() == after.encode()


@settings(max_examples=300)
@given(st.text("ab ,、和\r\n#-[x]1.`\ufeff", max_size=40))
def test_edits_of_any_text_keep_the_rest(text):
    document = Document(text)
    assert document.with_added("z").text.startswith(text.rstrip("\r\n"))
    for entry in [part for line in document.entries for part in line.parts]:
        assert text[entry.start : entry.end] == entry.text
        for edited in (document.without(entry), document.ticked(entry)):
            assert edited.text.startswith(text[: entry.line.start()]) and edited.text.endswith(text[entry.line.end() :])


def test_an_unreadable_memo_is_named_and_never_rewritten(write, memos):
    file = write("shopping.md", "- thé".encode("utf-16"))
    for tool, arguments in ((append_memo, {"content": "milk"}), (delete_memo, {}), (read_memo, {})):
        with pytest.raises(AssistantError, match=r"shopping\.md: it is not UTF-8"):
            call(tool, title=Ref("shopping"), **arguments)
    assert list(memos.iterdir()) == [file] and file.read_bytes() == "- thé".encode("utf-16")


def test_deleting_previews_the_memo_and_writes_nothing_itself(write):
    file = write("Lisbon trip.md", "- tram 28\n")
    result = delete_memo(Context.current(), title=Ref("lisbn"))
    assert result.previews == [("Lisbon trip: - tram 28", None)] and file.exists()
    call(delete_memo, title=Ref(item=result.items[0]))
    with pytest.raises(NotFound, match="Lisbon trip"):
        call(delete_memo, title=Ref(item=result.items[0]))


def test_deleting_never_guesses(write):
    write("shopping.md", "- dentist floss\n")
    assert asked(delete_memo, title=Ref()).options[0].label == "shopping"
    for title in ("Christmas shopping", "dentist"):
        with pytest.raises(NotFound):
            call(delete_memo, title=Ref(title))
    write("work/shopping.md", "- toner\n")
    assert {option.label for option in asked(delete_memo, title=Ref("shopping")).options} == {
        "shopping",
        "shopping (work)",
    }


def test_an_untitled_note_is_known_by_its_whole_first_line(memos):
    call(create_memo, content="I have left the blue folder with the notary")
    call(delete_memo, title=Ref("notary"))
    assert not list(memos.iterdir())
