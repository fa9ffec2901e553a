import pytest
from scripted import User, serve, sure

from assistant.agent.events import Call, Consent, Status
from assistant.plugin import Change, Result, tool
from assistant.settings import Settings
from assistant.storage import read_or_none


def acting(risk):
    runs = []

    @tool(risk=risk)
    def act() -> str:
        """Do the thing."""
        runs.append(1)
        return "Did it."

    return act, runs


def appending(file, **details):
    @tool(risk="change", proposes=True)
    def act() -> Result:
        """Add a mark."""
        before = read_or_none(file)
        return Result(f"Marked {before}.", changes=[Change(file, before, (before or b"") + b"!")], **details)

    return act


@pytest.mark.parametrize(
    ("risk", "setting", "details", "times_asked"),
    [
        ("read", "", {}, 0),
        ("read", "ask", {}, 1),
        ("read", "", {"must_ask": True}, 0),
        ("add", "", {"sure": True}, 0),
        ("add", "", {}, 1),
        ("add", "allow", {}, 0),
        ("add", "allow", {"must_ask": True}, 1),
        ("change", "", {"sure": True}, 1),
        ("change", "allow", {"sure": True}, 0),
        ("change", "allow", {}, 1),
        ("add", "allow", {"sure": True, "caveat": "I left out “twice”."}, 1),
        (None, "", {"sure": True}, 1),
        ("irreversible", "", {"sure": True}, 2),
        ("irreversible", "allow", {"sure": True}, 2),
    ],
)
def test_the_table(configure, risk, setting, details, times_asked):
    configure(f'[permissions]\nact = "{setting}"' if setting else "")
    act, runs = acting(risk)
    unattended = serve(Call("act", {}, **details), tools=[act])
    assert (unattended.status, len(runs)) == ((Status.NEEDS_CONFIRMATION, 0) if times_asked else (Status.DONE, 1))
    user = User(Consent.YES, Consent.YES)
    assert serve(Call("act", {}, **details), tools=[act], confirm=user).status is Status.DONE
    assert len(user.asked) == times_asked


@pytest.mark.parametrize("risk", ["read", "add", "change", "irreversible", None])
def test_a_denied_tool_and_a_dry_run_run_nothing(configure, risk):
    act, runs = acting(risk)
    user = User(Consent.YES, Consent.YES)
    assert serve(sure("act"), tools=[act], confirm=user, dry_run=True).status is Status.PLANNED
    configure('[permissions]\nact = "deny"')
    assert serve(sure("act"), tools=[act], confirm=user).status is Status.DECLINED
    assert runs == user.asked == []


def test_always_is_saved_for_a_change_and_never_for_an_irreversible_tool():
    serve(sure("act"), tools=[acting("irreversible")[0]], confirm=User(Consent.ALWAYS, Consent.ALWAYS))
    assert Settings.load()["permissions"] == {}
    serve(sure("act"), tools=[acting("change")[0]], confirm=User(Consent.ALWAYS))
    assert Settings.load()["permissions"] == {"act": "allow"}


def test_a_caution_asks_a_person_whatever_the_settings_allow(configure, tmp_path):
    configure('[permissions]\nact = "allow"')
    user = User(Consent.NO)
    serve(sure("act"), tools=[appending(tmp_path / "file", caution="Others will see it.")], confirm=user)
    assert user.asked[0].personal
    assert not (tmp_path / "file").exists()


def test_a_file_that_changes_during_the_question_is_asked_about_again(tmp_path):
    file = tmp_path / "file"

    def edit_then_agree():
        file.write_text("mine")
        return Consent.YES

    user = User(edit_then_agree, Consent.YES)
    serve(sure("act"), tools=[appending(file)], confirm=user)
    assert (file.read_text(), len(user.asked)) == ("mine!", 2)
    assert "mine" in str(user.asked[1].previews[0])


def test_a_read_tool_cannot_change_a_file_unasked(tmp_path):
    @tool(risk="read")
    def look() -> Result:
        """Only look."""
        return Result("Looked.", changes=[Change(tmp_path / "file", None, b"x")])

    assert serve(sure("look"), tools=[look]).status is Status.NEEDS_CONFIRMATION
    assert not (tmp_path / "file").exists()


def test_a_return_annotation_does_not_switch_asking_off(tmp_path):
    (file := tmp_path / "file").touch()

    @tool(risk="change")
    def act() -> Result:
        """Delete the file."""
        file.unlink()
        return Result("Deleted.")

    assert serve(sure("act"), tools=[act], confirm=User(Consent.NO)).status is Status.DECLINED
    assert file.exists()


@pytest.mark.parametrize("proposes", [True, False])
@pytest.mark.parametrize("count", [1, 3])
def test_several_items_are_counted_and_never_always_allowed(configure, tmp_path, proposes, count):
    configure('[permissions]\nact = "allow"')
    for file in (files := [tmp_path / name for name in "abc"]):
        file.touch()

    @tool(risk="change", proposes=proposes)
    def act() -> Result:
        """Delete the files."""
        return Result("Deleted.", changes=[Change(file, b"", None) for file in files], count=count)

    user = User(Consent.NO)
    serve(sure("act"), tools=[act], confirm=user)
    assert user.asked[0].prompt == "This affects 3 items. Shall I delete the files?"
    assert not user.asked[0].may_be_always
    assert all(file.exists() for file in files)


def test_a_caveat_comes_before_the_question(tmp_path):
    user, call = User(Consent.YES), Call("act", {}, sure=True, caveat="I left out “twice”.")
    serve(call, tools=[appending(tmp_path / "file")], confirm=user)
    assert user.asked[0].prompt == "I left out “twice”. Shall I add a mark?"
    assert not user.asked[0].personal
