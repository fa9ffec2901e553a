"""Installs a GGUF that the user brings, from disk or from a hub repository."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import gguf

from assistant.errors import AssistantError, UsageError
from assistant.reporting import Reporter
from assistant.weights import catalogue, gguf_files, hub, names, store
from assistant.weights.installation import from_catalogue
from assistant.weights.store import Installed

CHUNK_BYTES = 4 << 20
# The tokens by which each dialect is known; the first that fits is taken.
SIGNATURES: dict[names.Dialect, set[str]] = {
    "functiongemma": {"<start_of_turn>", "<start_function_call>", "<escape>"},
    "granite": {"<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>"},
    "qwen-instruct": {"<|im_start|>", "<tool_call>", "</tool_call>"},
    "smollm2": {"<|im_start|>", "<jupyter_code>", "<issue_start>", "<filename>"},
    "chatml-json": {"<|im_start|>", "<|im_end|>"},
    "gemma-json": {"<bos>", "<start_of_turn>", "<end_of_turn>"},
}
REASONS = "enable_thinking"  # only its chat template tells a Qwen that reasons from one that does not

Check = Callable[[Path], None]  # raises AssistantError when the file does not load


@dataclass(frozen=True)
class _Header:
    dialect: names.Dialect
    level: str
    token_bytes: int


def import_file(path: Path, name: str | None, check: Check, reporter: Reporter) -> Installed:
    """Install a copy of the file."""
    if not path.is_file():
        raise UsageError(f"{path} is not a file. For a model on the hub, give its repository and then the file's name.")
    name, header = _own_name(name), _inspect(path, str(path))
    with store.workspace(reporter) as folder:
        size = path.stat().st_size
        store.require_space(size)
        with path.open("rb") as source, (folder / "copy").open("wb") as copy:
            while chunk := source.read(CHUNK_BYTES):
                copy.write(chunk)
                reporter.progress(f"Copying {path.name}", copy.tell(), size)
        return _admit(folder / "copy", path.name, name, header, check)


def import_from_hub(
    repository: str, file: str, revision: str, name: str | None, check: Check, reporter: Reporter
) -> Installed:
    """Download the file, check it against the hash that the hub states, and install it."""
    name, source = _own_name(name), hub.Repository(repository, revision, reporter)
    pinned = source.pin(catalogue.File(file))
    downloads = store.downloads_dir(name or _name_from(file))
    reporter.note(f"Getting {file} ({names.size_text(pinned.size)}) from {repository}, whose page gives the licence.")
    with store.workspace(reporter) as folder:
        store.require_space(pinned.size - hub.held(pinned, downloads))
        staged = source.download(pinned, downloads).rename(folder / "download")
        return _admit(staged, file, name, _inspect(staged, file), check)


def _own_name(name: str | None) -> str | None:
    if name is None:
        return None
    bare, level = names.parse(name)
    if level:
        raise UsageError("Give the name without a level: that is read from the file.")
    return bare


def _name_from(file: str) -> str:
    stem = re.sub(r"[._-](b?f\d\d|i?q\d\w*)$", "", Path(file).stem.lower())
    name = re.sub(r"[^a-z0-9._]+", "-", stem)[:60].strip("._-") or "model"
    return f"{name}-imported" if name in catalogue.load() else name


def _inspect(path: Path, shown: str) -> _Header:
    try:
        fields = gguf_files.read(path).fields

        def number(key: str, default: int = 0) -> int:
            field = fields.get(f"{fields['general.architecture'].contents()}.{key}")
            return int(field.contents(0)) if field else default

        listed = [token for token in fields[gguf.Keys.Tokenizer.LIST].contents() if token]
        if len(tokens := set(listed)) < len(listed):
            raise ValueError("a token is repeated, at which llama.cpp would abort the process")
        template = fields.get(gguf.Keys.Tokenizer.CHAT_TEMPLATE)
        reasons = template is not None and REASONS in template.contents()
        heads = number("attention.head_count", 1)
        head_size = number("attention.key_length", number("embedding_length") // heads)
        # A key and a value, of two bytes an element.
        token_bytes = 4 * number("block_count") * number("attention.head_count_kv", heads) * head_size
        file_type = fields[gguf.Keys.General.FILE_TYPE].contents() if gguf.Keys.General.FILE_TYPE in fields else None
    except (AssistantError, LookupError, ValueError, TypeError, ZeroDivisionError) as error:
        raise AssistantError(f"{shown} is not a GGUF model, or it is damaged or incomplete.") from error
    dialect = next((dialect for dialect, signature in SIGNATURES.items() if signature <= tokens), None)
    if dialect is None:
        raise AssistantError(f"{shown} lacks the tokens of the known dialects: {', '.join(SIGNATURES)}.")
    level = next((kind.name.partition("_")[2].lower() for kind in gguf.LlamaFileType if kind == file_type), "")
    return _Header("qwen3" if dialect == "qwen-instruct" and reasons else dialect, level or "unknown", token_bytes)


def _admit(staged: Path, file: str, name: str | None, header: _Header, check: Check) -> Installed:
    digest = store.sha256(staged)
    model = _recognise(staged, digest) or Installed(
        name=_name_from(file),
        level=header.level,
        path=staged,
        digest=digest,
        dialect=header.dialect,
        planner=names.default_planner(header.dialect),
        base=f"sha256-{digest[:16]}",
        size=staged.stat().st_size,
        origin=store.IMPORTED,
        token_bytes=header.token_bytes,
    )
    if name and name != model.name:
        if name in catalogue.load():
            raise UsageError(f"{file} is not the catalogue's {name}. Choose another --name.")
        model = replace(model, name=name)
    present = store.find(model.name, model.level)
    if present and present.verify():
        if present.base == model.base:
            return present
        raise UsageError(f"Another file is installed as {model.label}. Remove it first, or choose a --name.")
    try:
        check(staged)
    except AssistantError as error:
        raise AssistantError(f"{file} does not load, so it was not installed. {_reason(error, staged)}") from error
    return store.publish(model)


def _reason(error: AssistantError, staged: Path) -> str:
    """Advice about the copy would be of no use, as it is gone."""
    return "It is damaged, or memory is short." if str(staged) in str(error) else str(error)


def _recognise(staged: Path, digest: str) -> Installed | None:
    for model in catalogue.load().values():
        for level, entry in model.levels.items():
            if entry.sha256 == digest:
                return from_catalogue(model, level, staged, store.IMPORTED, digest)
    return None
