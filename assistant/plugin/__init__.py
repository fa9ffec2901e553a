"""Everything that a plugin needs; docs/plugins.md shows how to write one."""

from assistant import dates, environment, network
from assistant.dates import When
from assistant.errors import AssistantError, NotFound, Transient, Uncertain, UsageError
from assistant.plugin.context import MOST_OPTIONS, Context, Option, Question
from assistant.plugin.hooks import Action, Notice, anchor, command, glance, job, names
from assistant.plugin.matching import alike, best_matches, key_terms, stem, terms
from assistant.plugin.parameters import Adjusted, Dictation, Needed, NewTime, Period, Ref
from assistant.plugin.presence import is_listening
from assistant.plugin.results import Item, Listing, Markdown, Preview, Result, Row, Series, Table, View
from assistant.plugin.senses import is_rare, likeness
from assistant.plugin.texts import Texts
from assistant.plugin.tools import Risk, Tool, tool
from assistant.settings import Settings
from assistant.storage import Change, cache, history, locked, read_or_none, write_atomic
from assistant.storage.index import FolderIndex, Statement
from assistant.tasks import off_the_clock
from assistant.text import HAN, Language, is_han, split_words

__all__ = [
    "HAN",
    "MOST_OPTIONS",
    "Action",
    "Adjusted",
    "AssistantError",
    "Change",
    "Context",
    "Dictation",
    "FolderIndex",
    "Item",
    "Language",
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
    "Statement",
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
    "cache",
    "command",
    "dates",
    "environment",
    "glance",
    "history",
    "is_han",
    "is_listening",
    "is_rare",
    "job",
    "key_terms",
    "likeness",
    "locked",
    "names",
    "network",
    "off_the_clock",
    "read_or_none",
    "split_words",
    "stem",
    "terms",
    "tool",
    "write_atomic",
]
