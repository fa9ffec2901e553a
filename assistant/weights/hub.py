"""Downloads from the model hub that resume, and that are checked before they are handed over."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import httpx

from assistant import environment, network
from assistant.errors import AssistantError, Transient, UsageError
from assistant.reporting import Reporter
from assistant.storage import make_private_dir
from assistant.weights import store
from assistant.weights.catalogue import File

DEFAULT_ENDPOINT = "https://huggingface.co"
RETRY_SECONDS = (0.5, 2.0)  # after each try in a row that brought nothing
LONGEST_WAIT_SECONDS = 30
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class Refused(AssistantError):
    """The hub answers, but does not give this file."""


class Unreachable(AssistantError):
    """There is no network."""


class _Busy(Transient):
    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"HTTP {response.status_code}")
        wait = response.headers.get("retry-after", "")
        self.seconds = int(wait) if wait.isdecimal() else 0


class Repository:
    """One revision of a hub repository. It connects only when there is something to fetch."""

    def __init__(self, name: str, revision: str, reporter: Reporter) -> None:
        if not _REPOSITORY.fullmatch(name):
            raise UsageError(f"{name!r} is not a hub repository such as OWNER/NAME.")
        self._name, self._revision, self._reporter = name, revision, reporter
        self._endpoint = (os.environ.get("HF_ENDPOINT") or DEFAULT_ENDPOINT).rstrip("/")

    def pin(self, wanted: File) -> File:
        """The file with its size and hash, which the hub is asked for where they are not known."""
        if wanted.sha256 and wanted.size:
            return wanted
        stated: dict[str, str] = {}

        def ask(client: httpx.Client) -> None:
            response = client.head(self._url(wanted), headers=_headers())
            self._check(response)
            # The hub states them in its redirect; the store behind it has tags of its own.
            for answer in [response, *response.history]:
                stated.update(answer.headers)

        self._persist(ask, lambda: 0)
        digest = wanted.sha256 or stated.get("x-linked-etag", stated.get("etag", "")).removeprefix("W/").strip('"')
        size = stated.get("x-linked-size", stated.get("content-length", ""))
        if not (re.fullmatch("[0-9a-f]{64}", digest) and size.isdecimal()):
            raise AssistantError(f"The hub states no SHA-256 and size for {wanted.file}, so it cannot be checked.")
        return File(wanted.file, int(size), digest)

    def download(self, wanted: File, folder: Path) -> Path:
        """Fetch a pinned file into `folder`, going on from where an earlier run stopped."""
        make_private_dir(folder)
        part = folder / wanted.sha256
        if held(wanted, folder) < wanted.size:
            self._persist(lambda client: self._fetch(client, wanted, part), lambda: held(wanted, folder))
        if store.sha256(part) != wanted.sha256:
            part.unlink()
            raise AssistantError(f"{wanted.file} arrived with the wrong SHA-256, and was deleted. Try again.")
        return part

    def _url(self, wanted: File) -> str:
        if any(step in {"", ".", ".."} for step in [self._revision, *wanted.file.split("/")]):
            raise UsageError(f"{wanted.file!r} at {self._revision!r} is not a file of a repository.")
        return f"{self._endpoint}/{self._name}/resolve/{quote(self._revision, safe='')}/{quote(wanted.file)}"

    def _persist(self, attempt: Callable[[httpx.Client], None], reached: Callable[[], int]) -> None:
        """Try again for as long as tries get further, and a few times when they do not."""
        if environment.offline():
            raise Unreachable("The network is switched off by ASSISTANT_OFFLINE.")
        furthest, waits = reached(), iter(RETRY_SECONDS)
        with network.client() as client:
            while True:
                try:
                    return attempt(client)
                except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
                    raise UsageError(f"HF_ENDPOINT is not a web address: {error}") from error
                except (httpx.RequestError, Transient) as error:
                    if reached() > furthest:
                        furthest, waits = reached(), iter(RETRY_SECONDS)
                        continue
                    wait, asked = next(waits, None), error.seconds if isinstance(error, _Busy) else 0
                    if wait is None or asked > LONGEST_WAIT_SECONDS:
                        raise _final(error, furthest) from error
                    time.sleep(max(wait, asked))

    def _fetch(self, client: httpx.Client, wanted: File, part: Path) -> None:
        start = held(wanted, part.parent)
        if start == wanted.size:
            return
        headers = _headers() | ({"Range": f"bytes={start}-"} if start else {})
        with client.stream("GET", self._url(wanted), headers=headers) as response:
            self._check(response)
            if response.status_code != httpx.codes.PARTIAL_CONTENT:
                start = 0
            # A sign-in page in its place must not cost what has been fetched.
            if response.headers.get("content-length") not in {None, str(wanted.size - start)}:
                raise AssistantError(f"The hub offers {wanted.file} at the wrong size. Check HF_ENDPOINT and proxies.")
            with part.open("ab" if start else "wb", buffering=0) as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    self._reporter.progress(f"Downloading {wanted.file}", file.tell(), wanted.size)
                    if file.tell() > wanted.size:
                        break  # and the hash is wrong
                if file.tell() < wanted.size:
                    raise Transient("the connection closed early")

    def _check(self, response: httpx.Response) -> None:
        status = response.status_code
        if status == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
            raise _Busy(response)
        if status == httpx.codes.NOT_FOUND:
            raise Refused(f"The hub has no such file in {self._name} (HTTP 404).")
        if status == httpx.codes.UNAUTHORIZED:  # which is also its answer for a repository that does not exist
            raise Refused(f"The hub refused {self._name} (HTTP 401): it is mistyped, or needs a valid HF_TOKEN.")
        if not response.is_success:
            raise Refused(f"The hub refused {self._name} (HTTP {status}); it may need a valid HF_TOKEN.")


def held(wanted: File, folder: Path) -> int:
    """How much of the file has been fetched."""
    part = folder / wanted.sha256
    return part.stat().st_size if part.exists() else 0


def _headers() -> dict[str, str]:
    """httpx drops the token when a redirect leads to another host."""
    token = os.environ.get("HF_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise UsageError("HF_TOKEN has characters that no token has. Copy it again.")
    return {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {token}"} if token else {})


def _final(error: Exception, fetched: int) -> AssistantError:
    cause = str(error) or type(error).__name__
    if isinstance(error, _Busy):
        return Transient(f"The hub is busy ({cause}). Try again later.")
    if fetched:
        return Transient(f"The download stopped ({cause}). Run the command again, and it goes on from there.")
    return Unreachable(
        f"The hub cannot be reached ({cause}). Where it is blocked, as in mainland China, set HF_ENDPOINT to a mirror."
    )
