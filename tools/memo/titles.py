"""Memo titles: made from content, turned into file names, and compared."""

import re
import unicodedata

from assistant.plugin import is_han, split_words, terms

GENERIC = (
    *("list", "checklist", "note", "memo", "file", "page", "doc", "stuff", "thing"),
    *("清单", "列表", "单子", "备忘录", "备忘", "笔记", "便签", "事项", "东西", "那个", "里面", "里头"),
)
TITLE_WORDS = 6
NAME_BYTES = 180  # file systems allow 255

_KIND = "|".join(f"{word}s?" if word.isascii() else " ".join(word) for word in GENERIC)
_BEFORE = re.compile(
    rf"^(?:(?:my|the|our|that|this|我 们 的|我 的|那 个) )?(?:(?:{_KIND}) (?:of|for|on|about|called|named) )?"
)
_AFTER = re.compile(rf"(?:(?:^| )(?:的 )?(?:{_KIND})(?: [里上])?)+$|(?<=\S \S) 单$")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")  # on Windows

# The names that people give to one everyday list.
SHOPPING = (
    "shopping,groceries,grocery shopping,food shopping,food shop,weekly shop,big shop,to buy,things to buy,"
    "stuff to buy,what to buy,need to buy,buy,supermarket,store,grocery store,market,"
    "购物,购物车,要买,要买的,待买,待购,买,买菜,采购,采买,超市"
)
_EVERYDAY = (
    SHOPPING,
    "packing,to pack,things to pack,pack,luggage,suitcase,行李,打包,要带,要带的",
    "todo,to dos,things to do,tasks,待办,要做,要做的,任务",
    "reading,to read,books,books to read,书单,想读,想读的书,想看的书,要看的书",
    "to watch,watch,watchlist,movies,films,movies to watch,films to watch,片单,电影,想看的电影",
    "gifts,presents,gift ideas,present ideas,礼物,送礼",
)
# Words for a sort of list, which people swap freely after its subject: "swim kit" for "Swim bag".
_SORTS = (
    "kit bag gear packing equipment",
    "supplies order stock materials shopping",
    "jobs projects tasks chores repairs todo",
    "info details numbers facts",
    "行李 装备 要带的",
    "用品 材料 采购 购物 进货",
    "信息 资料",
)


def title_key(title: str) -> str:
    """Equal for "Groceries" and "my grocery list", but not for titles that are merely alike. Empty for "my notes"."""
    bare = _AFTER.sub("", _BEFORE.sub("", " ".join(terms(title))))
    joined = re.sub(r"(?<!\d) | (?!\d)", "", bare)
    symbols = [char for char in title if char in "+#" or unicodedata.category(char) == "So"]
    return re.sub(r"(?<=...)s$", "", re.sub(r"(?<=...)ies?$", "y", joined)) + "".join(symbols)


def other_names(title: str) -> list[str]:
    """All the names of the everyday list that this title names, if it names one."""
    key = title_key(title)
    for names in (each.split(",") for each in _EVERYDAY):
        if any(title_key(name) == key for name in names if name.isascii() == key.isascii()):
            return names
    return []


def rewordings(title: str) -> list[str]:
    """The title with each other word for its sort of list."""
    for words in map(str.split, _SORTS):
        found = re.search(rf"(?i)(?<![a-z])(?:{'|'.join(words)})(?![a-z])", title)
        if found and title_key(rest := title.replace(found[0], " ")):
            return [f"{rest} {word}" for word in words]
    return []


def names_list(title: str) -> bool:
    return bool(other_names(title) or re.search(r"(?i)list\b|[单單表]$", title))


def title_from(content: str) -> str:
    """The first words, as far as the first line or clause goes."""
    line = re.sub(r"^[\W_]+", "", content).partition("\n")[0]
    end, count = 0, 0.0
    for word in split_words(line[:200]):
        if count >= TITLE_WORDS or (count >= 2 and word.text in ".,;:!?。，；：！？"):
            break
        if word.text[0].isalnum():
            end, count = word.end, count + (0.5 if is_han(word.text) else 1)
    return line[:end]


def file_stem(title: str) -> str:
    """A name that is valid on every system, is not hidden and cannot leave the folder."""
    safe = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\s]+', " ", unicodedata.normalize("NFC", title))
    safe = safe.encode()[:NAME_BYTES].decode(errors="ignore").strip(". ") or "memo"
    return f"_{safe}" if _RESERVED.match(safe) else safe
