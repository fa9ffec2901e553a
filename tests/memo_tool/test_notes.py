import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.plugin import AssistantError, Context, NotFound, Question, Ref
from assistant.tools.memo import edits
from assistant.tools.memo.answers import read_memo
from assistant.tools.memo.document import Document
from assistant.tools.memo.notes import append_memo, create_memo, delete_memo, rename_memo
from support import call, run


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
    assert call(read_memo, title=Ref("书单"), language="zh").text == "书单：\n- 围城"


def test_no_title_overwrites_another_memo(memos, write):
    write("old.md", b"\xff not text")
    replies = [call(create_memo, title=title, content="x").reply for title in ("Plan", "plan", "a/b", "a:b", "old")]
    assert replies[1] == "Already in “Plan”, so not added again: x"
    names = {path.stem for path in memos.iterdir()}
    assert names == {"Plan", "a b", "old", "old 2"}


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
        ("Groceries", "shopping"),
        ("Shopping", "things to buy"),
        ("Weekly groceries", "shopping"),
        ("Groceries", "grocries"),
        ("购物清单", "要買的"),
        ("Oslo packing", "oslo"),
        ("Oslo packing", "packing for Oslo"),
        ("Ideas for the garden", "garden idea"),
        ("Hardware store", "hardware store shopping"),
        ("Swim bag", "swimming kit"),
        ("装修材料", "装修"),
        ("Boat", "the boat stuff"),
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
    call(append_memo, title=Ref("parking"), content="map", answers={question.key: existing.value})
    call(append_memo, title=Ref("parking"), content="level 3", answers={question.key: new.value})
    assert file.read_text() == "- tent\n- map\n" and (memos / "parking.md").exists()


@pytest.mark.parametrize("title", [None, "my list"])
def test_with_no_title_it_takes_the_memo_pointed_at_or_asks(memos, title):
    naming = asked(append_memo, title=Ref(title), content="tent")
    assert not naming.options
    [memo] = call(append_memo, title=Ref(title), content="tent", answers={naming.key: "camping"}).items
    call(append_memo, title=Ref(title, memo), content="stove")
    call(append_memo, title=Ref(title), content="map")
    assert (memos / "camping.md").read_text().endswith("- tent\n- stove\n- map\n")
    call(create_memo, title="films", content="Alien, Heat")
    which = asked(append_memo, title=Ref(title), content="figs")
    assert {option.label for option in which.options} == {"camping", "films", "A new list"}
    call(create_memo, title="groceries")
    assert call(append_memo, title=Ref(title), content="figs").reply == "Added to “groceries”: figs"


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
        ("- a\n- [x] b\n", "c", "- a\n- [x] b\n- c\n"),
        ("- TODO a\n", "b", "- TODO a\n- TODO b\n"),
        ("- a\n\nThanks to Jo.\n", "b", "- a\n- b\n\nThanks to Jo.\n"),
        ("tea\njam\n", "figs and limes", "tea\njam\nfigs\nlimes\n"),
        ("- a\n", "- figs\n- limes", "- a\n- figs\n- limes\n"),
        ("- [x] figs\n- [ ] tea\n", "figs, tea, jam", "- [ ] figs\n- [ ] tea\n- [ ] jam\n"),
        ("Jo is six.\nAl is two.\n", "Jo likes figs and limes", "Jo is six.\nAl is two.\nJo likes figs and limes\n"),
        ("车位 A12\n\n门禁 8842\n", "水表 燃气表 在楼道", "车位 A12\n\n门禁 8842\n\n水表 燃气表 在楼道\n"),
        ("- 甲方 已签约\n", "乙方 待回复", "- 甲方 已签约\n- 乙方 待回复\n"),
        ("## Open\n\n## Done\n- [x] a\n", "b", "## Open\n\n- [ ] b\n\n## Done\n- [x] a\n"),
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
    assert set(text.replace("\ufeff", " ").split()) <= set(
        edits.Addition(document, None, "z").of(["z"]).text.replace("\ufeff", " ").split()
    )
    for entry in [part for line in document.entries for part in line.parts]:
        assert text[entry.start : entry.end] == entry.text
        for edited in (edits.without(document, entry), edits.ticked(document, entry)):
            end = [entry, *document.children(entry)][-1].line.end()
            assert edited.text.startswith(text[: entry.line.start()]) and edited.text.endswith(text[end:])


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


@pytest.mark.parametrize(
    ("content", "things"),
    [
        ("figs and brown rice", "figs|brown rice"),
        ("figs + limes & tea.", "figs|limes|tea"),
        ("figs, fish and chips, and 2 cans of plum tomatoes", "figs|fish and chips|2 cans of plum tomatoes"),
        ("paint (blue, matt) and tape", "paint (blue, matt)|tape"),
        ("call Jo and Al", "call Jo and Al"),
        ("wash and fold towels", "wash and fold towels"),
        ("fix the tap and mow the lawn", "fix the tap|mow the lawn"),
        ("C++ primer", "C++ primer"),
        ("鸡蛋 牛奶 酱油", "鸡蛋|牛奶|酱油"),
        ("苹果 两斤 香蕉 3根香肠", "苹果 两斤|香蕉|3根香肠"),
        ("调和油和牛奶", "调和油|牛奶"),
        ("高跟鞋跟雨伞", "高跟鞋|雨伞"),
        ("给小王和小李回电话", "给小王和小李回电话"),
        ("老张不吃辣，爱喝茶", "老张不吃辣，爱喝茶"),
    ],
)
def test_things_are_told_apart(memos, content, things):
    call(append_memo, title=Ref("x"), content=content)
    assert (memos / "x.md").read_text().splitlines()[2:] == [f"- {each}" for each in things.split("|")]


def test_a_new_list_has_a_line_for_each_thing_and_no_twin(memos):
    call(create_memo, title="packing", content="sunscreen, goggles")
    again = call(create_memo, title="Packing list", content="towel")
    assert again.reply == "You already have “packing”, so I added to it: towel"
    assert not call(create_memo, title="packing").changes
    assert [file.read_text() for file in memos.iterdir()] == ["# packing\n\n- sunscreen\n- goggles\n- towel\n"]


def test_a_long_addition_is_stored_whole(write):
    file, content = write("ideas.md", "- a\n"), " ".join(f"word{number}" for number in range(73))
    call(append_memo, title=Ref("ideas"), content=content)
    assert file.read_text() == f"- a\n- {content}\n"


@pytest.mark.parametrize(
    ("title", "heading"), [("jobs", "the loft"), ("loft", ""), ("jobs loft", ""), (None, "loft"), ("jobs", "lofts")]
)
def test_an_addition_goes_under_its_heading(write, title, heading):
    file = write("Jobs.md", "## Loft\n\n- lag pipes\n  - hot\n\n## Cellar\n\n- seal floor\n")
    assert call(append_memo, title=Ref(title), heading=heading, content="x").reply == "Added to “Jobs › Loft”: x"
    assert file.read_text() == "## Loft\n\n- lag pipes\n  - hot\n- x\n\n## Cellar\n\n- seal floor\n"


def test_a_new_heading_is_started(write):
    file = write("Jobs.md", "### Loft\n* [ ] lag pipes\n")
    call(append_memo, title=Ref("jobs"), heading="Porch", content="x")
    assert file.read_text() == "### Loft\n* [ ] lag pipes\n\n### Porch\n* [ ] x\n"


@pytest.mark.parametrize("title", ["today's note", "daily note", "journal", "今天的日记"])
def test_a_daily_note_is_started_beside_the_others(write, memos, title):
    write("days/2027-03-01.md", "- a\n")
    for content in ("b", "c"):
        call(append_memo, title=Ref(title), content=content)
    assert (memos / "days/2027-03-10.md").read_text() == "# 2027-03-10\n\n- b\n- c\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("sub/Plan.md", "# Plan\n- a\n", {"sub/Trip.md": "# Trip\n- a\n"}),
        ("Plan.md", "- a\n", {"Trip.md": "- a\n"}),
        ("0017.md", "# Plan\n- a\n", {"0017.md": "# Trip\n- a\n"}),
    ],
)
def test_renaming(write, memos, name, before, after):
    write(name, before)
    call(rename_memo, title=Ref("plan"), new_title="Trip")
    assert {file.relative_to(memos).as_posix(): file.read_text() for file in memos.rglob("*.md")} == after
    write("Other.md", "b")
    with pytest.raises(NotFound, match="already have"):
        call(rename_memo, title=Ref("trip"), new_title="other")


def test_links_never_lead_a_new_memo_out_of_the_folder(write, memos, tmp_path):
    write("a.md", "x")
    (memos / "Plan.md").symlink_to(tmp_path / "outside.md")
    (memos / "loop.md").symlink_to("loop.md")
    (memos / "round").symlink_to(memos)
    call(create_memo, title="Plan", content="text")
    assert (memos / "Plan 2.md").exists() and not (tmp_path / "outside.md").exists()


def test_a_linked_memo_comes_back_as_the_link_that_it_was(write, memos, tmp_path):
    write("a.md", "x")
    (target := tmp_path / "kept.md").write_text("- tea\n")
    (memos / "Plan.md").symlink_to(target)
    call(delete_memo, title=Ref("plan"))
    assert run("undo").returncode == 0
    assert (memos / "Plan.md").readlink() == target and target.read_text() == "- tea\n"
