"""Writes an email and hands it to the server, once, over verified TLS."""

import smtplib
import ssl
import subprocess
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid

import truststore

from assistant.plugin import Context, Texts, environment, off_the_clock

from .contacts import Mailbox

say = Texts(__file__)

WAIT_SECONDS = 20  # for each answer of the server
LONGEST_SUBJECT = 60
OAUTH_ONLY = "smtp-mail.outlook.com"
OWN_NAME = "[127.0.0.1]"  # the greeting would otherwise put this machine's name in the message's headers


class NotSent(Exception):
    """The server certainly does not have the message. The text says why, as a clause."""


class Unconfirmed(Exception):
    """The connection broke while the message was on its way."""


def compose(origin: Mailbox, to: Mailbox, content: str, now: datetime) -> EmailMessage:
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = Address(_header_text(origin.name), addr_spec=origin.address)
    message["To"] = to.address  # the name in the contacts is the user's private word for them
    subject = _header_text(content.strip().partition("\n")[0])
    message["Subject"] = subject if len(subject) <= LONGEST_SUBJECT else f"{subject[:LONGEST_SUBJECT]}..."
    message["Date"] = now
    message["Message-ID"] = make_msgid(domain=origin.address.partition("@")[2])
    message.set_content(content)
    return message


def deliver(ctx: Context, message: EmailMessage, origin: Mailbox, to: Mailbox) -> None:
    if environment.offline():
        raise NotSent(say(ctx.language, "offline"))
    with ExitStack() as stack:
        try:
            with off_the_clock():  # a call that was cancelled meanwhile ends here, with nothing sent
                password = _password(ctx)
                server = _connect(ctx, stack)
                if password:
                    _log_in(ctx, server, ctx.settings["message.user"] or origin.address, password)
                _require_ok(server.mail(origin.address))
                _require_ok(server.rcpt(to.address))
        except (OSError, UnicodeError) as error:  # the latter for a malformed host name
            raise NotSent(_reason(ctx, error)) from error
        try:
            _require_ok(server.data(message.as_bytes()))
        except OSError as error:
            if isinstance(error, smtplib.SMTPResponseException) and error.smtp_code >= 400:
                raise NotSent(_reason(ctx, error)) from error
            raise Unconfirmed from error
        with suppress(OSError):  # it is sent, so the answer to the goodbye is not waited for
            server.putcmd("quit")


def _header_text(text: str) -> str:
    """One line, with nothing that a mail library would decode into more."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split()).replace("=?", "= ?")


def _password(ctx: Context) -> str:
    if not (command := ctx.settings["message.password_command"]):
        return ""
    done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, capture_output=True)
    password = done.stdout.partition(b"\n")[0].removesuffix(b"\r")
    if done.returncode or not password:
        raise NotSent(say(ctx.language, "no_password", status=done.returncode))  # its output may be secret
    if not password.isascii():
        raise NotSent(say(ctx.language, "odd_password"))
    return password.decode()


def _connect(ctx: Context, stack: ExitStack) -> smtplib.SMTP:
    place = ctx.settings["message.host"], ctx.settings["message.port"]
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    server: smtplib.SMTP
    if ctx.settings["message.security"] == "tls":
        server = stack.enter_context(closing(smtplib.SMTP_SSL(*place, OWN_NAME, timeout=WAIT_SECONDS, context=trust)))
    else:
        server = stack.enter_context(closing(smtplib.SMTP(*place, OWN_NAME, timeout=WAIT_SECONDS)))
        server.starttls(context=trust)
    server.ehlo_or_helo_if_needed()
    return server


def _log_in(ctx: Context, server: smtplib.SMTP, user: str, password: str) -> None:
    try:
        server.login(user, password)
    except (smtplib.SMTPAuthenticationError, smtplib.SMTPServerDisconnected) as error:
        # Some servers hang up on a wrong password. Their words are left out, since they may quote it.
        if isinstance(error.__context__, TimeoutError):
            raise
        if ctx.settings["message.host"].lower().endswith(OAUTH_ONLY):
            raise NotSent(say(ctx.language, "oauth_only", user=user)) from error
        raise NotSent(say(ctx.language, "login_refused", user=user)) from error


def _require_ok(answer: tuple[int, bytes]) -> None:
    if answer[0] // 100 != 2:
        raise smtplib.SMTPResponseException(*answer)


def _reason(ctx: Context, error: Exception) -> str:
    server = f"{ctx.settings['message.host']}:{ctx.settings['message.port']}"
    match error:
        case ssl.SSLCertVerificationError():
            return say(ctx.language, "untrusted", server=server, detail=error.verify_message)
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=words):
            text = words.decode(errors="replace") if isinstance(words, bytes) else words
            return say(ctx.language, "refused", server=server, detail=f"{code} {text}")
        case smtplib.SMTPNotSupportedError() | ssl.SSLError():
            return say(ctx.language, "mismatched", server=server, detail=str(error).rstrip("."))
    return say(ctx.language, "unreachable", server=server, detail=error)
