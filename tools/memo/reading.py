"""The tools that show memos."""

from collections.abc import Sequence

from assistant.plugin import Context, Listing, Markdown, NotFound, Ref, Result, Row, Texts, tool

from . import lookup
from .list_items import entry_item
from .search import matching_lines, search, subject_on_record
from .store import Memo, Store

say = Texts(__file__)

MOST_LISTED, MOST_FOUND = 30, 10


@tool(risk="read", kind="memo", verb="find")
def read_memo(ctx: Context, title: Ref) -> Result:
    """Show what is on one list or note.

    Args:
        title: the list or note name
    """
    store = Store(ctx)
    fitting = lookup.resembling(store, title.text) if title.text else []
    if not fitting and title.text and lookup.is_title(title.text):
        return found(store, title.text)
    if len(store.memos) == 1 and not (fitting or title.item):
        fitting = store.memos
    return shown(store, lookup.choose(store, title, fitting))


def _recalls(ctx: Context, request: str) -> dict[str, str] | None:
    subject = subject_on_record(Store(ctx), request)
    return {"query": subject} if subject else None


@tool(risk="read", kind="memo", verb="find", claims=_recalls)
def search_memos(ctx: Context, query: str = "") -> Result:
    """Search all notes and lists, or show which there are.

    Args:
        query: what to look for
    """
    return found(Store(ctx), query) if lookup.is_title(query) else listed(Store(ctx))


def shown(store: Store, memo: Memo) -> Result:
    document = store.load(memo)
    entries = [entry_item(memo, entry) for entry in document.entries]
    is_list = any(entry.line["marker"] for entry in document.entries)
    key = "empty" if not document.body else "list_heading" if is_list and len(entries) > 1 else "heading"
    return Result(
        say(store.ctx.language, key, title=memo.title, count=len(entries)),
        [Markdown(document.body)] if document.body else [],
        items=entries if is_list else [memo.item],
        subject=memo.item,
        data={**_record(store, memo), "content": document.body},
    )


def listed(store: Store, most: int | None = MOST_LISTED) -> Result:
    language, memos = store.ctx.language, store.memos[:most]
    if not memos:
        return Result(say(language, "no_memos"), data=[])
    key = "all_memos" if len(memos) == len(store.memos) else "latest_memos"
    return Result(
        say(language, key, count=len(store.memos), shown=len(memos)),
        [Listing([Row(memo.item.label, f"{number}.") for number, memo in enumerate(memos, 1)])],
        items=[memo.item for memo in memos],
        data=[_record(store, memo) for memo in memos],
    )


def found(store: Store, text: str, most: int | None = MOST_FOUND) -> Result:
    language = store.ctx.language
    memos, query = search(store, text)
    if not memos:
        raise NotFound(say(language, "nothing_about", query=text))
    hits = [(memo, matching_lines(memo, store.load(memo), query)) for memo in memos[:most]]
    return Result(
        say(language, "found" if len(hits) == len(memos) else "found_many", count=len(memos), shown=len(hits)),
        [_hit(number, memo, lines) for number, (memo, lines) in enumerate(hits, 1)],
        items=[memo.item for memo, _ in hits],
        data=[{**_record(store, memo), "lines": lines} for memo, lines in hits],
    )


def _hit(number: int, memo: Memo, lines: Sequence[str]) -> Listing:
    return Listing([Row(line) for line in lines], f"{number}. {memo.item.label}")


def _record(store: Store, memo: Memo) -> dict[str, str]:
    return {"title": memo.title, "path": str(store.folder / memo.path)}
