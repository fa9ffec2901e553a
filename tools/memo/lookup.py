"""Which memo the user means."""

from collections.abc import Sequence

from assistant.plugin import Context, Item, NotFound, Option, Ref, Texts, best_matches
from assistant.plugin.context import MOST_OPTIONS
from assistant.plugin.matching import alike

from .store import Memo, Store
from .titles import GENERIC, title_key

say = Texts(__file__)

_NEW = "/"  # no memo has this path


def pointed_at(store: Store, item: Item | None) -> Memo | None:
    """The memo that was pointed at or last spoken of, or that holds the list entry that was."""
    item = item or store.ctx.focus
    if not item or item.kind not in {"memo", "list item"}:
        return None
    path = item.id.partition("\n")[0]
    return next((memo for memo in store.memos if memo.path == path), None)


def named(store: Store, title: str) -> list[Memo]:
    """The memos with this very title, give or take case, a plural and words such as "list"."""
    key = f"|{title_key(title)}|"
    found = [memo for memo in (*store.memos, *store.unreadable) if key in memo.keys]
    exact = [memo for memo in found if title.casefold() in {memo.title.casefold(), memo.stem.casefold()}]
    return exact if exact or key == "||" else found


def resembling(store: Store, title: str) -> list[Memo]:
    """The memos so named, or else those whose titles hold all of these words."""
    if (found := named(store, title)) or not title_key(title):
        return found
    return best_matches(title, store.memos, lambda memo: f"{memo.title} {memo.opening}", GENERIC, whole=True)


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


def destination(store: Store, ref: Ref) -> Memo | str:
    """The memo that an addition goes to, or the title of the list to start. A merely similar title is never taken."""
    ctx, title = store.ctx, " ".join((ref.text or "").split())
    if not (is_title(title) or named(store, title)):
        chosen = pointed_at(store, ref.item) or _offer(ctx, store.memos, "which_list", say(ctx.language, "new_list"))
        if chosen:
            return chosen
        title = " ".join(ctx.ask("name", say(ctx.language, "name_list")).split()) or say(ctx.language, "untitled")
    if found := named(store, title):
        return _one_of(ctx, found, pointed_at(store, ref.item))
    near = alike(
        title_key(title), {key for memo in store.memos for key in memo.keys.split("|") if key.isascii()} - {""}
    )
    mistyped = [memo for memo in store.memos if not near.isdisjoint(memo.keys.split("|"))] if near else []
    return _offer(ctx, mistyped, "near_title", say(ctx.language, "new_list_called", title=title), title) or title


def is_title(text: str | None) -> bool:
    """False for nothing, and for "my list"."""
    return bool(text and title_key(text))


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
