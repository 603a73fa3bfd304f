"""Folders under `HF_ASSETS_CACHE`. An entry is named by all that made it, and never changes."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path


def weights_digest(model: torch.nn.Module) -> bytes:
    digest = hashlib.sha256()
    for weight in model.parameters():
        digest.update(weight.detach().cpu().contiguous().numpy().data)
    return digest.digest()


def cached_folder(kind: str, key: Iterable[bytes], build: Callable[[Path], None]) -> Path:
    """The entry for `key`. `build` must make the folder that it is given appear whole or not at all."""
    name = hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in key)).hexdigest()[:32]
    entry = cached_assets_path("stylex", "models", kind) / name
    if not entry.exists():
        with FileLock(entry.with_suffix(".lock")):
            if not entry.exists():
                build(entry)
    return entry
