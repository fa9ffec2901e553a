"""The one way out to the network."""

import os
from typing import TYPE_CHECKING

from assistant import environment
from assistant.errors import AssistantError

if TYPE_CHECKING:
    import httpx

TIMEOUT_SECONDS = 30


def client() -> "httpx.Client":
    """A client that trusts the system's certificates, uses its proxies and follows redirects."""
    import ssl

    import httpx
    import truststore

    if environment.offline():
        raise AssistantError("The network is switched off by ASSISTANT_OFFLINE.")
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # OpenSSL reads this variable itself, but the certificate stores of macOS and Windows do not.
    if extra := os.environ.get("SSL_CERT_FILE"):
        try:
            trust.load_verify_locations(extra)
        except OSError as error:
            raise AssistantError(f"SSL_CERT_FILE={extra} is not a readable certificate file: {error}") from error
    try:
        return httpx.Client(verify=trust, follow_redirects=True, timeout=TIMEOUT_SECONDS)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise AssistantError(f"The proxy set in the environment cannot be used: {error}") from error
