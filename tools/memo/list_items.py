"""The tools that work on single entries of a list, or lines of a note."""

from collections.abc import Callable, Sequence

from assistant.plugin import Context, Preview, Ref, Result, Texts, tool

from . import edits
from .document import Document, Entry
from .facts import corrected
from .groceries import holds_groceries
from .people import is_described
from .selection import Listed, Selection, State, entry_item
from .store import Store
from .titles import other_names

say = Texts(__file__)


@tool(risk="change", proposes=True, kind="list item", verb="delete")
def remove_memo_item(
    ctx: Context, item: Ref, title: str = "", all: bool = False, keep: str = "", state: State | None = None
) -> Result:
    """Take items off a list.

    Args:
        item: the items to remove
        title: the list name
        all: every item that fits
        keep: the items to leave
        state: only the open or the ticked ones
    """
    selection = Selection(Store(ctx), item, title, state)
    chosen = _with_descriptions(selection.chosen(every=all, keep=keep))
    below = (each._replace(entry=child) for each in chosen for child in each.document.children(each.entry))
    gone = {(each.memo, each.entry.start): each for each in (*chosen, *below)}.values()
    return _edited(selection, chosen, edits.without, "removed", [Preview(each.item.label, None) for each in gone])


@tool(risk="change", proposes=True, kind="list item", verb="complete")
def tick_memo_item(ctx: Context, item: Ref, title: str = "", all: bool = False, keep: str = "") -> Result:
    """Tick off items on a list.

    Args:
        item: the finished items
        title: the list name
        all: every item that fits
        keep: the items to leave open
    """
    selection = Selection(Store(ctx), item, title, "open", loose=True)
    chosen = selection.chosen(every=all, keep=keep)
    previews = [Preview(f"[ ] {each.item.label}", f"[x] {each.item.label}") for each in chosen]
    return _edited(selection, chosen, edits.ticked, "ticked", previews)


@tool(risk="change", proposes=True, kind="list item")
def untick_memo_item(ctx: Context, item: Ref, title: str = "", all: bool = False) -> Result:
    """Mark ticked items on a list as open again.

    Args:
        item: the items to untick
        title: the list name
        all: every item that fits
    """
    selection = Selection(Store(ctx), item, title, "done", loose=True)
    chosen = selection.chosen(every=all)
    previews = [Preview(f"[x] {each.item.label}", f"[ ] {each.item.label}") for each in chosen]
    return _edited(selection, chosen, edits.unticked, "unticked", previews)


@tool(risk="change", proposes=True, kind="list item", verb="edit")
def edit_memo_item(ctx: Context, item: Ref, new_title: str, title: str = "") -> Result:
    """Change the words of one line in a list or note.

    Args:
        item: the line to change
        new_title: its new words
        title: the list or note name
    """
    store = Store(ctx)
    (memo, before, entry) = Selection(store, item, title, any_line=True).one()
    new = " ".join((new_title.strip() or ctx.ask("new_title", say(ctx.language, "edit_memo_item.new_title"))).split())
    text = corrected(entry.text, item.text or "", new)
    return Result(
        say(ctx.language, "edited", title=memo.title, old=entry.text, text=text),
        items=[entry_item(memo, text)],
        changes=[store.change(memo, before, edits.replaced(before, entry.start, entry.end, text))],
        previews=[Preview(entry_item(memo, entry.text).label, entry_item(memo, text).label)],
    )


def _with_descriptions(chosen: Sequence[Listed]) -> list[Listed]:
    """A person's name takes the rest of its line along. Lists of things to buy or pack have no people."""
    whole = {}
    for memo, document, entry in chosen:
        line = next(each for each in document.lines if each.line.start() == entry.line.start())
        first, *rest = line.parts
        is_person = rest and first.text == entry.text and not other_names(memo.title) and is_described(first, rest)
        if is_person and not holds_groceries(document):
            whole[memo, line.line.start()] = Listed(memo, document, line)
    widened = (whole.get((each.memo, each.entry.line.start()), each) for each in chosen)
    return list({(each.memo, each.entry.start): each for each in widened}.values())


def _edited(
    selection: Selection,
    chosen: Sequence[Listed],
    edit: Callable[[Document, Entry], Document],
    key: str,
    previews: list[Preview],
) -> Result:
    store = selection.store
    language, changes, replies = store.ctx.language, [], []
    for memo, before in {each.memo: each.document for each in chosen}.items():
        after, entries = before, [each.entry for each in chosen if each.memo == memo]
        # From the end, so that the lines before keep their places; a line of several things is read again each time.
        for entry in sorted(entries, key=lambda each: each.start, reverse=True):
            later = (line for line in after.lines if line.line.start() >= entry.line.start())
            after = edit(after, next(each for line in later for each in (line, *line.parts) if each.text == entry.text))
        changes.append(store.change(memo, before, after))
        text = say(language, "comma").join(entry.text for entry in entries)
        replies.append(say(language, key, title=memo.title, text=text))
    return Result(
        "\n".join([*replies, *selection.missing]),
        items=[each.item for each in chosen],
        changes=changes,
        previews=previews,
        subject=chosen[-1].item,
        count=len(previews),
    )
