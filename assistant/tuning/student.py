"""A GGUF model in torch with LoRA layers added, and those layers written back as a GGUF adapter."""

import io
from collections.abc import Collection
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

import gguf
import peft
import torch
import transformers

from assistant.errors import AssistantError
from assistant.tuning.lessons import Pack
from assistant.weights import gguf_files
from assistant.weights.convert import interleave_heads

RANK, ALPHA = 16, 16
ARCHITECTURES = {"llama": "llama", "gemma3_text": "gemma3"}  # the name in transformers, and in GGUF


class Student:
    def __init__(self, path: Path, seed: int) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        torch.manual_seed(seed)
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        with redirect_stderr(io.StringIO()):  # its GGUF reader has a progress bar with no switch
            loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
                path.parent, gguf_file=path.name, dtype=torch.float32, local_files_only=True
            )
        self._config = loaded.config
        if self._config.model_type not in ARCHITECTURES:
            raise AssistantError(f"Only Gemma 3 and Llama-shaped models can be tuned, not {self._config.model_type}.")
        options = peft.LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules="all-linear")
        self.network: Any = peft.inject_adapter_in_model(options, loaded).to(self.device)
        self.parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]

    def states(self, pack: Pack) -> torch.Tensor:
        """The last hidden state at each place of the pack."""
        tokens, positions, segments = (
            torch.tensor(each, device=self.device) for each in (pack.tokens, pack.positions, pack.segments)
        )
        distance = positions[:, None] - positions
        visible = (distance >= 0) & ((segments[:, None] == segments) | (segments == 0))
        mask: Any = visible[None, None]
        if self._config.model_type == "gemma3_text":
            mask = {"full_attention": mask, "sliding_attention": mask & (distance < self._config.sliding_window)}
        output = self.network.model(tokens[None], attention_mask=mask, position_ids=positions[None], use_cache=False)
        states: torch.Tensor = output.last_hidden_state[0]
        return states

    def loss(self, pack: Pack, rivals: Collection[int]) -> torch.Tensor:
        """Summed over the answers' tokens.

        Grounded decoding only ever chooses among the request's own tokens and the tools' names, so only those
        compete here. That spares the whole vocabulary's logits, which are most of FunctionGemma's weights.
        """
        vocabulary = sorted({*pack.tokens, *pack.targets.values(), *rivals})
        logits = self.states(pack)[list(pack.targets)] @ self.network.lm_head.weight[vocabulary].T
        wanted = torch.tensor([vocabulary.index(token) for token in pack.targets.values()], device=self.device)
        return torch.nn.functional.cross_entropy(logits, wanted, reduction="sum")

    def write_adapter(self, path: Path) -> None:
        architecture = ARCHITECTURES[self._config.model_type]
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[architecture.upper()], self._config.num_hidden_layers)
        tensors = []
        for module_name, module in self.network.named_modules():
            if hasattr(module, "lora_A"):
                name = f"{names.get_name(module_name)}.weight"
                down, up = (each["default"].weight.numpy(force=True) for each in (module.lora_A, module.lora_B))
                if architecture == "llama" and name.endswith(("attn_q.weight", "attn_k.weight")):
                    up = interleave_heads(up, len(up) // self._config.head_dim)
                for suffix, factor in (("lora_a", down), ("lora_b", up)):
                    tensors.append(gguf_files.encode(f"{name}.{suffix}", factor, gguf.GGMLQuantizationType.F16))
        metadata = gguf.GGUFWriter(None, architecture)
        metadata.add_type(gguf.GGUFType.ADAPTER)
        metadata.add_string(gguf.Keys.Adapter.TYPE, "lora")
        metadata.add_float32(gguf.Keys.Adapter.LORA_ALPHA, ALPHA)
        gguf_files.write(path, metadata, tensors)
