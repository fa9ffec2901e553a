import pytest

from assistant.plugin import NotFound, Question, Ref
from assistant.tools.memo.answers import read_memo
from assistant.tools.memo.list_items import edit_memo_item, remove_memo_item, tick_memo_item, untick_memo_item
from assistant.tools.memo.notes import append_memo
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


@pytest.mark.parametrize(("item", "title"), [("oat milk", ""), ("tent", "packing"), ("key", "")])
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


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ({"item": Ref("limes and the rye bread")}, ["figs", "豆芽", "香菜"]),
        ({"item": Ref("lime figs")}, ["rye bread", "豆芽", "香菜"]),
        ({"item": Ref("豆芽香菜")}, ["limes", "figs", "rye bread"]),
        ({"item": Ref("香菜 豆芽")}, ["limes", "figs", "rye bread"]),
        ({"item": Ref("everything"), "title": "groceries"}, []),
        ({"item": Ref("shopping"), "all": True}, []),
        ({"item": Ref(), "title": "shopping", "all": True, "keep": "figs and bread"}, ["figs", "rye bread"]),
    ],
)
@pytest.mark.parametrize("tool", [tick_memo_item, remove_memo_item])
def test_several_at_once(write, tool, arguments, left):
    file = write("Shopping.md", "- limes\n- figs\n- rye bread\n- 豆芽\n- 香菜\n")
    assert call(tool, **arguments).count == 5 - len(left)
    assert [line[2:] for line in file.read_text().splitlines() if "[x]" not in line] == left


def test_what_could_not_be_found_is_named(write):
    write("x.md", "- limes\n- [x] figs\n")
    assert call(tick_memo_item, item=Ref("limes, figs and jam")).reply.splitlines() == [
        "Ticked off in “x”: limes",
        "“figs” is already ticked off in “x”.",
        "I found no “jam” on any of your lists.",
    ]


def test_an_exception_that_is_not_there_stops_the_change(write):
    write("x.md", "- limes\n- figs\n")
    with pytest.raises(NotFound, match="jam"):
        call(remove_memo_item, item=Ref(), title="x", all=True, keep="jam")


def test_ticked_items_are_cleared_and_those_shown_are_ticked(write):
    file = write("x.md", "- [x] a\n- [ ] b\n- [ ] c\n")
    call(remove_memo_item, item=Ref("the ticked ones"), title="x")
    shown = call(read_memo, title=Ref("x")).items
    call(tick_memo_item, item=Ref(items=shown))
    call(untick_memo_item, item=Ref("c"))
    assert file.read_text() == "- [x] b\n- [ ] c\n"


def test_a_thing_on_two_lists_goes_with_its_companions(write):
    shopping, camping = write("shopping.md", "- tea\n- jam\n"), write("camping.md", "- tea\n- rope\n")
    call(remove_memo_item, item=Ref("tea and rope"))
    assert (shopping.read_text(), camping.read_text()) == ("- tea\n- jam\n", "")


@pytest.mark.parametrize(
    ("before", "item", "new", "after"),
    [
        ("- [ ] rye bread ^id", "bread", "crumpets", "- [ ] crumpets ^id"),
        ("- rye bread", "rye bread", "soda bread", "- soda bread"),
        ("- red candles", "red", "white", "- white candles"),
        ("- 2 tbsp sugar", "sugar", "honey", "- 2 tbsp honey"),
        ("- 2 limes", "limes", "6 limes", "- 6 limes"),
        ("- tape and stamps", "stamps", "glue", "- tape and glue"),
        ("The gate code is 1234.", "gate code", "9876", "The gate code is 9876."),
        ("The gate code is 1234.", "1234", "9876", "The gate code is 9876."),
        ("Gate code: 1234", "gate code", "gate code is now 77", "gate code is now 77"),
        ("The vet is Dr Amin, 496 0777.", "vet's number", "496 0888", "The vet is Dr Amin, 496 0888."),
        ("门禁密码 8842", "门禁密码", "1190", "门禁密码 1190"),
        ("- 香菜", "香菜", "芹菜", "- 芹菜"),
    ],
)
def test_rewording_a_line(write, before, item, new, after):
    file = write("x.md", before)
    call(edit_memo_item, item=Ref(item), new_title=new)
    assert file.read_text() == after


def test_follow_ups_reach_the_line_just_added(write):
    write("Shopping.md", "- tea\n")
    file = write("Jobs.md", "## Loft\n- lag pipes\n\n## Cellar\n- seal floor\n")
    last = call(append_memo, title=Ref("jobs"), heading="loft", content="fit ladder").subject
    last = call(append_memo, title=Ref(item=last), content="new hatch").subject
    [last] = call(edit_memo_item, item=Ref(item=last), new_title="new bulb").items
    assert file.read_text() == "## Loft\n- lag pipes\n- fit ladder\n- new bulb\n\n## Cellar\n- seal floor\n"
    call(remove_memo_item, item=Ref(item=last))
    assert "bulb" not in file.read_text()


@pytest.mark.parametrize(
    ("content", "things"),
    [
        ("leeks n rye flour & stock", ["leeks", "rye flour", "stock"]),
        ("rice lentils spinach and almond milk", ["rice", "lentils", "spinach", "almond milk"]),
        ("pears soy milk", ["pears", "soy milk"]),
        ("garlic bread and grape juice", ["garlic bread", "grape juice"]),
        ("fish n chips", ["fish n chips"]),
        ("lemons for tea", ["lemons for tea"]),
    ],
)
def test_things_are_told_apart_without_commas(write, content, things):
    file = write("shopping.md", "- jam\n")
    call(append_memo, title=Ref("shopping"), content=content)
    assert file.read_text().splitlines()[1:] == [f"- {thing}" for thing in things]


@pytest.mark.parametrize(
    ("entry", "said"), [("围城", "围城那本书"), ("Heat", "the heat movie"), ("dishcloths", "dish cloths")]
)
def test_an_entry_is_found_with_a_word_for_its_sort_or_other_spacing(write, entry, said):
    file = write("later.md", f"- {entry}\n- tea\n")
    call(remove_memo_item, item=Ref(said))
    assert file.read_text() == "- tea\n"


def test_a_list_that_goes_by_another_name_is_known_by_its_entry_if_no_other_has_it(write):
    file = write("Lakes.md", "- torch\n- tea\n")
    write("shopping.md", "- tea\n")
    with pytest.raises(NotFound):
        call(remove_memo_item, item=Ref("tea"), title="camping gear")
    call(remove_memo_item, item=Ref("torch"), title="camping gear")
    assert file.read_text() == "- tea\n"


def test_a_chinese_word_one_character_away_is_not_ticked(write):
    write("购物.md", "- [ ] 洗碗布\n")
    with pytest.raises(NotFound):
        call(tick_memo_item, item=Ref("洗碗机"))


@pytest.mark.parametrize(
    ("line", "item", "left"),
    [
        ("Ada Quill, retired pilot", "Ada Quill", ""),
        ("Ada Quill, Head of Sales", "Quill", ""),
        ("Tom, 0161 496 0777", "Tom", ""),
        ("孙丽，产品经理", "孙丽", ""),
        ("Ada Quill, treasurer", "treasurer", "- Ada Quill\n"),
        ("Ada Quill, Ben Roe", "Ada Quill", "- Ben Roe\n"),
        ("Passport, charger", "passport", "- charger\n"),
        ("Diet Coke, crisps", "Diet Coke", "- crisps\n"),
        ("孙丽，周强", "孙丽", "- 周强\n"),
    ],
)
def test_a_name_takes_its_description_along(write, line, item, left):
    file = write("club.md", f"- Zed\n- {line}\n")
    call(remove_memo_item, item=Ref(item), title="club")
    assert file.read_text() == f"- Zed\n{left}"


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("Corner shop run", "- milk\n- 6 eggs\n- light bulb\n", "the shopping list"),
        ("Lidl", "- light bulb\n- string\n", "groceries"),
        ("周六", "- 鸡蛋\n- 青菜\n", "购物清单"),
    ],
)
def test_the_shopping_list_is_the_one_with_the_groceries(write, memos, name, content, title):
    write("Hardware.md", "- nails\n- glue\n")
    write("Pancakes.md", "- 2 cups flour\n- milk\n- eggs\n")
    write("Freezer.md", "- peas\n- salmon\n")
    file = write(f"{name}.md", content)
    call(append_memo, content="jam", title=Ref(title))
    assert file.read_text() == f"{content}- jam\n" and len(list(memos.glob("*.md"))) == 4
