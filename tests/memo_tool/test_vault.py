"""Notes as Obsidian and Logseq write them."""

import shutil
from pathlib import Path

import pytest

from assistant.plugin import NotFound, Ref
from assistant.tools.memo.list_items import remove_memo_item, tick_memo_item, untick_memo_item
from assistant.tools.memo.notes import append_memo
from support import call


@pytest.fixture
def texts(memos):
    shutil.copytree(Path(__file__).with_name("vault"), memos)
    return lambda: {file.relative_to(memos).as_posix(): file.read_text() for file in memos.rglob("*.*")}


@pytest.mark.parametrize(
    ("tool", "item", "title", "name", "old", "new"),
    [
        (untick_memo_item, "leeks", "shopping", "Shopping.md", "[x] leeks", "[ ] leeks"),
        (untick_memo_item, "mop hall", "", "Chores.md", "[x] mop hall ✅ 2027-03-01", "[ ] mop hall"),
        (tick_memo_item, "lemons", "shopping", "Shopping.md", "[ ] lemons", "[x] lemons"),
        (tick_memo_item, "matches", "camping", "Camping.md", "[ ] matches", "[x] matches"),
        (tick_memo_item, "paint fence", "", "Chores.md", "[/] paint", "[x] paint"),
        (tick_memo_item, "swept the porch", "", "Chores.md", "[ ] sweep", "[x] sweep"),
        (tick_memo_item, "ring the bank", "todo", "Todo.md", "TODO ring", "DONE ring"),
        (tick_memo_item, "ring the bank", "", "Todo.md", "TODO ring", "DONE ring"),
        (tick_memo_item, "ring bank", "today's note", "Daily/2027-03-10.md", "[ ] ring", "[x] ring"),
        (remove_memo_item, "sugar", "pancakes", "Pancakes.md", "- 2 tbsp sugar\n", ""),
        (remove_memo_item, "toiletries", "packing", "Packing.md", "- [ ] Toiletries\n\t- [ ] floss\n", ""),
    ],
)
def test_only_the_entry_changes(texts, tool, item, title, name, old, new):
    before = texts()
    call(tool, item=Ref(item), title=title)
    assert old in before[name] and texts() == before | {name: before[name].replace(old, new)}


def test_an_item_is_looked_for_only_on_the_list_named(texts):
    with pytest.raises(NotFound, match="not on “Camping”"):
        call(tick_memo_item, item=Ref("batteries"), title="camping")


@pytest.mark.parametrize(
    ("title", "heading", "name", "above", "line"),
    [
        ("chores", "", "Chores.md", "fix gutter\n", "- [ ] x\n"),
        ("food run", "", "Groceries.md", "rice\n", "- [ ] x\n"),
        ("movies", "", "Movies.markdown", "Alien\n", "- x\n"),
        ("today's daily note", "", "Daily/2027-03-10.md", "ring bank\n", "- [ ] x\n"),
        ("today's note", "log", "Daily/2027-03-10.md", "## Log\n", "- [ ] x\n"),
        ("packing", "clothes", "Packing.md", "scarf\n", "\t- [ ] x\n"),
        ("pancakes", "", "Pancakes.md", "tbsp sugar\n", "- x\n"),
    ],
)
def test_an_addition_lands_in_its_place(texts, title, heading, name, above, line):
    before = texts()
    call(append_memo, title=Ref(title), heading=heading, content="x")
    assert texts() == before | {name: before[name].replace(above, above + line)}


def test_a_title_in_the_front_matter_is_found(write):
    file = write("0017.md", "---\ntitle: Seed order\n---\n- kale\n")
    call(append_memo, title=Ref("seed order"), content="leek")
    assert file.read_text().endswith("- kale\n- leek\n")
