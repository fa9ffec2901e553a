"""The tools that write, extend, rename and delete memos."""

from dataclasses import replace
from typing import Annotated

from assistant.plugin import Context, Dictation, Needed, NotFound, Preview, Ref, Result, Texts, terms, tool

from . import edits, lookup
from .document import Document, Section
from .edits import Addition
from .enumerations import is_sentence
from .selection import entry_item
from .store import Memo, Store
from .titles import file_stem, names_list, title_from

say = Texts(__file__)

LONGEST_EXCERPT = 120

Content = Annotated[Dictation, Needed(unless=lambda arguments: bool(arguments.get("title")))]

LONGEST_NAME = 7  # Chinese characters of one thing; more between commas is a clause of a note


@tool(risk="add", proposes=True, kind="memo", verb="add")
def create_memo(ctx: Context, content: Content = "", title: str = "") -> Result:
    """Write a new note or start a new list.

    Args:
        content: what to write down
        title: the note or list name
    """
    store, title, content = Store(ctx), " ".join(title.split()), _tidy(content)
    if not (title or content):
        content = _tidy(ctx.ask("content", say(ctx.language, "create_memo.content")))
    if title and (taken := [memo for memo in lookup.named(store, title) if memo not in store.unreadable]):
        memo = lookup.choose(store, Ref(title), taken)
        if not content:
            return Result(say(ctx.language, "exists", title=memo.title), items=[memo.item])
        return _added(store, memo, store.load(memo), "", content, "added_instead")
    if title:
        memo = lookup.new_memo(store, title)
    else:
        memo = store.unused(title_from(content) or say(ctx.language, "untitled"))
    things = Addition(Document.new(memo.title), None, content).things
    in_clauses = "，" in content and any(len(thing) > LONGEST_NAME for thing in things)
    if (
        title
        and content
        and ((len(things) > 1 and not in_clauses) or names_list(title))
        and not any(map(is_sentence, things))
    ):
        return replace(_added(store, memo, None, "", content, "saved"), items=[memo.item], subject=memo.item)
    key = "started_empty" if not content else "saved" if title else "noted"
    return Result(
        say(ctx.language, key, title=memo.title, text=_excerpt(content)),
        items=[memo.item],
        changes=[store.change(memo, None, Document.new(memo.title, content))],
        previews=[Preview(None, _described(memo.item.label, content))],
    )


@tool(risk="add", proposes=True, kind="memo", verb="extend")
def append_memo(ctx: Context, content: str, title: Ref = Ref(), heading: str = "") -> Result:
    """Add something to a list or note.

    Args:
        content: what to add
        title: the list or note name
        heading: the section to add it under
    """
    store, heading = Store(ctx), " ".join(heading.split())
    content = _tidy(content) or _tidy(ctx.ask("content", say(ctx.language, "append_memo.content")))
    place = lookup.destination(store, title, heading)
    if isinstance(place, str):
        return _added(store, lookup.new_memo(store, place), None, heading, content, "started")
    document, last = store.load(place.memo), title.item or ctx.focus
    if not (place.heading or title.text) and last:  # "and leeks too" goes beside the line just added
        beside = (line for line in document.lines if entry_item(place.memo, line.text).id == last.id)
        place = place._replace(heading=next((line.sections[-1].name for line in beside if line.sections), ""))
    return _added(store, place.memo, document, place.heading, content, "added")


@tool(risk="change", proposes=True, kind="memo", verb="edit")
def rename_memo(ctx: Context, title: Ref, new_title: str) -> Result:
    """Give a list or note another name.

    Args:
        title: the list or note name
        new_title: its new name
    """
    store = Store(ctx)
    memo = _chosen(store, title)
    name = " ".join((new_title.strip() or ctx.ask("new_title", say(ctx.language, "rename_memo.new_title"))).split())
    if taken := [each for each in lookup.named(store, name) if each != memo or each.title == name]:
        raise NotFound(say(ctx.language, "exists", title=taken[0].title))
    before, free = store.load(memo), store.unused(name, memo.folder)
    # The file follows the title only where it was named after it, and a link stays the link that it is.
    is_same = file_stem(name).casefold() == memo.stem.casefold()
    moves = memo.stem == file_stem(memo.title) and not (is_same or (store.folder / memo.path).is_symlink())
    renamed = memo._replace(title=name, path=free.path if moves else memo.path)
    is_named_by_file = moves and renamed.stem == name and not (before.heading or before.declared("title"))
    after = before if is_named_by_file else edits.retitled(before, name)
    changes = [store.change(renamed, None if moves else before, after)]
    return Result(
        say(ctx.language, "renamed", old=memo.title, title=name),
        items=[renamed.item],
        changes=[*changes, store.change(memo, before, None)] if moves else changes,
        previews=[Preview(memo.item.label, renamed.item.label)],
    )


@tool(risk="change", proposes=True, kind="memo", verb="delete")
def delete_memo(ctx: Context, title: Ref) -> Result:
    """Delete a whole list or note.

    Args:
        title: the list or note name
    """
    store = Store(ctx)
    shown = [] if title.text else [Ref(item=item) for item in title.items if item.kind == "memo"]
    documents = {memo: store.load(memo) for memo in (_chosen(store, ref) for ref in shown or [title])}
    return Result(
        "\n".join(say(ctx.language, "deleted", title=memo.title) for memo in documents),
        items=[memo.item for memo in documents],
        changes=[store.change(memo, document, None) for memo, document in documents.items()],
        previews=[Preview(_described(memo.item.label, each.body), None) for memo, each in documents.items()],
        count=len(documents),
    )


def _chosen(store: Store, title: Ref) -> Memo:
    return lookup.choose(store, title, lookup.resembling(store, title.text) if title.text else [])


def _added(store: Store, memo: Memo, before: Document | None, heading: str, content: str, key: str) -> Result:
    """A thing that is on the list already is not added twice; if it was ticked off, it is open again."""
    language = store.ctx.language
    document, section = _section(before or Document.new(memo.title), heading)
    addition = Addition(document, section, content)
    things = addition.things
    listed = {
        tuple(terms(entry.text)) or (entry.text,): entry
        for entry in sorted(document.entries, key=lambda entry: not entry.done)
        if (section in entry.sections if section else not any(each.is_finished for each in entry.sections))
    }
    twins = {thing: entry for thing in things if (entry := listed.get(tuple(terms(thing))))}
    after = addition.of(fresh) if (fresh := [thing for thing in things if thing not in twins]) else document
    for text in {entry.text for entry in twins.values() if entry.done}:
        after = edits.unticked(after, next(each for each in after.lines if each.done and each.text == text))
    added = [thing for thing in things if thing not in twins or twins[thing].done]
    title, comma = f"{memo.title} › {section.name}" if section else memo.title, say(language, "comma")
    groups = {key: added, "already_listed": [thing for thing in things if thing not in added]}
    items = [entry_item(memo, twins[thing].text if thing in twins else thing) for thing in things]
    return Result(
        "\n".join(
            say(language, name, title=title, text=_excerpt(comma.join(each))) for name, each in groups.items() if each
        ),
        items=items,
        changes=[store.change(memo, before, after)] if added else [],
        previews=[Preview(None, _described(title, comma.join(added)))] if added else [],
        subject=items[-1],
    )


def _section(document: Document, heading: str) -> tuple[Document, Section | None]:
    """The section so named, which is started where there is none."""
    if (found := lookup.section(document, heading)) or not heading:
        return document, found
    document = edits.with_section(document, heading)
    return document, next(reversed(document.sections), None)


def _tidy(content: str) -> str:
    return content.replace("\r\n", "\n").strip()


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_EXCERPT else f"{line[:LONGEST_EXCERPT].rstrip()}…"


def _described(label: str, text: str) -> str:
    return f"{label}: {_excerpt(text)}" if text else label
