"""One request's edits to several items, gathered into one change for each file."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from icalendar import Component

from assistant.plugin import Change

from .documents import Document
from .entries import DAY, Entry, Scope, Target
from .series import Series
from .store import Store


class Outcome(NamedTuple):
    changes: list[Change]
    results: dict[Target, Entry]  # what has become of each target that is still there, as read back from its file


class Batch:
    """A file that is open for edits, and those that are split off from it."""

    def __init__(self, document: Document) -> None:
        self.documents = [document]
        self._touched: list[Component] = []

    def touch(self, series: Series, component: Component) -> None:
        """Once, however many of its times are changed."""
        if not any(component is each for each in self._touched):
            self._touched.append(component)
            series.document.touch(component)

    def divide(self, series: Series, target: Target) -> Series:
        """The series of just the target's times."""
        own, made = series.divide(target)
        self.documents += [each.document for each in made]
        self.touch(series, series.main)
        return own

    def delete(self, series: Series, target: Target) -> None:
        """An item that does not repeat, or the past or the later times of one that does."""
        entry, store = target.entry, series.document.store
        if not entry.repeats:
            series.remove()
        elif target.weekdays:
            self.divide(series, target).remove()
        else:
            under_way = store.now - max(entry.record.length, DAY * entry.record.all_day) + 1
            left = series.begin_at(under_way) if target.scope is Scope.PAST else series.end_before(entry.slot)
            self.touch(series, series.main)
            if not left:
                series.remove()


# It returns the series that now holds the target and its start there, or None for the next; or nothing if it is gone.
Edit = Callable[[Batch, Series, Target], tuple[Series, int | None] | None]


def apply(store: Store, targets: Sequence[Target], edit: Edit) -> Outcome:
    changes: list[Change] = []
    results: dict[Target, Entry] = {}
    in_order = sorted(targets, key=lambda target: (target.entry.series, target.entry.slot))
    for _, group in groupby(in_order, lambda target: target.entry.record.path):
        in_file = list(group)
        with Document.open(store, in_file[0].entry) as document:
            batch, places = Batch(document), {}
            # An item with no UID is known by its place in the file, so all are found before any is removed.
            series = {target.entry.record.uid: Series(document, target.entry.record.uid) for target in in_file}
            for target in in_file:
                if (own := series[target.entry.record.uid]).components and (place := edit(batch, own, target)):
                    places[target] = place
            results |= {target: own.document.saved(own.uid, at)[1] for target, (own, at) in places.items()}
            changes += [change for each in batch.documents if (change := each.change()).after or change.before]
    return Outcome(changes, results)
