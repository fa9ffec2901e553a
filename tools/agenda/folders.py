"""Which of the vdir's collections a new item goes to."""

from pathlib import Path

from assistant.plugin import Context, Option, UsageError

from .store import vdir
from .wording import say

FIRST = "personal"


def collections(ctx: Context) -> dict[str, str]:
    """The name shown for each subfolder."""
    folders = sorted(path for path in vdir(ctx).glob("[!.]*") if path.is_dir())
    return {folder.name: _display_name(folder) for folder in folders}


def _display_name(folder: Path) -> str:
    file = folder / "displayname"
    return (file.read_text(encoding="utf-8-sig", errors="replace").strip() if file.is_file() else "") or folder.name


def destination(ctx: Context, chosen: str = "") -> Path:
    """The collection that was `chosen`, or set, or is the only one. Among several it asks, once."""
    known = collections(ctx)
    name = chosen or ctx.settings["calendar.collection"]
    if name:
        name = name if name in known else next((key for key, shown in known.items() if shown == name), name)
        if Path(name).name != name or name.startswith("."):
            raise UsageError(say(ctx.language, "bad_collection", name=name))
    elif len(known) > 1:
        options = [Option(folder, shown) for folder, shown in known.items()]
        name = ctx.ask("collection", say(ctx.language, "which_collection"), options)
        ctx.remember("calendar.collection", name)
    elif known:
        [name] = known
    elif not any(vdir(ctx).glob("*.ics")):  # otherwise the setting names one collection rather than a vdir
        name = FIRST
    return vdir(ctx) / str(name)
