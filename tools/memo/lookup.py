"""Which memo the user means, and which of its sections."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from assistant.plugin import (
    MOST_OPTIONS,
    Context,
    Item,
    NotFound,
    Option,
    Ref,
    Texts,
    alike,
    best_matches,
    key_terms,
    stem,
    terms,
)

from .document import Document, Section
from .groceries import grocery_list
from .store import Memo, Store
from .titles import GENERIC, SHOPPING, other_names, rewordings, title_key

say = Texts(__file__)

_NEW = "/"  # no memo has this path
_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1, "今天": 0, "今日": 0, "昨天": -1, "明天": 1}
_DAILY = re.compile(
    rf"(?P<day>{'|'.join(_DAYS)})?[s的]?(?P<daily>daily|每日)?(?:journal|diary|log|日记|日志)?(?:entry)?"
)
_DATED = re.compile(r"(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)")
_OCCASION = re.compile(r"(?i)christmas|xmas|holiday|birthday|gift|wedding|party|年货|过年|春节|礼|婚")
_PLACE_WORDS = (*GENERIC, "under", "section", "heading", "part", "下面", "底下", "那一栏", "那栏", "部分", "里")


class Place(NamedTuple):
    memo: Memo
    heading: str = ""


def pointed_at(store: Store, item: Item | None) -> Memo | None:
    """The memo that was pointed at or last spoken of, or that holds the list entry that was."""
    item = item or store.ctx.focus
    if not item or item.kind not in {"memo", "list item"}:
        return None
    path = item.id.partition("\n")[0]
    return next((memo for memo in store.memos if memo.path == path), None)


def named(store: Store, title: str) -> list[Memo]:
    """The memos with this very title or alias, give or take case, a plural and words such as "list"."""
    key = f"|{title_key(title)}|"
    found = [memo for memo in (*store.memos, *store.unreadable) if key in memo.keys]
    exact = [memo for memo in found if title.casefold() in {memo.title.casefold(), memo.stem.casefold()}]
    if not (found and key != "||") and not exact and (day := daily(store, title)):
        return [memo for memo in store.memos if _day_of(memo) == day.strftime("%Y%m%d")]
    return exact if exact or key == "||" else found


def daily(store: Store, title: str) -> date | None:
    """The day whose daily note the title means. A bare "journal" means one only to someone who keeps them."""
    found = _DAILY.fullmatch(key) if (key := title_key(title)) else None
    if not found or not (found["day"] or found["daily"] or any(map(_day_of, store.memos))):
        return None
    return store.ctx.now.date() + timedelta(days=_DAYS.get(found["day"], 0))


def new_memo(store: Store, title: str) -> Memo:
    """A daily note is named by its date, and goes beside the others."""
    if day := daily(store, title):
        return store.unused(day.isoformat(), next((memo.folder for memo in store.memos if _day_of(memo)), ""))
    return store.unused(title)


def resembling(store: Store, title: str) -> list[Memo]:
    """The memos so named; or else that go by another name of the same list; or whose titles hold all these words."""
    if (found := named(store, title)) or not title_key(title) or daily(store, title):
        return found
    names = other_names(title)
    for is_same_script in (True, False):
        keys = {f"|{title_key(name)}|" for name in names if (name.isascii() == title.isascii()) == is_same_script}
        if found := [memo for memo in store.memos if any(key in memo.keys for key in keys)]:
            return found
    memos, is_shopping = store.memos, bool(names) and names[0] in SHOPPING
    if names:  # an everyday list is no note that mentions it, and the shopping list is none for an occasion
        memos = [memo for memo in memos if not (memo.opening or (is_shopping and _OCCASION.search(memo.title)))]
    # A list for a shop or a trip is also spoken of as the shopping or the packing for it.
    bare = re.sub(r"(?i)\b(?:shopping|packing|grocery)\b|购物|采购|行李", " ", title)
    for words in dict.fromkeys([title, *(names[:2] or rewordings(title))]):
        if found := _holding(words, memos):
            return found
    if is_shopping:
        return grocery_list(store, [memo for memo in memos if not _day_of(memo)])
    return named(store, bare.strip()) if bare != title and is_title(bare) and not names else []


def places(store: Store, title: str) -> list[Place]:
    """The memos that fit; or else the sections that the words name, with or without the title of their memo."""
    if (memos := resembling(store, title)) or not is_title(title):
        return [Place(memo) for memo in memos]
    said = set(map(stem, key_terms(title, _PLACE_WORDS)))
    sections = [
        Place(memo, heading)
        for memo in store.memos
        for heading in memo.headings.split("\n")
        if heading and not said.isdisjoint(map(stem, key_terms(heading))) and not _day_of(memo)
    ]
    return best_matches(title, sections, lambda each: f"{each.memo.title} {each.heading}", _PLACE_WORDS, whole=True)


def section(document: Document, heading: str) -> Section | None:
    found = best_matches(heading, document.sections, lambda each: each.name, _PLACE_WORDS) if heading else []
    return found[0] if found else None


def choose(store: Store, ref: Ref, fitting: Sequence[Memo]) -> Memo:
    """One of the memos that fit the title. With no title: the memo pointed at, or else the one that the user picks."""
    ctx, pointed = store.ctx, pointed_at(store, ref.item)
    if fitting:
        return _one_of(ctx, fitting, pointed)
    if is_title(ref.text):
        raise NotFound(say(ctx.language, "no_memo", title=ref.text))
    if pointed:
        return pointed
    if ref.item and ref.item.kind == "memo":
        raise NotFound(say(ctx.language, "no_memo", title=ref.item.title))
    if not store.memos:
        raise NotFound(say(ctx.language, "no_memos"))
    return _one_of(ctx, store.memos, None, narrowed=False)


def choose_place(store: Store, ref: Ref, fitting: Sequence[Place]) -> Place:
    memo = choose(store, ref, list(dict.fromkeys(each.memo for each in fitting)))
    return next((each for each in fitting if each.memo == memo), Place(memo))


def usual_list(store: Store) -> Memo | None:
    """What "the list" means out of the blue: the shopping list, or the only list."""
    lists = [memo for memo in store.memos if memo.is_list and not _day_of(memo)]
    if len(lists) > 1:
        names = ("购物", "shopping") if store.ctx.language == "zh" else ("shopping", "购物")
        lists = resembling(store, names[0]) or resembling(store, names[1])
    return lists[0] if len(lists) == 1 else None


def destination(store: Store, ref: Ref, heading: str) -> Place | str:
    """Where an addition goes, or the title of the list to start."""
    ctx, title = store.ctx, " ".join((ref.text or "").split())
    if not (is_title(title) or named(store, title)):
        pointed = pointed_at(store, ref.item)
        if heading and not (pointed and section(store.load(pointed), heading)) and (found := places(store, heading)):
            return choose_place(store, ref, found)
        new = say(ctx.language, "new_list")
        lists_first = sorted(store.memos, key=lambda memo: not memo.is_list)
        if chosen := pointed or usual_list(store) or _offer(ctx, lists_first, "which_list", new):
            return Place(chosen, heading)
        title = " ".join(ctx.ask("name", say(ctx.language, "name_list")).split()) or say(ctx.language, "untitled")
    if not (found := places(store, title)):
        return title
    if doubtful := [each.memo for each in found if _is_other_word(title, each.memo.title)]:
        chosen = _offer(ctx, doubtful, "near_title", say(ctx.language, "new_list_called", title=title), title)
        return Place(chosen, heading) if chosen else title
    place = choose_place(store, ref, [each for each in found if each.memo.is_list] or found)
    return place._replace(heading=heading or place.heading)


def is_title(text: str | None) -> bool:
    """False for nothing, and for "my list"."""
    return bool(text and title_key(text))


def _holding(words: str, memos: Sequence[Memo]) -> list[Memo]:
    """Symbols count, so that "C#" is not "C++"."""
    memos = [memo for memo in memos if all(symbol in memo.title for symbol in "+#" if symbol in words)]
    return best_matches(words, memos, lambda memo: f"{memo.title} {memo.aliases} {memo.opening}", GENERIC, whole=True)


def _is_other_word(said: str, title: str) -> bool:
    """One changed letter often makes another word, as in "parking" and "packing"; a swap or a gap seldom does."""
    known = terms(title)
    return any(
        len(word) == len(other) and sum(map(str.__ne__, word, other)) == 1 and stem(word) != stem(other)
        for word in set(terms(said)).difference(known)
        for other in alike(word, known)
    )


def _day_of(memo: Memo) -> str:
    found = _DATED.fullmatch(memo.stem)
    return "".join(found.groups()) if found else ""


def _one_of(ctx: Context, memos: Sequence[Memo], pointed: Memo | None, narrowed: bool = True) -> Memo:
    if pointed and pointed in memos:
        return pointed
    item = ctx.pick(Ref(), [memo.item for memo in memos[:MOST_OPTIONS]], narrowed=narrowed)
    return next(memo for memo in memos if memo.path == item.id)


def _offer(ctx: Context, memos: Sequence[Memo], question: str, new: str, title: str = "") -> Memo | None:
    """One of the memos, or None for a new one."""
    if not memos:
        return None
    options = [Option(memo.path, memo.item.label) for memo in memos[: MOST_OPTIONS - 1]]
    path = ctx.ask(question, say(ctx.language, question, title=title), [*options, Option(_NEW, new)])
    return next((memo for memo in memos if memo.path == path), None)
