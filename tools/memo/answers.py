"""The tools that show memos, and answer questions from them."""

import re
from collections.abc import Sequence

from assistant.plugin import Context, Listing, Markdown, NotFound, Ref, Result, Row, Texts, tool

from . import lookup
from .document import END, Section
from .search import Hit, search
from .selection import State, entry_item
from .store import Memo, Store

say = Texts(__file__)

MOST_LISTED, MOST_FOUND = 30, 10
MOST_LINES, MOST_ENTRIES = 3, 12  # in an answer; the second, where it is a list under a heading or title that fits
CLOSE = 0.75  # a line is shown beside the best if it scores this share of it


@tool(risk="read", kind="memo", verb="find")
def read_memo(ctx: Context, title: Ref, heading: str = "", state: State | None = None) -> Result:
    """Show what is on one list or note.

    Args:
        title: the list or note name
        heading: the one section to show
        state: only the open or the ticked items
    """
    store, text = Store(ctx), title.text or ""
    fitting = lookup.places(store, text) if text else []
    if not fitting and lookup.is_title(text):
        return answered(store, f"{text} {heading}".strip())
    if not (fitting or lookup.pointed_at(store, title.item)):
        usual = store.memos[0] if len(store.memos) == 1 else lookup.usual_list(store)
        fitting = lookup.places(store, heading) if heading else [lookup.Place(usual)] if usual else []
        if heading and not fitting:
            return answered(store, heading)
        heading = ""
    memo, implied = lookup.choose_place(store, title, fitting)
    section = lookup.section(store.load(memo), heading or implied)
    return answered(store, heading, [memo]) if heading and not section else shown(store, memo, section, state)


@tool(risk="read", kind="memo", verb="find")
def search_memos(ctx: Context, query: str = "", title: str = "") -> Result:
    """Answer a question from the notes and lists, search them, or show which there are.

    Args:
        query: what to look for
        title: the one list or note to look in
    """
    store = Store(ctx)
    if not lookup.is_title(query):
        return read_memo(ctx, title=Ref(title)) if lookup.is_title(title) else listed(store)
    within = lookup.resembling(store, title) if title else []
    # A title that names no memo is more words to look for.
    return answered(store, query if within else f"{query} {title}".strip(), within)


def answered(store: Store, question: str, within: Sequence[Memo] = ()) -> Result:
    language, hits = store.ctx.language, search(store, question, within)
    if not hits:
        key = "nothing_in" if within else "nothing_about"
        raise NotFound(say(language, key, query=question, title=within[0].title if within else ""))
    best = hits[0]
    close = [hit for hit in hits if hit.score >= CLOSE * best.score]
    is_listing = best.memo.is_list and not best.is_own
    groups = _by_memo(close[: MOST_ENTRIES if is_listing else MOST_LINES])
    return Result(
        "\n".join(say(language, "quoted", text="\n".join(lines), title=memo.title) for memo, lines in groups.items()),
        items=[memo.item for memo in groups],
        subject=entry_item(best.memo, best.text) if len(close) == 1 else best.memo.item,
        data=[{**_record(store, memo), "lines": lines} for memo, lines in groups.items()],
    )


def shown(store: Store, memo: Memo, section: Section | None = None, state: State | None = None) -> Result:
    document = store.load(memo)
    lines = document.under(section)
    entries = [each for each in document.entries if section is None or section in each.sections]
    state = state if entries else None  # prose has nothing to tick
    if state:
        lines = entries = [each for each in entries if each.done == (state == "done")]
    part = "\n".join(re.sub(END, "", each.line[0]) for each in lines)
    body = part if section or state else document.body
    is_list = any(entry.line["marker"] for entry in entries)
    if state:
        key = f"{state}_heading" if entries else f"none_{state}"
    else:
        key = "empty" if not body else "list_heading" if is_list and len(entries) > 1 else "heading"
    title = f"{memo.title} › {section.name}" if section else memo.title
    return Result(
        say(store.ctx.language, key, title=title, count=len(entries)),
        [Markdown(body)] if body else [],
        items=[entry_item(memo, entry.text) for entry in entries] if is_list else [memo.item],
        subject=memo.item,
        data={**_record(store, memo), "content": body},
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
    """Every memo that fits about as well as the best, with its best lines."""
    language, hits = store.ctx.language, search(store, text, most=None if most is None else 3 * most)
    if not hits:
        raise NotFound(say(language, "nothing_about", query=text))
    fitting = _by_memo([hit for hit in hits if hit.score >= CLOSE**2 * hits[0].score])
    groups = [(memo, lines[:MOST_LINES]) for memo, lines in fitting.items()][:most]
    return Result(
        say(language, "found" if len(groups) == len(fitting) else "found_many", shown=len(groups)),
        [
            Listing([Row(line) for line in lines], f"{number}. {memo.item.label}")
            for number, (memo, lines) in enumerate(groups, 1)
        ],
        items=[memo.item for memo, _ in groups],
        data=[{**_record(store, memo), "lines": lines} for memo, lines in groups],
    )


def _by_memo(hits: Sequence[Hit]) -> dict[Memo, list[str]]:
    groups: dict[Memo, list[str]] = {}
    for hit in hits:
        groups.setdefault(hit.memo, []).append(hit.text)
    return groups


def _record(store: Store, memo: Memo) -> dict[str, str]:
    return {"title": memo.title, "path": str(store.folder / memo.path)}
