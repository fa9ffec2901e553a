"""Tables of phrases, read on Wednesday 10 March 2027 at 10:00 in New York."""

from datetime import datetime
from zoneinfo import ZoneInfo

from assistant import dates
from assistant.dates import Conventions
from support import NOW, ZONE


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(ZONE))


def read(phrase, now=NOW, past=False, **conventions):
    return dates.read(phrase, local(now), Conventions(**conventions), past=past)


def written(when):
    """As in "03-11 14:00..03-11 16:00", with the year when it is not 2027, and any further times after "&"."""
    both = [moment.isoformat()[:16].replace("T", " ") for moment in (when.start, when.end) if moment]
    return " & ".join(["..".join(text.removeprefix("2027-") for text in both), *map(written, when.also)])


def table(text):
    rows = (line.rpartition(" = ") for line in text.strip().splitlines())
    return [(phrase, wanted) for phrases, _, wanted in rows for phrase in phrases.split(" | ")]
