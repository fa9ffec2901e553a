import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest
from random_models import random_granite_checkpoint, write_random_gemma3


class Request(NamedTuple):
    method: str
    file: str
    range: str | None
    token: str | None


class Hub(ThreadingHTTPServer):
    """Serves `files` on loopback. Each GET takes the next of `faults`, a status or the name of a misbehaviour."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.requests = files, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.redirect_to = None
        self.stalled, self.resume = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.resume.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, file = self.server, self.path.rpartition("/")[2]
        hub.requests.append(Request(self.command, file, self.headers["Range"], self.headers["Authorization"]))
        fault = hub.faults.pop(0) if hub.faults and self.command == "GET" else None
        content = hub.files.get(file)
        if content is None or isinstance(fault, int):
            return self.answer(fault or 404, {"Retry-After": 0})
        stated = {"X-Linked-Etag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Linked-Size": len(content)}
        if hub.redirect_to:
            return self.answer(302, {"Location": hub.redirect_to.url + self.path, **stated})
        if fault == "sign-in page":
            content, fault = b"<html>Sign in to the hotel network</html>", "ignore range"
        if fault == "corrupt":
            content = content[:-1] + bytes([content[-1] ^ 1])
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and fault != "ignore range" else 0
        body = content[start:]
        self.answer(206 if start else 200, {"Content-Length": len(body), **stated})
        if self.command == "HEAD":
            return None
        self.wfile.write(body[: len(body) // 2])
        if fault == "stall":
            hub.stalled.set()
            hub.resume.wait()
        if fault != "cut":
            self.wfile.write(body[len(body) // 2 :])
        return None

    do_HEAD = do_GET

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class Recorder:
    def __init__(self):
        self.notes, self.steps = [], []

    def note(self, message):
        self.notes.append(message)

    def progress(self, task, done, total):
        self.steps.append((task, done, total))


@pytest.fixture
def reporter():
    return Recorder()


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """An empty models folder."""
    monkeypatch.setenv("ASSISTANT_MODELS", str(tmp_path / "models"))
    monkeypatch.delenv("HF_TOKEN", raising=False)
    return tmp_path / "models"


@pytest.fixture(scope="session")
def gemma(tmp_path_factory):
    return write_random_gemma3(tmp_path_factory.mktemp("gemma") / "Tiny-Gemma.F32.gguf")


@pytest.fixture
def hub(gemma, home, monkeypatch):
    """A hub on loopback, and a user's catalogue that puts its tiny files in place of the two default models."""
    checkpoint = random_granite_checkpoint()
    server = Hub({"gemma.gguf": gemma.read_bytes(), **checkpoint})

    def pin(file):
        return f'size = {len(server.files[file])}, sha256 = "{hashlib.sha256(server.files[file]).hexdigest()}"'

    lines = [
        "[functiongemma-270m]",
        'dialect = "functiongemma"\nrepository = "tests/gemma"\nlicence = "Gemma"\nterms = "Read the terms."',
        f'levels.q8_0 = {{ file = "gemma.gguf", {pin("gemma.gguf")} }}\nlevels.q4_0 = {{}}',
        '["granite-4.0-350m"]',
        'dialect = "granite"\nrepository = "tests/granite"\nlevels = { bf16 = {}, q8_0 = {}, q4_k_m = {} }',
        *(f'checkpoint."{file}" = {{ {pin(file)} }}' for file in checkpoint),
    ]
    home.mkdir(exist_ok=True)
    (home / "catalogue.toml").write_text("\n".join(lines))
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("ASSISTANT_OFFLINE")
    monkeypatch.setattr("assistant.weights.hub.RETRY_SECONDS", (0, 0))
    yield server
    server.close()


@pytest.fixture
def other_host(hub):
    server = Hub(hub.files)
    yield server
    server.close()
