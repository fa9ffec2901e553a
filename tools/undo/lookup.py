"""Which step of the history the user's words name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from assistant.plugin import Change, best_matches, history, key_terms

MOST_STEPS = 300  # that are searched
LONGEST_TEXT = 2000  # of a change's lines that are searched
PROSE = {".md", ".markdown", ".txt"}
GENERIC = """it that this them those one last just back thing item list note memo event reminder task todo to-do alarm
    meeting appointment entry change deleted removed cancelled canceled delete deletion i you old
    它 刚才 刚刚 刚 那个 那条 清单 列表 笔记 备忘录 备忘 日程 事件 提醒 闹钟 待办 删除 删掉 删""".split()  # noqa: SIM905
_TITLE = re.compile(r"^(?:SUMMARY(?:;[^:\n]*)?:|# |title: *)(.+)", re.MULTILINE)


class Found(NamedTuple):
    step: history.Step  # cut down to the item that is named
    whole: bool  # nothing was cut
    certain: bool  # it only brings something back, and nothing later has that name


def find(words: str) -> Found | None:
    """The last change to the item. An addition is taken back only if it is the very last step, and nothing of that name
    can be brought back instead.
    """
    recent = list(islice(history.steps(), MOST_STEPS))
    steps = [step for step in recent if step.state == "done" or restores(step)]
    if not key_terms(words, GENERIC):
        return next((Found(step, True, step is steps[0]) for step in steps if restores(step)), None)
    fitting = [each for each in _fitting(words, steps) if each[0].request == recent[0].request or not removes(each[0])]
    if not fitting:
        return None
    chosen = fitting[0]
    if all(part.change.before is None for part in chosen[0].parts):
        chosen = next((each for each in fitting if restores(each[0])), chosen)
    return Found(*chosen, certain=chosen is fitting[0] and restores(chosen[0]))


def restores(step: history.Step) -> bool:
    """Whether turning it would bring something back, and take nothing away."""
    return step.state != "skipped" and all(map(_only_adds, _turned(step)))


def removes(step: history.Step) -> bool:
    """Whether turning it would take something away, and bring nothing back."""
    return all(_only_adds(change.inverse()) for change in _turned(step))


def _turned(step: history.Step) -> list[Change]:
    return [part.change.inverse() if step.state == "done" else part.change for part in step.parts]


def _only_adds(change: Change) -> bool:
    return change.after is not None and set(_lines(change.before)) <= set(_lines(change.after))


def names(step: history.Step) -> list[str]:
    return list(dict.fromkeys(_titles(part.change)[0] for part in step.parts))


def lines_put_back(step: history.Step, now: bytes | None) -> Change | None:
    """For a step that only took lines out of one text, which has since been changed in other ways."""
    change = step.parts[0].change
    if len(step.parts) > 1 or step.state != "done" or change.path.suffix not in PROSE or not restores(step):
        return None
    if now is None or change.after is None:
        return None
    old, kept, lines = _lines(change.before), set(_lines(change.after)), _lines(now)
    merged: list[bytes] = []
    for _, start, end, first, last in SequenceMatcher(None, old, lines, autojunk=False).get_opcodes():
        merged += [line for line in old[start:end] if line not in kept and line not in lines] + lines[first:last]
    ending = b"\r\n" if b"\r\n" in now else b"\n"
    return Change(change.path, now, ending.join(merged) + ending) if merged != lines else None


def _fitting(words: str, steps: Sequence[history.Step]) -> Iterator[tuple[history.Step, bool]]:
    """By an item's title; failing that by the lines that changed, and then by what was replied."""
    parts = [part for step in steps for part in step.parts]
    for texts in (
        lambda part: _titles(part.change),
        lambda part: _changed_lines(part.change),
        lambda part: [part.entry.summary],
    ):
        labelled = [(part, text) for part in parts for text in texts(part)]
        if best := best_matches(words, labelled, lambda pair: pair[1], GENERIC):
            named = {(part.entry.number, part.place) for part, _ in best}
            entries = {number for number, _ in named}
            for step in steps:
                own = [
                    part
                    for part in step.parts
                    if (part.entry.number, part.place) in named or (part.entry.number in entries and _is_one(part))
                ]
                if own:
                    whole = all(len(part.entry.changes) == 1 or _is_one(part) for part in own)
                    yield replace(step, parts=own), whole
            return


def _is_one(part: history.Part) -> bool:
    """Whether its entry's files make up one item, as the two of a renaming do."""
    changes = part.entry.changes
    return part.entry.count == 1 and len(changes) <= 2 and any(change.after is not None for change in changes)


def _titles(change: Change) -> list[str]:
    texts = [
        content.decode(errors="replace").replace("\r\n ", "") for content in (change.before, change.after) if content
    ]
    found = [title[1].strip().replace("\\", "") for text in texts if (title := _TITLE.search(text))]
    return list(dict.fromkeys([*found, change.path.stem]))


def _changed_lines(change: Change) -> list[str]:
    differing = set(_lines(change.before)) ^ set(_lines(change.after)) if change.path.suffix in PROSE else set()
    return [line[:LONGEST_TEXT].decode(errors="replace") for line in differing]


def _lines(content: bytes | None) -> list[bytes]:
    return (content or b"").splitlines()
