"""Standalone model folders, which run without this package."""

from pathlib import Path
from typing import Any

from ..common_stylex import save_standalone
from ..files.atomic import atomic_folder
from .families import FAMILIES
from .records import write_json

RECORD_NAME = "training_record.json"


def save_model(
    folder: str | Path, model: Any, tokenizer: Any, record: dict[str, Any] | None = None, onnx: bool = False
) -> None:
    """Write weights, config, tokenizer and code. The folder appears whole or not at all."""
    with atomic_folder(folder) as temporary:
        save_standalone(temporary, model, tokenizer, FAMILIES[model.config.model_type].pipeline)
        if onnx:
            from .onnx_backend import write_onnx

            write_onnx(temporary / "onnx", model, tokenizer)
        if record:
            write_json(temporary / RECORD_NAME, record)
