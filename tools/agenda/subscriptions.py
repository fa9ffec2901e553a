"""The feeds that the user subscribes to. Each has a private folder: its address, and a file for each event.

They lie outside the vdir, so that no sync uploads them, and outside the settings and the journal, which are shown.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from assistant.plugin import Context, Texts, dates, environment, write_atomic

from .entries import Entry

say = Texts(__file__, "commands.toml")

SOURCE = "source.json"
STALE = timedelta(hours=6)


def root() -> Path:
    return environment.data_dir() / "subscriptions"


@dataclass
class Subscription:
    url: str = field(repr=False)
    name: str = ""
    fetched: float = 0  # when the copy was last known to be current
    tried: float = 0
    fault: str = ""  # why the last try failed
    validators: dict[str, str] = field(default_factory=dict)  # the headers that ask only for a changed feed

    @property
    def folder(self) -> Path:
        return root() / hashlib.sha256(self.url.encode()).hexdigest()[:16]

    def save(self) -> None:
        write_atomic(self.folder / SOURCE, json.dumps(asdict(self)).encode())

    def age(self, ctx: Context) -> timedelta:
        return ctx.now - datetime.fromtimestamp(self.fetched, ctx.now.tzinfo)

    def status(self, ctx: Context) -> str:
        minutes = timedelta(minutes=self.age(ctx) // timedelta(minutes=1))
        age = say(
            ctx.language,
            "updated_ago" if minutes else "updated_now",
            age=dates.describe_duration(minutes, ctx.language),
        )
        return say(ctx.language, "with_fault", age=age, fault=self.fault) if self.fault else age


def stored(ctx: Context) -> list[Subscription]:
    found = []
    for folder in sorted(root().glob("[!.]*/")):
        try:
            subscription = Subscription(**json.loads((folder / SOURCE).read_bytes()))
            if (
                subscription.folder == folder
                and subscription.status(ctx)
                and isinstance(subscription.tried, int | float)
            ):
                found.append(subscription)
        except (OSError, ValueError, TypeError, AttributeError, OverflowError):
            ctx.warn(say(ctx.language, "source_damaged", folder=folder))
    return sorted(found, key=lambda subscription: str(subscription.name))


def warn_if_stale(ctx: Context) -> None:
    for subscription in stored(ctx):
        if subscription.age(ctx) > STALE:
            ctx.warn(say(ctx.language, "stale", name=subscription.name, status=subscription.status(ctx)))


def refusal(ctx: Context, entry: Entry) -> str:
    """Why an event of a feed cannot be changed."""
    folder = entry.record.path.partition("/")[0]
    name = next((each.name for each in stored(ctx) if each.folder.name == folder), folder)
    return say(ctx.language, "read_only", title=entry.title, name=name)
