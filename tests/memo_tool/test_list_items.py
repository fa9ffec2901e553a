import pytest

from assistant.plugin import NotFound, Question, Ref
from assistant.tools.memo.list_items import remove_memo_item, tick_memo_item
from assistant.tools.memo.reading import read_memo
from support import call


@pytest.mark.parametrize("title", ["", "shopping", "my list"])
@pytest.mark.parametrize(
    ("before", "item", "after"),
    [
        ("- oat milk\n- milk\n- tea\n", "the milk", "- oat milk\n- tea\n"),
        ("\ufeff- tomatoes\r\n- tea", "tomato", "\ufeff- tea"),
        ("- yoghurt\n- tea\n", "yogurt", "- tea\n"),
        ("- [x] tea\n- [ ] tea\n", "tea", "- [x] tea\n"),
        ("- milk and eggs\n", "milk", "- eggs\n"),
        ("milk, eggs and bread\n", "eggs", "milk and bread\n"),
        ("- milk\n- tea\n- eggs\n", "milk and eggs", "- tea\n"),
        ("- mac and cheese\n- cheese\n", "mac and cheese", "- cheese\n"),
        ("- 牛奶\n- 鸡蛋和面包\n", "面包", "- 牛奶\n- 鸡蛋\n"),
        ("---\ntags:\n- tea\n---\n```\n- tea\n```\n- tea\n", "tea", "---\ntags:\n- tea\n---\n```\n- tea\n```\n"),
    ],
)
def test_only_the_item_goes(write, title, before, item, after):
    file = write("shopping.md", before)
    result = call(remove_memo_item, item=Ref(item), title=title)
    assert file.read_bytes() == after.encode()
    assert result.reply.startswith("Removed from “shopping”: ") and len(result.previews) == len(result.items) > 0


@pytest.mark.parametrize(("item", "title"), [("oat milk", ""), ("milk and jam", ""), ("milk", "packing"), ("key", "")])
def test_what_is_not_on_the_list_removes_nothing(write, item, title):
    file = write("shopping.md", "- milk\n\nThe key is under the third flower pot.\n")
    before = file.read_bytes()
    with pytest.raises(NotFound):
        call(remove_memo_item, item=Ref(item), title=title)
    assert file.read_bytes() == before


def test_an_item_on_two_lists_asks_unless_one_was_just_spoken_of(write):
    shopping, camping = write("shopping.md", "- tea\n- jam\n"), write("camping.md", "- tea\n- jam\n")
    with pytest.raises(Question) as raised:
        call(remove_memo_item, item=Ref("tea"))
    values = {option.label: option.value for option in raised.value.options}
    removed = call(remove_memo_item, item=Ref("tea"), answers={raised.value.key: values["tea (camping)"]})
    call(remove_memo_item, item=Ref("jam"), focus=removed.subject)
    assert (shopping.read_text(), camping.read_text()) == ("- tea\n- jam\n", "")


def test_numbers_keep_meaning_the_list_as_it_was_shown(write):
    file = write("x.md", "- A\n- B\n- C\n")
    first, _, third = call(read_memo, title=Ref("x")).items
    for item in (first, third):
        call(remove_memo_item, item=Ref(item=item))
    assert file.read_text() == "- B\n"
    with pytest.raises(NotFound, match="no longer"):
        call(remove_memo_item, item=Ref(item=first))


def test_with_no_item_it_asks_which(write):
    write("x.md", "- A\n- B\n")
    with pytest.raises(Question, match=r"1\. A \(x\)\n  2\. B"):
        call(remove_memo_item, item=Ref(), title="x")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [ ] stamps\r\n", "- [x] stamps\r\n"),
        ("  * stamps", "  * [x] stamps"),
        ("- [x] stamps\n- [ ] stamps\n", "- [x] stamps\n- [x] stamps\n"),
        ("- tape and stamps\n", "- [x] stamps\n- tape\n"),
    ],
)
def test_ticking(write, before, after):
    file = write("errands.md", before)
    assert call(tick_memo_item, item=Ref("buy stamps")).reply == "Ticked off in “errands”: stamps"
    assert file.read_bytes() == after.encode()
    with pytest.raises(NotFound):
        call(tick_memo_item, item=Ref("stamps"))
