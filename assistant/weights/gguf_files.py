"""Reading and writing GGUF files."""

import os
from collections.abc import Iterable, Mapping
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


def values(tensor: gguf.ReaderTensor) -> Floats:
    """A stored tensor of any type, with one row for each output."""
    return gguf.dequantize(tensor.data, tensor.tensor_type)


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


def rewrite(
    source: gguf.GGUFReader, target: Path, replacements: Mapping[str, Floats], kind: TensorType | None = None
) -> None:
    """Copy a model with all its metadata, and new values for some tensors.

    Those are stored as `kind`, or else in the type that they had. K-quants cannot be written, and become Q8_0.
    """
    shapes = {tensor.name: tuple(reversed(tensor.shape.tolist())) for tensor in source.tensors}
    if misfits := [name for name, weights in replacements.items() if shapes.get(name) != weights.shape]:
        raise AssistantError(f"The model has no tensor {misfits[0]} of the shape {replacements[misfits[0]].shape}.")
    metadata = gguf.GGUFWriter(None, source.fields[gguf.Keys.General.ARCHITECTURE].contents())
    metadata.data_alignment = int(source.alignment)
    for key, field in source.fields.items():
        # The writer cannot write an empty array, which means the same as none.
        if field.data and key != gguf.Keys.General.ARCHITECTURE and not key.startswith("GGUF."):
            metadata.add_key_value(key, field.contents(), *field.types[:2])

    def tensor_for(old: gguf.ReaderTensor) -> Tensor:
        if old.name not in replacements:
            return Tensor(old.name, old.data, old.tensor_type)
        try:
            return encode(old.name, replacements[old.name], old.tensor_type if kind is None else kind)
        except NotImplementedError:
            return encode(old.name, replacements[old.name], TensorType.Q8_0)

    write(target, metadata, map(tensor_for, source.tensors))
