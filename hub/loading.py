"""Opening a model by its shipped name, its folder or its Hub id, with our installed classes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PreTrainedConfig
from transformers.utils import cached_file

from .adapters import is_adapter, merged_folder
from .devices import check_device
from .export import RECORD_NAMES, Records, export_model
from .families import FAMILIES
from .records import read_record
from .rules import read_user_rules

_SHIPPED = Path(__file__).parent.parent / "pretrained"


def _shipped_names() -> list[str]:
    return sorted(folder.name for folder in _SHIPPED.glob("*") if is_adapter(folder))


def _resolve(model: str | Path) -> str:
    """A shipped name always means the shipped model: write `./stylex-base` for a folder of that name."""
    folder = _SHIPPED / model if isinstance(model, str) and model in _shipped_names() else Path(model).expanduser()
    if is_adapter(folder):
        with _whole_weights(model):
            return str(merged_folder(folder))
    return str(folder if folder.is_dir() else model)


def _model_type(source: str, **hub_options: Any) -> str | None:
    local = Path(source).exists() or source.startswith((".", "/", "~")) or source.count("/") > 1
    try:
        if not local or Path(source, "config.json").is_file():
            return PreTrainedConfig.get_config_dict(source, **hub_options)[0].get("model_type")
        cause = "it is no folder with a config.json"
    except (OSError, ValueError) as error:
        cause = str(error).split("\n")[0].rstrip(".")
    raise OSError(
        f"Cannot open the model {source!r}: {cause}. Name a model folder, a Hub id, or {' or '.join(_shipped_names())}."
    )


def is_trained_model(model: str, revision: str | None = None) -> bool:
    """Whether this is one of ours, as against a pretrained base."""
    return _model_type(_resolve(model), revision=revision) in FAMILIES


@contextmanager
def _whole_weights(model: str | Path) -> Iterator[None]:
    try:
        yield
    except SafetensorError as error:
        raise OSError(f"The weights of {model} are damaged ({error}). Export or download it again.") from error


def load_parts(model: str | Path, rules: str | Path | None = None, **hub_options: Any) -> tuple[Any, Any]:
    """The model, in fp32, and its tokenizer. No code from the folder runs."""
    source = _resolve(model)
    family = FAMILIES.get(str(found := _model_type(source, **hub_options)))
    if family is None:
        raise ValueError(f"{model} is a {found} model, not one of stylex's. Train one from it with train.py.")
    if rules is not None and found != "cari":
        raise ValueError(f"Rules are for rewriting, and {model} explains. Leave them out, or name a CARI model.")
    if Path(source).is_dir() and not Path(source, "tokenizer.json").exists():
        raise FileNotFoundError(f"{model} has no tokenizer. Add it with tokenizer.save_pretrained.")
    user_rules = {} if rules is None else read_user_rules(rules)
    with _whole_weights(model):
        loaded, report = family.model.from_pretrained(
            source, dtype=torch.float32, use_safetensors=True, output_loading_info=True, **hub_options
        )
    if report["missing_keys"]:
        raise ValueError(f"{model} lacks the weights {min(report['missing_keys'])}. Export or download it again.")
    tokenizer = family.tokenizer.from_pretrained(source, **hub_options)
    if user_rules:
        tokenizer._add_user_rules(user_rules)
    return loaded, tokenizer


def load(
    model: str | Path,
    *,
    device: str | int | torch.device | None = None,
    backend: str = "torch",
    revision: str | None = None,
    token: str | bool | None = None,
    max_chars: int | None = None,
    rules: str | Path | None = None,
) -> Any:
    """The pipeline for a model. It never runs code from the model's folder.

    Args:
        model: `stylex-base`, `cari-base`, a folder or a Hub id. The first use of a shipped model downloads its base.
        device: Such as `cpu` or `cuda:1`. A GPU if there is one, when left out.
        backend: `torch`, or `onnx` for ONNX Runtime on a CPU, with 8-bit weights.
        revision: A branch, tag or commit of a Hub repository.
        token: For a private Hub repository.
        max_chars: The longest text to accept, 200,000 characters when left out.
        rules: For CARI, a CSV of `informal,formal`. The same word twice protects it.

    Example:
        >>> load("stylex-base")("Thanks, that was lovely!")["styles"]["politeness"]["label"]
        'polite'
    """
    if backend not in ("torch", "onnx"):
        raise ValueError(f"There is no backend {backend!r}. Use torch or onnx.")
    checked = check_device("cpu" if backend == "onnx" and device is None else device)
    if backend == "onnx" and checked and checked.type != "cpu":
        raise ValueError("The onnx backend runs on a CPU. Leave out the device, or use the torch backend.")
    loaded, tokenizer = load_parts(model, rules, revision=revision, token=token)
    if backend == "onnx":
        from .onnx_backend import use_onnx

        use_onnx(loaded, tokenizer)
    family = FAMILIES[loaded.config.model_type]
    return family.pipeline(loaded, tokenizer, task=family.pipeline._task, device=checked, max_chars=max_chars)


def load_records(model: str | Path, revision: str | None = None) -> Records:
    source = _resolve(model)
    return {
        name: read_record(cached_file(source, name, revision=revision, _raise_exceptions_for_missing_entries=False))
        for name in RECORD_NAMES
    }


def export(model: str | Path, folder: str | Path, rules: str | Path | None = None, onnx: bool = False) -> None:
    """Write a standalone folder with this release's code, and a new card."""
    export_model(folder, *load_parts(model, rules), load_records(model), onnx)
