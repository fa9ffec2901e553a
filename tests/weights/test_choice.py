import os
import subprocess
import sys

import pytest

from assistant import weights
from assistant.errors import AssistantError, UsageError
from assistant.settings import Settings
from assistant.weights import catalogue, choice, store
from assistant.weights.installation import install, remove


def resolve(reporter, spec=None):
    return weights.resolve(spec, Settings.load(), reporter)


def test_the_first_run_names_model_size_and_terms(hub, gemma, reporter):
    model = resolve(reporter)
    assert (model.label, model.dialect, model.planner) == ("functiongemma-270m:q8_0", "functiongemma", "guided")
    assert model.digest == store.sha256(gemma)
    [note] = reporter.notes
    assert all(part in note for part in (model.label, " MB", "Gemma", "Read the terms."))


@pytest.mark.parametrize("status", [401, 403])
def test_a_refused_first_run_takes_granite_and_then_leaves_the_hub_alone(hub, reporter, status):
    hub.faults = [status]
    model = resolve(reporter)
    assert model.label == "granite-4.0-350m:q8_0"
    assert f"HTTP {status}" in reporter.notes[1] and "Taking granite-4.0-350m" in reporter.notes[1]
    hub.requests.clear()
    assert resolve(reporter) == model
    assert hub.requests == []


@pytest.mark.parametrize("switched_off", [True, False])
def test_with_no_network_the_message_says_how_to_import(hub, reporter, monkeypatch, switched_off):
    monkeypatch.setenv("ASSISTANT_OFFLINE", str(int(switched_off)))
    if not switched_off:
        hub.close()
    with pytest.raises(AssistantError, match="assistant models import FILE"):
        resolve(reporter)
    assert hub.requests == []


def test_the_hubs_faults_name_their_likely_causes(hub, reporter):
    hub.faults = [401]
    with pytest.raises(AssistantError, match=r"mistyped.*HF_TOKEN"):
        resolve(reporter, "functiongemma-270m")
    hub.close()
    with pytest.raises(AssistantError, match=r"mainland China.*HF_ENDPOINT"):
        resolve(reporter)


def test_the_option_comes_before_the_setting_and_that_before_the_default(hub, reporter, configure):
    assert resolve(reporter, "granite-4.0-350m") == resolve(reporter)
    assert resolve(reporter, "FunctionGemma-270M:Q8_0") == resolve(reporter)
    configure('[model]\nname = "granite-4.0-350m:bf16"')
    assert resolve(reporter).label == "granite-4.0-350m:bf16"
    assert resolve(reporter, "functiongemma-270m").label == "functiongemma-270m:q8_0"


def test_an_installed_model_is_resolved_without_heavy_imports(hub, reporter):
    resolve(reporter)
    code = (
        "import sys; from assistant import reporting, settings, weights;"
        "print(weights.resolve(None, settings.Settings.load(), reporting.Silent()).label,"
        "*{'numpy', 'gguf', 'httpx', 'llama_cpp', 'filelock'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "functiongemma-270m:q8_0\n"


def test_a_truncated_model_is_reported_and_not_fetched_unasked(hub, reporter):
    os.truncate(resolve(reporter).path, 100)
    with pytest.raises(AssistantError, match=r"damaged.*models download functiongemma-270m:q8_0"):
        resolve(reporter)
    assert len(hub.requests) == 1


def test_bytes_overwritten_in_a_model_are_noticed_and_a_download_mends_them(hub, reporter):
    model = resolve(reporter)
    assert resolve(reporter) == model
    with model.path.open("r+b") as file:
        file.seek(model.size // 2)
        file.write(bytes(4096))
    with pytest.raises(AssistantError, match="damaged"):
        resolve(reporter)
    assert install(model.label, reporter) == resolve(reporter) == model


def test_a_model_that_was_not_touched_is_not_hashed_again(hub, reporter, monkeypatch):
    assert resolve(reporter) == resolve(reporter)
    monkeypatch.delattr(store, "sha256")
    assert resolve(reporter).label == "functiongemma-270m:q8_0"


def test_a_config_file_that_sets_the_adapter_still_loads(hub, reporter, configure):
    configure("[model]\nadapter = false\nname = 'granite-4.0-350m'")
    assert resolve(reporter).name == "granite-4.0-350m"


@pytest.mark.parametrize("spec", ["nonesuch", "granite-4.0-350m:q9", "granite-4.0-350m:", "../model", "*"])
def test_an_unknown_name_is_a_usage_error(reporter, spec):
    with pytest.raises(UsageError):
        resolve(reporter, spec)


def test_other_levels_come_from_the_best_source(hub, reporter):
    best, low = (resolve(reporter, f"granite-4.0-350m:{level}") for level in ("bf16", "q4_k_m"))
    assert (low.origin, best.base) == ("quantized here from bf16", low.base)
    assert low.size < resolve(reporter, "granite-4.0-350m:q8_0").size < best.size
    remove(low.label, reporter)
    remove(best.label, reporter)
    hub.requests.clear()
    assert install(low.label, reporter).origin == "quantized here from q8_0"
    assert hub.requests == []


def test_caches_belong_to_one_file_and_the_least_recently_used_go(hub, reporter, configure):
    model = resolve(reporter, "granite-4.0-350m")
    folders = [weights.cache_dir(model), weights.cache_dir(resolve(reporter, "granite-4.0-350m:q4_k_m"))]
    assert folders[0] != folders[1]
    files = [folders[age % 2] / f"prefix-{age}" for age in range(4)]
    for used, file in enumerate(files):
        file.write_bytes(bytes(400_000))
        os.utime(file, (used, used))
    configure("[model]\ncache_mb = 1")
    weights.trim_caches(Settings.load(), keep=[files[0]])
    assert [file.exists() for file in files] == [True, False, False, True]
    remove(model.label, reporter)
    assert [folder.exists() for folder in folders] == [False, True]


def test_every_shipped_download_is_pinned():
    models = catalogue.load()
    assert len({tuple(models[name].levels) for name in choice.ORDER}) == 1
    for model in models.values():
        files = [entry for entry in (*model.levels.values(), *model.checkpoint.values()) if entry.file]
        assert len(model.revision) == 40 and files and all(entry.sha256 and entry.size for entry in files)


def test_a_users_entry_needs_no_hash(hub, home, gemma, reporter):
    entry = '["mine-0.1b"]\r\ndialect = "qwen3"\r\nrepository = "a/b"\r\nlevels.f32.file = "gemma.gguf"'
    (home / "catalogue.toml").write_bytes(entry.encode("utf-8-sig"))
    model = resolve(reporter, "mine-0.1b")
    assert (model.label, model.planner, model.digest) == ("mine-0.1b:f32", "open", store.sha256(gemma))


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ('dialect = "qwen3"', "lacks levels"),
        ('dialect = "klingon"\nlevels.q8_0.file = "f"', "dialect to be one of"),
        ('dialect = "qwen3"\nlevels.q8_0.flie = "f"', "unknown key flie"),
        ('dialect = "qwen3"\nlevels.q8_0 = "f"', "where a table belongs"),
        ('dialect = "qwen3"\nlevels.q8_0.size = "big"', "type int"),
        ('dialect = "qwen3"\nlevels.q8_0 = {file = "f", sha256 = "abc"}', "hexadecimal"),
        ('dialect = "qwen3"\nlevels = {q8_0 = {}, q4_0.file = "f"}', "file for the level q8_0"),
    ],
)
def test_a_faulty_entry_is_named(home, keys, fault):
    home.mkdir()
    (home / "catalogue.toml").write_text(f'[mine]\nrepository = "a/b"\n{keys}')
    with pytest.raises(UsageError, match=rf"catalogue.toml: \[mine\] .*{fault}"):
        catalogue.load()
