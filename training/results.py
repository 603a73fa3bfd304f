"""What a finished run leaves: a standalone model folder and, with LoRA, a small adapter."""

import logging
from typing import Any

from peft import PeftModel

from ..hub.adapters import save_adapter
from ..hub.export import save_model
from .lora import adapter_weights
from .run import Run

logger = logging.getLogger(__name__)


def save_results(
    run: Run, trained: Any, plain: Any, tokenizer: Any, record: dict[str, Any], options: dict[str, Any] | None
) -> None:
    """`trained` is the model as it was trained, and `plain` the same with any LoRA merged.

    `options` are what rebuilds the model from its base. Without them, no adapter is written.
    """
    recipe = run.recipe
    if isinstance(trained, PeftModel) and recipe.lora and options is not None and not (run.folder / "adapter").exists():
        save_adapter(
            run.folder / "adapter",
            adapter_weights(trained),
            config=plain.config,
            base=recipe.model,
            revision=recipe.revision,
            scale=recipe.lora.lora_alpha / recipe.lora.r,
            options=options,
            record=record,
        )
    if not (run.folder / "model").exists():
        save_model(run.folder / "model", plain, tokenizer, record)
    logger.info("The trained model is in %s.", run.folder / "model")
