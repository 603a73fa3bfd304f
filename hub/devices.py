"""Where a process runs."""

import os
from typing import Any

import torch


def check_device(device: str | int | torch.device | None) -> torch.device | None:
    if device is None:
        return None
    try:
        return torch.empty(0, device="cpu" if device == -1 else device).device
    except (RuntimeError, AssertionError, ImportError):
        raise ValueError(f"The device {device!r} is not available here. Use cpu, or leave it out.") from None


def process_state() -> Any:
    """Accelerate's state. Ranks on a CPU find each other only if it is told that they are on one."""
    from accelerate import PartialState

    return PartialState(cpu=os.environ.get("ACCELERATE_USE_CPU", "").lower() in ("1", "true"))
