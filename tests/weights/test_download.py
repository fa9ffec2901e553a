import shutil
import subprocess

import pytest

from assistant.errors import AssistantError, UsageError
from assistant.weights import store
from assistant.weights.installation import install, remove
from support import COMMAND, run

GEMMA = "functiongemma-270m"


def start_download():
    command = [COMMAND, "models", "download", GEMMA]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def leave_half(hub, reporter):
    hub.faults = ["cut", 503, 503, 503]
    with pytest.raises(AssistantError):
        install(GEMMA, reporter)
    assert store.installed() == []
    hub.requests.clear()


def test_a_cut_connection_goes_on_in_the_same_run(hub, gemma, reporter):
    hub.faults = ["cut"] * 5
    assert install(GEMMA, reporter).path.read_bytes() == gemma.read_bytes()
    assert hub.requests[1].range == f"bytes={gemma.stat().st_size // 2}-"
    assert reporter.steps[-1][1:] == (gemma.stat().st_size,) * 2


@pytest.mark.parametrize("faults", [[], ["ignore range"]])
def test_a_later_run_goes_on_or_starts_over(hub, gemma, reporter, faults):
    leave_half(hub, reporter)
    hub.faults = faults
    assert install(GEMMA, reporter).path.read_bytes() == gemma.read_bytes()
    assert [request.range for request in hub.requests] == [f"bytes={gemma.stat().st_size // 2}-"]


def test_a_sign_in_page_does_not_cost_the_fetched_half(hub, reporter):
    leave_half(hub, reporter)
    hub.faults = ["sign-in page"]
    with pytest.raises(AssistantError, match="wrong size"):
        install(GEMMA, reporter)
    install(GEMMA, reporter)
    assert hub.requests[1].range == hub.requests[0].range is not None


def test_the_token_does_not_follow_a_redirect(hub, other_host, reporter, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up\n")
    hub.redirect_to, other_host.faults = other_host, ["cut"]
    assert install(GEMMA, reporter).verify()
    assert {request.token for request in hub.requests} == {"Bearer made-up"}
    assert {request.token for request in other_host.requests} == {None}
    assert other_host.requests[1].range


def test_a_garbled_token_is_not_shown(hub, reporter, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made\nup")
    with pytest.raises(UsageError, match="HF_TOKEN") as caught:
        install(GEMMA, reporter)
    assert "made" not in str(caught.value)


def test_a_proxy_is_used(hub, other_host, reporter, monkeypatch):
    monkeypatch.setenv("http_proxy", other_host.url)
    monkeypatch.setenv("no_proxy", "")
    install(GEMMA, reporter)
    assert (len(hub.requests), len(other_host.requests)) == (0, 1)


def test_a_wrong_hash_installs_nothing_and_the_next_run_starts_afresh(hub, reporter):
    hub.faults = ["corrupt"]
    with pytest.raises(AssistantError, match="wrong SHA-256"):
        install(GEMMA, reporter)
    assert store.installed() == []
    assert install(GEMMA, reporter).verify()


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_refusal_of_a_named_model_is_final(hub, status):
    hub.faults = [status]
    result = run("models", "download", GEMMA)
    assert (result.returncode, result.stdout, len(hub.requests)) == (1, "", 1)
    assert f"HTTP {status}" in result.stderr.splitlines()[-1]


def test_a_busy_hub_is_tried_a_few_times(hub, reporter):
    hub.faults = [429] * 5
    with pytest.raises(AssistantError, match=r"busy \(HTTP 429\)"):
        install(GEMMA, reporter)
    assert install(GEMMA, reporter).verify()


def test_free_disk_is_checked_first(hub, home, reporter):
    size = 2 * shutil.disk_usage(home).total
    (home / "catalogue.toml").write_text(
        f'[huge]\ndialect = "qwen3"\nrepository = "a/b"\nlevels.f16 = {{file="f", size={size}, sha256="{"0" * 64}"}}'
    )
    with pytest.raises(AssistantError, match="Make room"):
        install("huge", reporter)
    assert hub.requests == []


def test_two_downloads_at_once_fetch_the_file_once(hub):
    hub.faults = ["stall"]
    first = start_download()
    assert hub.stalled.wait(60)
    second = start_download()
    assert "Waiting" in second.stderr.readline()
    hub.resume.set()
    assert first.communicate()[0] == second.communicate()[0]
    assert (first.returncode, second.returncode, len(hub.requests)) == (0, 0, 1)


def test_a_killed_download_is_not_installed_and_goes_on(hub, reporter):
    hub.faults = ["stall"]
    with start_download() as process:
        next(line for line in process.stderr if line.startswith("Downloading"))
        process.kill()
    assert store.installed() == []
    assert install(GEMMA, reporter).verify()
    assert hub.requests[-1].range


@pytest.mark.parametrize(
    ("spec", "task"), [(GEMMA, "Downloading"), ("granite-4.0-350m", "Converting"), (f"{GEMMA}:q4_0", "Quantizing")]
)
def test_the_reporter_can_cancel(hub, models, reporter, spec, task):
    class Cancelling(type(reporter)):
        def progress(self, current, done, total):
            if current.startswith(task) and done:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install(spec, Cancelling())
    assert not (models / "scratch").exists()
    before = store.installed()
    assert install(spec, reporter) not in before


def test_download_repairs_a_damaged_file(hub, gemma, reporter):
    path = install(GEMMA, reporter).path
    path.write_bytes(bytes(path.stat().st_size))
    assert install(GEMMA, reporter).path.read_bytes() == gemma.read_bytes()


def test_an_unfinished_download_can_be_removed(hub, models, reporter):
    leave_half(hub, reporter)
    remove(GEMMA, reporter)
    assert sum(path.stat().st_size for path in models.rglob("*") if path.is_file()) < 1000
