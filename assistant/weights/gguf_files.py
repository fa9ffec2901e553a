"""Reading and writing GGUF files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
import numpy.typing as npt
from gguf import GGMLQuantizationType as TensorType

from assistant.errors import AssistantError

Floats = npt.NDArray[np.float32]


class Tensor(NamedTuple):
    name: str
    data: npt.NDArray[Any]  # as it is stored
    type: TensorType


class _Reader(gguf.GGUFReader):
    def _get(self, offset: int, dtype: npt.DTypeLike, count: int = 1, override_order: Any = None) -> npt.NDArray[Any]:
        # Several times faster over a large vocabulary, and it fails at the end of a damaged file instead of looping.
        return np.frombuffer(self.data, dtype, int(count), int(offset))


def read(path: Path) -> gguf.GGUFReader:
    try:
        return _Reader(path)
    except (ValueError, LookupError, OverflowError) as error:
        raise AssistantError("This is not a GGUF model file, or it is damaged or incomplete.") from error


def encode(name: str, weights: Floats, kind: TensorType) -> Tensor:
    """Vectors stay at full precision, as llama.cpp requires."""
    kind = kind if weights.ndim > 1 else TensorType.F32
    return Tensor(name, gguf.quantize(weights, kind), kind)


def write(path: Path, metadata: gguf.GGUFWriter, tensors: Iterable[Tensor]) -> None:
    """Write a model in one step, from a `GGUFWriter(None, architecture)` that holds its metadata."""
    for tensor in tensors:
        metadata.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.type)
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        metadata.write_header_to_file(temporary)
        metadata.write_kv_data_to_file()
        metadata.write_tensors_to_file()
        metadata.close()
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        metadata.close()
        temporary.unlink(missing_ok=True)
