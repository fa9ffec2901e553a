"""The tools that work on single entries of a list."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from assistant.plugin import Context, Item, NotFound, Preview, Ref, Result, Texts, best_matches, tool

from . import lookup
from .document import Document, Entry, part_spans
from .search import Query
from .store import Memo, Store

say = Texts(__file__)


class Listed(NamedTuple):
    memo: Memo
    document: Document
    entry: Entry

    @property
    def item(self) -> Item:
        return entry_item(self.memo, self.entry)


def entry_item(memo: Memo, entry: Entry) -> Item:
    """Identified by its words, not its line, which shifts when an entry above it goes."""
    return Item("list item", f"{memo.path}\n{entry.text}", entry.text, detail=memo.title)


@tool(risk="change", proposes=True, kind="list item", verb="delete")
def remove_memo_item(ctx: Context, item: Ref, title: str = "") -> Result:
    """Take one item off a list.

    Args:
        item: the item to remove
        title: the list name
    """
    store = Store(ctx)
    chosen = _choose(store, item, title, ticking=False)
    return _edited(store, chosen, Document.without, "removed", [Preview(each.item.label, None) for each in chosen])


@tool(risk="change", proposes=True, kind="list item", verb="complete")
def tick_memo_item(ctx: Context, item: Ref) -> Result:
    """Tick off an item on a list.

    Args:
        item: the finished item
    """
    store = Store(ctx)
    chosen = _choose(store, item, "", ticking=True)
    previews = [Preview(f"[ ] {each.item.label}", f"[x] {each.item.label}") for each in chosen]
    return _edited(store, chosen, Document.ticked, "ticked", previews)


def _choose(store: Store, ref: Ref, title: str, *, ticking: bool) -> list[Listed]:
    """The entry meant, or one for each thing in "milk and eggs"."""
    ctx, text = store.ctx, ref.text or ""
    memos = _lists(store, ref, title)
    documents = {memo: store.load(memo) for memo in memos}
    lines = [Listed(memo, document, entry) for memo, document in documents.items() for entry in document.entries]
    lines = [line for line in lines if not (ticking and line.entry.done)]
    parts = [line._replace(entry=part) for line in lines for part in line.entry.parts]
    if not text:
        if not lines:
            raise NotFound(say(ctx.language, "no_entries", title=memos[0].title))
        pointed = ref.item if ref.item and ref.item.kind == "list item" else None
        return [_one_of(ctx, lines + parts if pointed else lines, pointed, "entry")]

    def fitting(words: str, among: Sequence[Listed], whole: bool = True) -> list[Listed]:
        found = best_matches(words, among, lambda each: each.entry.text, whole=whole)
        spoken_of = lookup.pointed_at(store, ref.item) if len(found) > 1 else None
        return [each for each in found if each.memo == spoken_of] or found

    things = [text[start:end] for start, end in part_spans(text)]
    if len(things) > 1 and (whole_lines := fitting(text, lines)):
        return [_one_of(ctx, whole_lines, None, "entry")]
    chosen = []
    for thing in things:
        # "I bought the milk" may tick off "milk", but "oat milk" must never remove it.
        if not (found := fitting(thing, parts, whole=not ticking)):
            key = "not_on_list" if lookup.is_title(title) else "not_on_any_list"
            raise NotFound(say(ctx.language, key, text=thing, title=title))
        chosen.append(_one_of(ctx, found, None, f"entry {thing}"))
    return list({each.item.id: each for each in chosen}.values())


def _lists(store: Store, ref: Ref, title: str) -> list[Memo]:
    """The memos to look in: those named, or else every one with an entry that shares a word with the item."""
    fitting = lookup.resembling(store, title) if title else []
    if fitting and ref.text:
        return fitting
    if lookup.is_title(title) or not ref.text:
        return [lookup.choose(store, Ref(title, ref.item), fitting)]
    texts = store.words("entries")
    counts = Query.over(texts, ref.text).counts(texts)
    # The things of "milk and eggs" may lie on different lists.
    needed = max(counts.values(), default=0) if len(part_spans(ref.text)) == 1 else 1
    return [store.memos[place] for place in sorted(counts) if counts[place] >= needed]


def _one_of(ctx: Context, entries: Sequence[Listed], pointed: Item | None, key: str) -> Listed:
    """Of entries that read the same in one list, an open one is taken before a ticked one."""
    distinct: dict[str, Listed] = {}
    for each in sorted(entries, key=lambda each: each.entry.done):
        distinct.setdefault(each.item.id, each)
    items = [each.item for each in distinct.values()]
    return distinct[ctx.pick(Ref(item=pointed), items, narrowed=not pointed, key=key).id]


def _edited(
    store: Store,
    chosen: Sequence[Listed],
    edit: Callable[[Document, Entry], Document],
    key: str,
    previews: list[Preview],
) -> Result:
    language = store.ctx.language
    changes, replies = [], []
    for memo, before in {each.memo: each.document for each in chosen}.items():
        after = before
        texts = [each.entry.text for each in chosen if each.memo == memo]
        for text in texts:
            same = [each for line in after.entries for each in (line, *line.parts) if each.text == text]
            after = edit(after, min(same, key=lambda each: (each.done, not each.is_whole_line)))
        changes.append(store.change(memo, before, after))
        replies.append(say(language, key, title=memo.title, text=say(language, "comma").join(texts)))
    items = [each.item for each in chosen]
    return Result("\n".join(replies), items=items, changes=changes, previews=previews, subject=chosen[-1].memo.item)
