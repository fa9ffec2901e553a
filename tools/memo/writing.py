"""The tools that write, extend and delete memos."""

from assistant.plugin import Context, Dictation, Preview, Ref, Result, Texts, tool

from . import lookup
from .document import Document
from .store import Memo, Store
from .titles import title_from

say = Texts(__file__)

LONGEST_EXCERPT = 120


@tool(risk="add", proposes=True, kind="memo", verb="add")
def create_memo(ctx: Context, content: Dictation, title: str = "") -> Result:
    """Write a new note or start a new list.

    Args:
        content: what to write down
        title: the note or list name
    """
    store, title, content = Store(ctx), " ".join(title.split()), _tidy(content)
    if not (title or content):
        content = _tidy(ctx.ask("content", say(ctx.language, "create_memo.content")))
    memo = store.unused(title or title_from(content) or say(ctx.language, "untitled"))
    key = "saved_beside" if title and memo.title != title else "saved" if title else "noted"
    return Result(
        say(ctx.language, key if content else "started_empty", title=memo.title, taken=title, text=_excerpt(content)),
        items=[memo.item],
        changes=[store.change(memo, None, Document.new(memo.title, content))],
        previews=[Preview(None, _described(memo, content))],
    )


@tool(risk="add", proposes=True, kind="memo", verb="extend")
def append_memo(ctx: Context, title: Ref, content: str) -> Result:
    """Add something to a list or note.

    Args:
        title: the list or note name
        content: what to add
    """
    store = Store(ctx)
    content = _tidy(content) or _tidy(ctx.ask("content", say(ctx.language, "append_memo.content")))
    destination = lookup.destination(store, title)
    memo = store.unused(destination) if isinstance(destination, str) else destination
    before = None if isinstance(destination, str) else store.load(memo)
    after = (before or Document.new(memo.title)).with_added(content)
    return Result(
        say(ctx.language, "added" if before else "started", title=memo.title, text=_excerpt(content)),
        items=[memo.item],
        changes=[store.change(memo, before, after)],
        previews=[Preview(None, _described(memo, content))],
    )


@tool(risk="change", proposes=True, kind="memo", verb="delete")
def delete_memo(ctx: Context, title: Ref) -> Result:
    """Delete a whole list or note.

    Args:
        title: the list or note name
    """
    store = Store(ctx)
    memo = lookup.choose(store, title, lookup.resembling(store, title.text) if title.text else [])
    document = store.load(memo)
    return Result(
        say(ctx.language, "deleted", title=memo.title),
        items=[memo.item],
        changes=[store.change(memo, document, None)],
        previews=[Preview(_described(memo, document.body), None)],
    )


def _tidy(content: str) -> str:
    return content.replace("\r\n", "\n").strip()


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_EXCERPT else f"{line[:LONGEST_EXCERPT].rstrip()}…"


def _described(memo: Memo, text: str) -> str:
    return f"{memo.item.label}: {_excerpt(text)}" if text else memo.item.label
