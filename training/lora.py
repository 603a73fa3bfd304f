"""Putting peft's LoRA on a model, and taking it off again."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model

from .recipe import Lora


def add_lora(model: Any, lora: Lora | None, heads: Sequence[str] = ()) -> Any:
    """LoRA on every linear layer. `heads` are trained in full: peft would leave them frozen."""
    if lora is None:
        return model
    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and name not in heads and not name.endswith("lm_head")
    ]
    config = LoraConfig(r=lora.r, lora_alpha=lora.lora_alpha, target_modules=targets, modules_to_save=list(heads))
    return get_peft_model(model, config)


def merged(model: Any) -> Any:
    """The plain model, for inference. With LoRA it is a copy, and training can go on."""
    return copy.deepcopy(model).merge_and_unload() if isinstance(model, PeftModel) else model


def adapter_weights(model: PeftModel) -> dict[str, torch.Tensor]:
    """The trained weights under the plain model's names, as `hub.adapters` stores them."""
    return {
        name.removeprefix("base_model.model.").replace(".modules_to_save", "").replace(".default", ""): weight.detach()
        for name, weight in model.named_parameters()
        if weight.requires_grad
    }
