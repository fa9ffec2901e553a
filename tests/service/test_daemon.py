"""`assistant service run`, against a real bus. To prove that something did not ring, a later notice is awaited."""

import asyncio
import json
import re

from assistant.plugin import Ref
from assistant.service import ledger
from assistant.service.ringer import Ringer, missed
from assistant.tools.agenda.reminders import delete_reminder
from calendar_support import add, put, put_task, remind, starts, stored, until
from support import call, run


async def test_a_reminder_rings_when_its_time_comes(desktop, service):
    await service.start(None)
    remind("take the bread out", "in 3 seconds")
    shown = await desktop.wait_for("take the bread out")
    assert "Late" not in shown.body
    assert {"Done", "Snooze 10 min"} <= shown.buttons.keys()


async def test_a_late_one_says_so_and_does_not_ring_again_after_a_restart(desktop, service):
    remind("tea", "in 15 minutes")
    remind("lunch", "at noon")
    await service.start("2027-03-10T10:40")
    assert (await desktop.wait_for("tea")).body == "Late: this was due Wed 10 Mar, 10:15."
    await service.start("2027-03-10T12:00")
    await desktop.wait_for("lunch")
    assert desktop.titles == ["tea", "lunch"]


async def test_each_rings_once_with_two_chats_and_the_service_open(desktop, service, monkeypatch):
    monkeypatch.setattr("assistant.service.ringer.SERVICE_FIRST_SECONDS", 0)  # a fair race
    titles, in_chats = [f"pill {number}" for number in range(4)], []
    for title in titles:
        remind(title, "at 11am")

    def all_rung():
        for chat in chats:
            chat.shown(rings := chat.poll())
            in_chats.extend(ring.title for ring in rings)
        return set(in_chats + desktop.titles) == set(titles)

    await service.start("2027-03-10T11:00")
    with Ringer() as one, Ringer() as other:
        chats = one, other
        await until(all_rung)
    put_task("last", "DUE:20270310T110000")
    await desktop.wait_for("last")
    assert sorted(in_chats + desktop.titles) == ["last", *titles]


async def test_with_no_desktop_it_waits_for_the_next_start(service):
    remind("bins", "at 11am")
    await service.start("2027-03-10T11:00")
    await until(lambda: "took no notification" in service.errors)
    service.kill()
    assert missed() == ["bins · Wed 10 Mar, 11:00"]
    assert missed() == []


async def test_it_rings_once_a_desktop_appears_and_after_a_new_login(no_desktop_yet, service):
    desktop = no_desktop_yet
    desktop.start_bus()
    remind("bins", "at 11am")
    await service.start("2027-03-10T11:00")
    await until(lambda: "took no notification" in service.errors)
    await desktop.log_in()
    await desktop.wait_for("bins")
    await until(lambda: not ledger.anything_waiting())
    desktop.log_out()
    await desktop.log_in()
    put_task("post", "DUE:20270310T110000")
    await desktop.wait_for("post")
    assert desktop.titles == ["bins", "post"]


async def test_the_buttons_snooze_and_complete(desktop, service):
    remind("stretch", "at 11am")
    await service.start("2027-03-10T11:00")
    desktop.press(await desktop.wait_for("stretch"), "Snooze 10 min")
    await until(lambda: starts() == ["2027-03-10T11:10"])
    await service.start("2027-03-10T11:10")
    await until(lambda: desktop.titles == ["stretch", "stretch"])
    desktop.press(desktop.shown[1], "Done")
    await until(lambda: stored("VTODO")[0]["STATUS"] == "COMPLETED")
    assert run("undo").stdout == "Undone: Done: stretch\n"


async def test_a_button_on_a_reminder_that_has_gone_says_so(desktop, service):
    remind("stretch", "at 11am")
    await service.start("2027-03-10T11:00")
    shown = await desktop.wait_for("stretch")
    call(delete_reminder, text=Ref("stretch"))
    desktop.press(shown, "Done")
    await until(lambda: len(desktop.shown) == 2)
    assert "dealt with" in desktop.shown[1].body


async def test_an_event_alarm_rings_as_text_beside_a_broken_file(desktop, service):
    add("R&D <review>", "at 2pm, 15 minutes before", location="<b>Lab</b> & yard")
    put("broken").write_text("BEGIN:VCALENDAR")
    await service.start("2027-03-10T13:45")
    shown = await desktop.wait_for("R&D <review>")
    assert shown.body == "Wed 10 Mar, 14:00–15:00 · &lt;b&gt;Lab&lt;/b&gt; &amp; yard"
    await until(lambda: "broken.ics" in service.errors)


async def test_many_at_once_are_one_notification(desktop, service):
    for number in range(7):
        put_task(f"chore {number}", "DUE:20270310T090000")
    await service.start("2027-03-10T10:00")
    assert len((await desktop.wait_for("7 notices came due")).body.splitlines()) == 7


async def test_it_stays_small_loads_no_model_and_runs_only_once(desktop, service, monkeypatch):
    remind("stretch", "daily at 11am")
    monkeypatch.setenv("LC_TIME", "en_US.UTF-8")
    monkeypatch.delenv("LC_ALL")
    await service.start("2027-03-10T11:00")
    await desktop.wait_for("stretch")
    assert int(re.search(r"VmRSS:\s*(\d+)", (service.proc / "status").read_text())[1]) * 1024 < 40_000_000
    assert not re.search("llama|gguf|numpy", (service.proc / "maps").read_text())
    second = await asyncio.to_thread(run, "service", "run")
    assert (second.returncode, second.stderr) == (1, "The service is already running.\n")
    status = await asyncio.to_thread(run, "service", "status", "--json")
    assert json.loads(status.stdout) == {"running": True, "installed": False, "desktop": True}


async def test_no_plugin_or_setting_stops_the_ringing_and_the_status_names_them(desktop, service, home, configure):
    put_task("tea", "DUE:20270310T100000")
    configure("[guards]\ntimeout_seconds = 1\nretrys = 1")
    (home / "plugins").mkdir()
    for name, code in {
        "spins": "while True: pass\n@job(every=1)\ndef never(ctx): pass",
        "dies": "os._exit(1)\n@job(every=1)\ndef never(ctx): pass",
        "hangs": "@job(every=60)\ndef stuck(ctx): time.sleep(600)",
    }.items():
        (home / f"plugins/{name}.py").write_text(f"import os, time\nfrom assistant.plugin import job\n{code}")
    await service.start("2027-03-10T10:00")
    await desktop.wait_for("tea")
    await until(lambda: all(name in service.errors for name in ("spins", "dies", "hangs")))
    status = await asyncio.to_thread(run, "service", "status")
    assert all(name in status.stdout for name in ("guards.retrys", "spins", "dies", "hangs.stuck"))
