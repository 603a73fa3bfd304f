"""Standalone model folders, which run without this package."""

from pathlib import Path
from typing import Any

from transformers.dynamic_module_utils import custom_object_save

from ..files.atomic import atomic_folder
from .families import FAMILIES
from .records import write_json

RECORD_NAME = "training_record.json"


def _code_name(kind: type) -> str:
    return f"{kind.__module__.rsplit('.', 1)[-1]}.{kind.__name__}"


def save_model(
    folder: str | Path, model: Any, tokenizer: Any, record: dict[str, Any] | None = None, onnx: bool = False
) -> None:
    """Write weights, config, tokenizer and code. The folder appears whole or not at all."""
    family = FAMILIES[model.config.model_type]
    auto_model = family.auto_model.__name__
    # transformers itself writes one Auto class for a model, and copies no pipeline's code.
    model.config.auto_map = {
        "AutoConfig": _code_name(family.config),
        "AutoModel": _code_name(family.model),
        auto_model: _code_name(family.model),
    }
    model.config.custom_pipelines = {family.task: {"impl": _code_name(family.pipeline), "pt": [auto_model]}}
    with atomic_folder(folder) as temporary:
        model.save_pretrained(temporary)
        tokenizer.save_pretrained(temporary)
        custom_object_save(family.pipeline, temporary)
        if onnx:
            from .onnx_backend import write_onnx

            write_onnx(temporary / "onnx", model, tokenizer)
        if record:
            write_json(temporary / RECORD_NAME, record)
