"""Which lines of which lists the user means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from assistant.plugin import Item, NotFound, Ref, Texts, best_matches, is_han, key_terms, stem

from . import lookup
from .document import Document, Entry
from .enumerations import split
from .lookup import Place
from .query import Query
from .store import Memo, Store

say = Texts(__file__)

State = Literal["open", "done"]

_LOOSE = (
    "item",
    "entry",
    "line",
    "thing",
    "stuff",
    "one",
    "some",
    "that",
    "those",
    "number",
    "电话",
    "号码",
    "那个",
    "那条",
    "那项",
    "那一项",
)
# Words beside a name that only say what sort of thing it is.
_SORT = re.compile(
    r"(?i)[那这][本部个首件条张瓶袋盒把双家]\w{0,3}$|^[那这][本部首件条张瓶袋盒把双家]| (?:book|film|movie|show)$"
)
_EVERYTHING = re.compile(
    r"(?i)everything(?: else)?|all(?: (?:the )?(?:items|of (?:it|them)))?|the rest|全部|所有的?(?:东西)?"
)
_TICKED = re.compile(
    r"(?i)(?:all |everything |the )*(?:ticked|checked|crossed|done|completed|finished)(?:[ -]off)?"
    r"(?: (?:items|ones|stuff|things))?"
    r"|(?:所有|全部)?已?(?:打了?勾|勾掉|勾选|划掉|完成|买了|买过)了?的"
)


class Listed(NamedTuple):
    memo: Memo
    document: Document
    entry: Entry

    @property
    def item(self) -> Item:
        return entry_item(self.memo, self.entry.text)


def entry_item(memo: Memo, text: str) -> Item:
    """Identified by its words, not its line, which shifts when an entry above it goes."""
    return Item("list item", f"{memo.path}\n{text}", text, detail=memo.title)


@dataclass
class Selection:
    store: Store
    ref: Ref
    title: str
    state: State | None = None
    loose: bool = False  # the words may say more than the entry does, as "bought stamps" does
    any_line: bool = False  # lines of prose count even where no memo is named
    missing: list[str] = field(default_factory=list)  # says why, for each thing that was named and is not chosen

    def chosen(self, *, every: bool = False, keep: str = "") -> list[Listed]:
        """The entry meant, one for each thing in "milk and eggs", or with `every` all that fit."""
        text = (self.ref.text or "").strip()
        if _TICKED.fullmatch(text):
            text, every, self.state = "", True, self.state or "done"
        elif _EVERYTHING.fullmatch(text):
            text, every = "", True
        elif (every or keep) and not self.title and text and lookup.named(self.store, text):
            text, self.title = "", text
        self.ref = Ref(text, self.ref.item, self.ref.items)
        found = self._named(text, every) if text else self._unnamed(every or bool(keep))
        for thing in split(keep) if keep else ():
            if not (kept := self._fitting(thing, self._lines, whole=False)):
                raise NotFound(self._absent(thing))
            found = [each for each in found if each.item not in {other.item for other in kept}]
        if not found:
            raise NotFound(self._say("no_entries", title=self._places[0].memo.title))
        return list({(each.memo.path, each.entry.start): each for each in found}.values())

    def one(self) -> Listed:
        chosen = self.chosen()
        if self.missing:
            raise NotFound(" ".join(self.missing))
        return self._one_of(chosen, "line")

    def _unnamed(self, every: bool) -> list[Listed]:
        lines, pointed = self._wanted(self._lines), self.ref.item
        if shown := {item.id for item in self.ref.items if item.kind == "list item"}:
            return [each for each in lines if each.item.id in shown]
        if every or not lines:
            entries = {entry.start for document in self._documents.values() for entry in document.entries}
            return [each for each in lines if each.entry.start in entries]
        if pointed and pointed.kind == "list item":
            return [self._one_of([*lines, *_parts(lines)], "entry", pointed)]
        if self.any_line and len(lines) == 1:
            return lines
        return [self._one_of(lines, "entry", narrowed=False)]

    def _named(self, text: str, every: bool) -> list[Listed]:
        lines = self._wanted(self._lines)
        things, parts = split(text), _parts(lines)
        if len(things) > 1 and (whole := self._fitting(text, lines, whole=True)):
            return [self._one_of(whole, "entry")]
        groups = {name: group for thing in things for name, group in self._groups(thing, parts, every).items()}
        self.missing = [self._absent(thing) for thing, group in groups.items() if not group]
        if len(self.missing) == len(groups):
            raise NotFound(" ".join(self.missing))
        if every:
            return [each for group in groups.values() for each in group]
        # A thing that is on two lists is taken from the one that the others are on, or that was last spoken of.
        likely = {group[0].memo for group in groups.values() if len(group) == 1}
        likely = likely or set(filter(None, [lookup.pointed_at(self.store, self.ref.item)]))
        return [
            self._one_of([each for each in group if each.memo in likely] or group, f"entry {thing}")
            for thing, group in groups.items()
            if group
        ]

    def _groups(self, thing: str, parts: Sequence[Listed], every: bool) -> dict[str, list[Listed]]:
        """The entries that fit one thing, or each of several that were run together with no comma."""
        if every and (found := [each for each in parts if self._fitting(thing, [each], whole=True)]):
            return {thing: found}
        if found := self._fitting(thing, parts, whole=True):
            return {thing: found}
        bare = "".join(key_terms(_SORT.sub("", thing)))  # so "tea bags" is "teabags"
        if bare and (found := [each for each in parts if "".join(key_terms(each.entry.text)) == bare]):
            return {thing: found}
        left, run = _stems(thing), {}
        for each in sorted(parts, key=lambda each: -len(each.entry.text)):
            if (words := _stems(each.entry.text)) and words <= left:
                left -= words
                run[each.entry.text] = [other for other in parts if other.entry.text == each.entry.text]
        if run and not left:
            return run
        # What is there in the other state is meant, rather than something merely like it.
        is_loose = self.loose and not self._fitting(thing, _parts(self._lines), whole=True)
        found = self._fitting(thing, parts, whole=False) if is_loose else []
        return {thing: [each for each in found if not _is_other_word(thing, each.entry.text)]}

    def _fitting(self, words: str, among: Sequence[Listed], *, whole: bool) -> list[Listed]:
        """An entry comes before a sentence that mentions it."""
        found = best_matches(words, among, lambda each: each.entry.text, _LOOSE, whole=whole)
        exact = [each for each in found if each.entry.text.casefold() == words.casefold()]
        return exact or [each for each in found if not each.entry.is_prose] or found

    def _wanted(self, lines: Sequence[Listed]) -> list[Listed]:
        return [each for each in lines if self.state is None or each.entry.done == (self.state == "done")]

    def _absent(self, thing: str) -> str:
        if self.state and (found := self._fitting(thing, _parts(self._lines), whole=True)):
            entry, memo = found[0].entry, found[0].memo
            return self._say("is_done" if entry.done else "is_open", text=entry.text, title=memo.title)
        if lookup.is_title(self.title):
            return self._say("not_on_list", text=thing, title=self._places[0].memo.title)
        return self._say("not_on_any_list", text=thing)

    @cached_property
    def _places(self) -> list[Place]:
        """Those named or pointed at, or else every memo that shares a word with the item."""
        store, ref = self.store, self.ref
        fitting = lookup.places(store, self.title) if self.title else []
        if fitting and ref.text:
            return fitting
        if shown := [lookup.pointed_at(store, item) for item in ref.items if item.kind == "list item"]:
            return [Place(memo) for memo in dict.fromkeys(shown) if memo] or [Place(lookup.choose(store, ref, []))]
        if not (ref.text or self.title or lookup.pointed_at(store, ref.item)):
            raise NotFound(self._say("which_entries"))
        if lookup.is_title(self.title) and ref.text and (holder := self._only_holder()):
            return [Place(holder)]
        if lookup.is_title(self.title) or not ref.text:
            return [lookup.choose_place(store, Ref(self.title, ref.item), fitting)]
        texts = store.words("words" if self.any_line else "entries")
        scores = Query.over(texts, f"{ref.text} {ref.text.replace(' ', '')}").scores(texts)
        return [Place(store.memos[place]) for place, _ in scores.most_common(50)]

    def _only_holder(self) -> Memo | None:
        """People call a list by what it is for. Where none has that name, the one that has the very things is meant."""
        anywhere, things = replace(self, title=""), split(self.ref.text or "")
        parts = _parts(anywhere._lines)
        holders = {each.memo for each in parts if _stems(each.entry.text) in map(_stems, things)}
        return holders.pop() if len(holders) == 1 else None

    @cached_property
    def _documents(self) -> dict[Memo, Document]:
        return {place.memo: self.store.load(place.memo) for place in self._places}

    @cached_property
    def _lines(self) -> list[Listed]:
        is_open_to_prose = self.any_line or lookup.is_title(self.title) or not self.ref.text
        lines = []
        for memo, heading in self._places:
            document = self._documents[memo]
            section = lookup.section(document, heading)
            entries = document.lines if is_open_to_prose else document.entries
            lines += [Listed(memo, document, each) for each in entries if section is None or section in each.sections]
        return lines

    def _one_of(
        self, entries: Sequence[Listed], key: str, pointed: Item | None = None, narrowed: bool = True
    ) -> Listed:
        """Of entries that read the same in one list, an open one is taken before a ticked one."""
        distinct: dict[str, Listed] = {}
        for each in sorted(entries, key=lambda each: each.entry.done):
            distinct.setdefault(each.item.id, each)
        items = [each.item for each in distinct.values()]
        return distinct[self.store.ctx.pick(Ref(item=pointed), items, narrowed=narrowed and not pointed, key=key).id]

    def _say(self, key: str, **values: object) -> str:
        return say(self.store.ctx.language, key, **values)


def _parts(lines: Sequence[Listed]) -> list[Listed]:
    """Each thing in a list's lines. A line of prose stays whole."""
    return [
        line._replace(entry=part)
        for line in lines
        for part in (line.entry.parts if line.entry.is_listed else [line.entry])
    ]


def _is_other_word(said: str, entry: str) -> bool:
    """In three Chinese characters, one that differs makes another thing: 洗发水 and 洗发膏."""
    one, other = _stems(said), _stems(entry)
    return len(one) <= 3 and all(map(is_han, one)) and bool(one - other) and bool(other - one)


def _stems(text: str) -> set[str]:
    return set(map(stem, key_terms(text, _LOOSE)))
