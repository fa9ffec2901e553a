"""A model as the planners use it."""

from pathlib import Path

from assistant.inference.binding import RELEASE
from assistant.inference.dialect import DIALECTS
from assistant.inference.engine import Engine
from assistant.inference.tokenizer import Tokenizer
from assistant.reporting import Reporter
from assistant.settings import Settings
from assistant.storage import cache

Tokens = tuple[int, ...]


class Model:
    def __init__(self, path: Path, dialect: str, cache_dir: Path, settings: Settings, reporter: Reporter) -> None:
        """`cache_dir` is a folder that belongs to this very file."""
        self.cache_dir = cache_dir
        self.engine = Engine(path, settings, reporter)
        try:
            self.tokenizer = Tokenizer(self.engine, DIALECTS[dialect])
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.engine.close()

    def enter(self, prefix: Tokens) -> None:
        """Have the tape at the end of the prefix, from disk if the model has read it before."""
        tape = self.engine.tape
        if tape.shared_length(prefix) == len(prefix):
            return
        file = cache.cache_file(self.cache_dir, "prefix", RELEASE, self.engine.device, prefix)
        if not ((snapshot := cache.load(file)) and tape.restore(snapshot, prefix)):
            tape.forget()
            tape.read(prefix)
            cache.save(file, tape.snapshot())
        cache.mark_used(file)
