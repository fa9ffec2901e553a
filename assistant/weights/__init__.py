"""Model files: which there are, which one is used, and how they get here. These names import nothing heavy."""

from assistant.weights.caches import cache_dir, trim_caches
from assistant.weights.choice import in_use, resolve, with_planner
from assistant.weights.store import Installed

__all__ = ["Installed", "cache_dir", "in_use", "resolve", "trim_caches", "with_planner"]
