import email
import email.policy
import threading
import time
from dataclasses import replace

import pytest
from scripted import User, serve, sure

from assistant.agent.conversations import Conversation
from assistant.agent.events import Consent, Status
from assistant.plugin.registry import load_tools
from assistant.settings import Settings
from support import run

HEADERS = {"From", "To", "Subject", "Date", "Message-ID", "Content-Type", "Content-Transfer-Encoding", "MIME-Version"}


def send(contact="Piet", content="The ladder is back in the shed.", user=None, **options):
    call = sure("send_message", contact=contact, content=content)
    return serve(call, confirm=user or User(Consent.YES, Consent.YES), **options)


def drafts(home):
    return [email.message_from_bytes(each.read_bytes(), policy=email.policy.default) for each in home.glob("drafts/*")]


def test_it_is_offered_only_once_set_up(set_up, closed_port):
    assert "send_message" not in load_tools(Settings.load())[0]
    assert "not set up" in run("tools", "run", "send_message").stderr
    set_up(closed_port)
    assert "send_message" in load_tools(Settings.load())[0]


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_both_confirmations_show_the_address_and_the_whole_text(smtp, home, security):
    box, user = smtp(security), User(Consent.YES, Consent.YES)
    text = "周六见。\n" + "A long line. " * 200 + "\n.\nThe end."
    assert send("妈妈", text, user).reply == "Sent to 妈妈 <ma@example.org>."
    assert len(user.asked) == 2
    for confirmation in user.asked:
        assert "ma@example.org" in str(confirmation.previews[0])
        assert text in str(confirmation.previews[0])
    (message,) = box.messages
    assert message.get_content().splitlines() == text.splitlines()
    assert (message["Subject"], message["From"]) == ("周六见。", "Me <me@example.org>")
    assert (box.envelopes[0].rcpt_tos, box.logins) == (["ma@example.org"], [(b"me@example.org", b"open sesame")])
    assert not any(b"sesame" in file.read_bytes() for file in home.glob("state/**/*") if file.is_file())


@pytest.mark.parametrize("answers", [(), (Consent.NO,), (Consent.YES, Consent.NO), (Consent.ALWAYS,)])
def test_nothing_goes_without_two_yeses(smtp, answers):
    box = smtp()
    assert send(user=User(*answers)).status in {Status.DECLINED, Status.NEEDS_CONFIRMATION}
    assert box.logins == box.envelopes == []


def test_the_yes_option_does_not_cover_it(smtp):
    box = smtp()
    result = run("tools", "run", "send_message", "contact=Piet", "content=hello", "--yes")
    assert (result.returncode, box.envelopes) == (3, [])


def test_an_ambiguous_name_is_asked_about(smtp):
    box, user, conversation = smtp(), User(Consent.YES, Consent.YES), Conversation()
    end = send("ann", user=user, conversation=conversation)
    assert (end.status, user.asked) == (Status.QUESTION, [])
    assert [each.label for each in end.options] == ["Ann Lee <lee@example.org>", "Ann Wu <wu@example.org>"]
    pending = conversation.dialogue.pending
    serve(replace(pending.calls[0], answers={pending.key: end.options[1].value}), confirm=user)
    assert [each.rcpt_tos for each in box.envelopes] == [["wu@example.org"]]


def test_an_address_needs_no_contact(smtp):
    box = smtp(password="")
    assert send("o'neil+x@example.org").status is Status.DONE
    assert (box.envelopes[0].rcpt_tos, box.logins) == (["o'neil+x@example.org"], [])


@pytest.mark.parametrize(
    "contact", ["Piet Smit", "a@example.org, b@example.org", "a@example.org\r\nBcc: b@example.org", "?"]
)
def test_anything_but_one_known_recipient_is_refused(smtp, contact):
    box = smtp()
    assert (send(contact).status, box.envelopes) == (Status.NOT_FOUND, [])


def test_a_contact_with_two_addresses_is_named(smtp, home):
    box, file = smtp(), home / "config.toml"
    file.write_text(file.read_text().replace("piet@example.org", "piet@example.org, b@example.org"))
    assert "message.contacts.Piet" in send().reply
    assert box.envelopes == []


@pytest.mark.parametrize(
    "text",
    [
        "hi\r\nBcc: b@example.org\r\n\r\nthere",
        "hi\rBcc: b@example.org",
        "hi\u2028Bcc: b@example.org\x85Cc: c@example.org\x00",
        "=?utf-8?q?hi=0D=0ABcc:_b@example.org?=",
        "hi\n.\nMAIL FROM:<me@example.org>\nRCPT TO:<b@example.org>\nDATA\nmore\r.\r",
    ],
)
def test_no_text_adds_a_header_or_a_recipient(smtp, text):
    box = smtp()
    assert send(content=text).status is Status.DONE
    assert [each.rcpt_tos for each in box.envelopes] == [["piet@example.org"]]
    assert set(box.messages[0].keys()) == HEADERS


def test_an_unreachable_server_leaves_a_private_draft_every_time(set_up, closed_port, home):
    set_up(closed_port)
    ends = [send() for _ in range(7)]  # more than would open the breaker
    assert all(end.status is Status.FAILED and "cannot be reached" in end.reply for end in ends)
    assert {file.stat().st_mode & 0o777 for file in home.glob("drafts/*.eml")} == {0o600}
    assert [each.get_content().strip() for each in drafts(home)] == ["The ladder is back in the shed."] * 7
    assert any(str(file) in ends[0].reply for file in home.glob("drafts/*"))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"trusted": False}, "cannot be trusted"),
        ({"security": "tls", "trusted": False}, "cannot be trusted"),
        ({"name": "other.example.org"}, "cannot be trusted"),
        ({"security": "plain"}, "message.security"),
        ({"password": "echo open sesame; exit 4"}, "exit status 4"),
    ],
)
def test_the_password_goes_only_to_a_verified_server(smtp, home, options, reason):
    box = smtp(**options)
    reply = send().reply
    assert reason in reply
    assert "sesame" not in reply
    assert (box.logins, box.envelopes, len(drafts(home))) == ([], [], 1)


@pytest.mark.parametrize(
    ("password", "fault", "reason"),
    [("echo no", "", "refused the login"), ("", "no such user", "550 no such user"), ("", "full", "452 full")],
)
def test_a_refusal_is_told_and_leaves_a_draft(smtp, home, password, fault, reason):
    box = smtp(password=password)
    box.fault = fault
    assert reason in send().reply
    assert (box.envelopes, len(drafts(home))) == ([], 1)


def test_a_lost_answer_is_uncertain_and_nothing_is_sent_twice(smtp):
    box = smtp()
    box.fault = "hang up"
    end = send()
    assert (end.outcomes[0].fault, len(box.envelopes)) == ("uncertain", 1)
    assert "may or may not" in end.reply


def test_offline_makes_no_connection(smtp, monkeypatch, home):
    box = smtp()
    monkeypatch.setenv("ASSISTANT_OFFLINE", "1")
    assert "ASSISTANT_OFFLINE" in send().reply
    assert (box.logins, len(drafts(home))) == ([], 1)


def test_a_cancel_while_the_password_is_asked_for_sends_nothing(smtp, tmp_path):
    asked, given, cancelled = tmp_path / "asked", tmp_path / "given", threading.Event()
    box = smtp(password=f"touch {asked}; until [ -e {given} ]; do sleep 0.05; done; echo open sesame")

    def cancel():
        while not asked.exists():
            time.sleep(0.01)
        cancelled.set()

    before = set(threading.enumerate())
    threading.Thread(target=cancel, daemon=True).start()
    send(cancelled=cancelled)
    left = set(threading.enumerate()) - before
    given.touch()
    for thread in left:
        thread.join(60)
    assert box.logins
    assert box.envelopes == []


def test_a_server_that_hangs_up_on_a_wrong_password_has_refused_the_login(smtp):
    box = smtp(password="echo no")
    box.fault = "hang up at login"
    assert "refused the login" in send().reply
    assert box.envelopes == []
