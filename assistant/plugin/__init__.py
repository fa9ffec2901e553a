"""Everything that a plugin needs; docs/plugins.md shows how to write one."""

from assistant import dates
from assistant.dates import When
from assistant.errors import AssistantError, NotFound, Transient, Uncertain, UsageError
from assistant.plugin.context import Context, Option, Question
from assistant.plugin.hooks import Action, Notice, anchor, command, glance, job, names
from assistant.plugin.matching import alike, best_matches, key_terms, stem, terms
from assistant.plugin.parameters import Adjusted, Dictation, Needed, NewTime, Period, Ref
from assistant.plugin.presence import is_listening
from assistant.plugin.results import Item, Listing, Markdown, Preview, Result, Row, Series, Table, View
from assistant.plugin.texts import Texts
from assistant.plugin.tools import Risk, Tool, tool
from assistant.settings import Settings
from assistant.storage import Change, history
from assistant.tasks import off_the_clock

__all__ = [
    "Action",
    "Adjusted",
    "AssistantError",
    "Change",
    "Context",
    "Dictation",
    "Item",
    "Listing",
    "Markdown",
    "Needed",
    "NewTime",
    "NotFound",
    "Notice",
    "Option",
    "Period",
    "Preview",
    "Question",
    "Ref",
    "Result",
    "Risk",
    "Row",
    "Series",
    "Settings",
    "Table",
    "Texts",
    "Tool",
    "Transient",
    "Uncertain",
    "UsageError",
    "View",
    "When",
    "alike",
    "anchor",
    "best_matches",
    "command",
    "dates",
    "glance",
    "history",
    "is_listening",
    "job",
    "key_terms",
    "names",
    "off_the_clock",
    "stem",
    "terms",
    "tool",
]
