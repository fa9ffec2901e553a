"""A real SMTP server on loopback, with a certificate of its own."""

import email
import email.policy
import socket
import ssl
from contextlib import ExitStack

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

CONTACTS = """[message.contacts]
"Ann Lee" = "lee@example.org"
"Ann Wu" = "wu@example.org"
Piet = "piet@example.org"
"妈妈" = "ma@example.org"
"""


class Postbox:
    def __init__(self):
        self.envelopes, self.logins = [], []
        self.fault = ""

    @property
    def messages(self):
        return [email.message_from_bytes(each.content, policy=email.policy.default) for each in self.envelopes]

    def authenticate(self, server, session, envelope, mechanism, data):
        self.logins.append((data.login, data.password))
        if self.fault == "hang up at login":
            server.transport.abort()
        return AuthResult(success=data.password == b"open sesame", handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.fault == "no such user":
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.fault == "full":
            return "452 full"
        self.envelopes.append(envelope)
        if self.fault == "hang up":
            server.transport.abort()
        return "250 OK"


class AnyPort(Controller):
    def _trigger_server(self):
        self.port = self.server.sockets[0].getsockname()[1]
        super()._trigger_server()


@pytest.fixture
def set_up(configure, monkeypatch):
    def write(port, more=""):
        monkeypatch.setenv("ASSISTANT_OFFLINE", "0")
        configure(f'[message]\nhost = "127.0.0.1"\nport = {port}\nsender = "Me <me@example.org>"\n{more}\n{CONTACTS}')

    return write


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def smtp(set_up, monkeypatch, tmp_path):
    """Starts a server, points the settings at it, and gives its Postbox."""

    def start(security="starttls", *, password="echo open sesame", name="127.0.0.1", trusted=True):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        options = {
            "starttls": {"tls_context": context, "require_starttls": True},
            "tls": {"ssl_context": context, "auth_require_tls": False},
            "plain": {"auth_require_tls": False},
        }[security]
        box = Postbox()
        options |= {"server_hostname": "localhost", "authenticator": box.authenticate}
        server = AnyPort(box, "127.0.0.1", 0, ready_timeout=60, **options)
        server.start()
        stack.callback(server.stop)
        chosen = "tls" if security == "tls" else "starttls"
        set_up(server.port, f'security = "{chosen}"\npassword_command = "{password}"')
        return box

    with ExitStack() as stack:
        yield start
