"""The journal as steps that stand or are undone, and the changes that would turn them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from assistant.errors import AssistantError, Conflict, NotFound
from assistant.storage import journal
from assistant.storage.files import Change, read_or_none
from assistant.storage.journal import Entry, Mark, State

__all__ = [
    "Blocked",
    "Part",
    "State",
    "Step",
    "last_request_id",
    "mark",
    "redo",
    "set_aside_damage",
    "steps",
    "turning",
    "undo",
]


class Part(NamedTuple):
    """One file's change."""

    entry: Entry
    place: int

    @property
    def change(self) -> Change:
        return self.entry.changes[self.place]


@dataclass(frozen=True)
class Step:
    """What one request did, undid or redid, less what a later one has turned again."""

    request: str
    state: State
    parts: Sequence[Part]  # oldest first

    @property
    def summaries(self) -> list[str]:
        return list({part.entry.number: part.entry.summary for part in self.parts}.values())


class Blocked(Conflict):
    """A file is no longer as the step left it."""

    def __init__(self, path: Path, *, gone: bool) -> None:
        what = "has been moved or deleted since" if gone else "has been edited since"
        super().__init__(
            f"{path} {what}, so I left it alone. `assistant undo --skip` passes over this change to earlier ones."
        )
        self.path, self.gone = path, gone


def steps(state: State | None = None) -> Iterator[Step]:
    """The latest first. An entry is read only when the walk comes to it."""
    for (request, found), group in groupby(_turns(), key=lambda turn: turn[:2]):
        if state in {None, found}:
            parts = [part for *_, some in group for part in some]
            yield Step(request, found, sorted(parts, key=lambda part: (part.entry.number, part.place)))


def set_aside_damage() -> None:
    """Raises once for a damaged last entry, so that an earlier change is never undone in its place unawares."""
    if (files := journal.files()) and journal.load(last := files[max(files)]) is None:
        aside = last.replace(last.with_suffix(".damaged"))
        raise AssistantError(f"The record of the last change is damaged, so it cannot be undone. It is now {aside}.")


def turning(chosen: Sequence[Step]) -> tuple[list[Change], Mark]:
    """What undoes steps that stand, or redoes undone ones: one change for each file. Raises Blocked."""
    undoing = chosen[0].state == "done"
    changes: dict[Path, Change] = {}
    for step in chosen:
        for part in reversed(step.parts) if undoing else step.parts:
            wanted, path = part.change.inverse() if undoing else part.change, part.change.path
            so_far = changes.get(path) or Change(path, found := read_or_none(path), found)
            if part.entry.finished:
                _check(wanted, so_far.after)
            elif so_far.after not in (wanted.before, wanted.after):
                if so_far.after == _origin(step, path):  # an undo that was cut short had got this far
                    continue
                raise Blocked(path, gone=so_far.after is None)
            changes[path] = replace(wanted, before=so_far.before)
    needed = [change for change in changes.values() if change.before != change.after]
    return needed, mark("undone" if undoing else "done", chosen)


def mark(state: State, chosen: Sequence[Step]) -> Mark:
    return Mark(state, [(part.entry.number, part.place) for step in chosen for part in step.parts])


def undo(*, only: str | None = None, request: str | None = None) -> list[str]:
    """Reverse the last step at once, and return its summaries. `only` refuses unless it is that request's."""
    return _turn_last("done", only, request)


def redo(*, request: str | None = None) -> list[str]:
    """Reverse the last undo at once, and return its summaries."""
    return _turn_last("undone", None, request)


def _turn_last(state: State, only: str | None, request: str | None) -> list[str]:
    set_aside_damage()
    if (step := next(steps(state), None)) is None:
        raise NotFound(f"There is nothing to {'undo' if state == 'done' else 'redo'}.")
    if only and step.request != only:
        raise Conflict("Something else has been changed since. Undo that first.")
    changes, turned = turning([step])
    journal.commit(changes, "", request or journal.new_request_id(), None, mark=turned)
    return step.summaries


def last_request_id() -> str | None:
    """The request that `undo` would reverse."""
    return next((step.request for step in steps("done")), None)


def _check(wanted: Change, content: bytes | None) -> None:
    """A file that is missing may only have been moved, so it is not taken for one that is already removed."""
    if content is None and (wanted.before is not None or not wanted.path.parent.is_dir()):
        raise Blocked(wanted.path, gone=True)
    if content not in (wanted.before, wanted.after):
        raise Blocked(wanted.path, gone=False)


def _origin(step: Step, path: Path) -> bytes | None:
    return next(part.change.before for part in step.parts if part.change.path == path)


def _turns() -> Iterator[tuple[str, State, list[Part]]]:
    """For each entry, the latest first, the changes of which it is the last word."""
    files, seen = journal.files(), set[tuple[int, int]]()
    load = cache(lambda number: journal.load(files[number]) if number in files else None)
    for number in reversed(files):
        if entry := load(number):
            state, named = entry.mark or Mark("done", [(number, place) for place in range(len(entry.changes))])
            parts = [Part(own, place) for at, place in named if (at, place) not in seen and (own := load(at))]
            seen.update(named)
            if parts:
                yield entry.request, state, parts
