"""What a finished run leaves: a standalone model folder and, with LoRA, a small adapter."""

import logging
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from peft import PeftModel

from ..hub.adapters import save_adapter
from ..hub.export import save_model
from .lora import adapter_weights
from .run import Run

logger = logging.getLogger(__name__)


def _commit(base: str) -> str:
    """The commit of a Hub model that was just loaded. An adapter fits only the weights that it was trained on."""
    return Path(hf_hub_download(base, "config.json", local_files_only=True)).parent.name


def save_results(
    run: Run, trained: Any, plain: Any, tokenizer: Any, record: dict[str, Any], options: dict[str, Any] | None
) -> None:
    """`trained` is the model as it was trained, and `plain` the same with any LoRA merged.

    `options` are what rebuilds the model from its base. Without them, no adapter is written.
    """
    recipe = run.recipe
    if isinstance(trained, PeftModel) and recipe.lora and options is not None and not (run.folder / "adapter").exists():
        local = Path(recipe.model).is_dir()
        save_adapter(
            run.folder / "adapter",
            adapter_weights(trained),
            config=plain.config,
            base=str(Path(recipe.model).resolve()) if local else recipe.model,
            revision=None if local else recipe.revision or _commit(recipe.model),
            scale=recipe.lora.lora_alpha / recipe.lora.r,
            options=options,
            record=record,
        )
    if not (run.folder / "model").exists():
        save_model(run.folder / "model", plain, tokenizer, record)
    logger.info("The trained model is in %s.", run.folder / "model")
