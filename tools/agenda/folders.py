"""Which of the vdir's collections a new item goes to."""

from pathlib import Path

from assistant.plugin import Context, Option, UsageError

from .entries import DONE, EVENT, REMINDER
from .store import Store, check_present, vdir
from .words import say

FIRST, TASKS = "personal", "reminders"


def collections(ctx: Context) -> dict[str, str]:
    """The name shown for each subfolder."""
    folders = sorted(path for path in vdir(ctx).glob("[!.]*") if path.is_dir())
    return {folder.name: _display_name(folder) for folder in folders}


def _display_name(folder: Path) -> str:
    file = folder / "displayname"
    return (file.read_text(encoding="utf-8-sig", errors="replace").strip() if file.is_file() else "") or folder.name


def destination(ctx: Context, chosen: str = "") -> Path:
    """For an event: the collection that was `chosen`, or set, or is the only one. Among several it asks, once."""
    check_present(ctx)
    if name := chosen or ctx.settings["calendar.collection"]:
        return _named(ctx, name)
    known = collections(ctx)
    for name in _task_lists(ctx) if known.keys() - {FIRST} else ():
        del known[name]
    if len(known) > 1:
        options = [Option(folder, shown) for folder, shown in known.items()]
        name = ctx.ask("collection", say(ctx.language, "which_collection"), options)
        ctx.remember("calendar.collection", name)
        return vdir(ctx) / name
    return vdir(ctx) / next(iter(known)) if known else _new(ctx, FIRST)


def task_destination(ctx: Context) -> Path:
    """Reminders have a collection of their own, since some servers allow only one kind of item in each."""
    check_present(ctx)
    if name := ctx.settings["reminder.collection"]:
        return _named(ctx, name)
    lists = _task_lists(ctx)
    return vdir(ctx) / lists[0] if len(lists) == 1 else _new(ctx, TASKS)


def _named(ctx: Context, name: str) -> Path:
    known = collections(ctx)
    name = name if name in known else next((key for key, shown in known.items() if shown == name), name)
    if Path(name).name != name or name.startswith("."):
        raise UsageError(say(ctx.language, "bad_collection", name=name))
    return vdir(ctx) / name


def _new(ctx: Context, name: str) -> Path:
    """The folder itself, where the setting names one collection rather than a vdir."""
    return vdir(ctx) if any(vdir(ctx).glob("*.ics")) else vdir(ctx) / name


def _task_lists(ctx: Context) -> list[str]:
    """The collections that are set aside for reminders, or hold nothing else."""
    kinds = Store(ctx).kinds_by_collection()
    own = {TASKS, ctx.settings["reminder.collection"]}
    return [
        name
        for name, shown in collections(ctx).items()
        if name not in {FIRST, ctx.settings["calendar.collection"]} and EVENT not in kinds.get(name, ())
        if own & {name, shown} or kinds.get(name, set()) & {REMINDER, DONE}
    ]
