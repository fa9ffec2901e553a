from types import SimpleNamespace

import pytest
from weights.conftest import gemma, hub, models  # noqa: F401

from assistant import weights
from assistant.settings import Settings

pytestmark = pytest.mark.usefixtures("hub")


def fetch(reporter, spec):
    """The real download, without loading what it brings."""
    return weights.resolve(spec, Settings.load(), reporter).label


async def test_the_first_download_shows_its_progress_and_its_terms(chat, hub):  # noqa: F811
    hub.faults = ["stall"]
    async with chat({}, loading=fetch) as person:
        await person.sees("Read the terms.", "Downloading", "% ", "Esc cancels")
        person.types("typing goes on")
        await person.sees("typing goes on")
        hub.resume.set()
        await person.sees("functiongemma-270m · q8_0 · CPU")


async def test_escape_cancels_a_download(chat, hub):  # noqa: F811
    hub.faults = ["stall"]
    async with chat({}, loading=fetch) as person:
        await person.sees("Downloading")
        await person.presses("escape")
        hub.resume.set()
        await person.sees("Loading was cancelled", "No model")
    assert weights.in_use(Settings.load()) is None


async def test_the_picker_downloads_and_switches_without_a_restart(chat):
    async with chat({}, loading=fetch) as person:
        await person.sees("functiongemma-270m · q8_0")
        await person.presses("ctrl+l")
        await person.sees("● functiongemma-270m:q8_0", "in use", "granite-4.0-350m:bf16", "not installed")
        await person.presses("down", "down", "enter")
        await person.sees("granite-4.0-350m · bf16")
        await person.presses("ctrl+l")
        await person.sees("○ functiongemma-270m:q8_0", "● granite-4.0-350m:bf16")
    assert Settings.load()["model.name"] == "granite-4.0-350m:bf16"


async def test_learning_shows_its_progress_and_its_result_is_taken_up(chat):
    learnt, stages = SimpleNamespace(complete=True), [None, ("Learning", 0.4)]
    school = SimpleNamespace(progress=lambda: stages[-1], is_studying=True, heads=lambda: learnt)
    async with chat({}, reads=True, school=school) as person:
        await person.sees("CPU · Learning 40%")
        stages.pop()
        await person.sees_no("Learning")
        assert person.chat.runner._session.reader.heads is learnt
