"""The model that a StyLEx recipe starts from: a pretrained encoder, or a trained model with more styles."""

from functools import partial
from typing import Any

import torch

from ..configuration_stylex import StylexConfig
from ..hub.loading import is_trained_model, load_parts
from ..modeling_stylex import StylexForSequenceClassification
from ..tokenization_stylex import StylexTokenizer
from .lora import add_lora
from .style_recipe import StyleRecipe


def _without_first_rows(rows: int, gradient: torch.Tensor) -> torch.Tensor:
    return torch.cat([torch.zeros_like(gradient[:rows]), gradient[rows:]])


def _add_styles(old: Any, recipe: StyleRecipe) -> StylexForSequenceClassification:
    """Only the new rows of the two heads learn, so the scores of the old styles stay as they are."""
    stages = filter(None, (recipe.seed_stage, recipe.joint_stage, recipe.final_stage))
    if recipe.lora or recipe.model_options or any(stage.weight_decay for stage in stages):
        raise ValueError(
            "Adding a style leaves the rest of the model as it is. Remove lora, model_options and weight_decay."
        )
    if not isinstance(old.config, StylexConfig):
        raise ValueError(f"{recipe.model} is not a StyLEx model. Name one, or a pretrained encoder.")
    changes: dict[str, Any] = {
        "styles": [*old.config.styles, *recipe.styles],
        "word_loss_weight": recipe.word_loss_weight,
    }
    model = StylexForSequenceClassification(StylexConfig(**old.config.to_dict() | changes))
    model.encoder = old.encoder.requires_grad_(False)
    torch.nn.init.constant_(model.word_head.bias, -3.0)
    for name in ("word_head", "sentence_head"):
        for new, kept in zip(getattr(model, name).parameters(), getattr(old, name).parameters(), strict=True):
            new.data[: len(kept)] = 0
            new.data[tuple(slice(size) for size in kept.shape)] = kept.data
            new.register_hook(partial(_without_first_rows, len(kept)))
    return model


def start_model(recipe: StyleRecipe) -> tuple[Any, StylexTokenizer]:
    if is_trained_model(recipe.model, recipe.revision):
        old, tokenizer = load_parts(recipe.model, revision=recipe.revision)
        return _add_styles(old, recipe), tokenizer
    model = StylexForSequenceClassification.from_encoder_pretrained(
        recipe.model,
        recipe.styles,
        revision=recipe.revision,
        encoder_options=recipe.model_options,
        word_loss_weight=recipe.word_loss_weight,
    )
    tokenizer = StylexTokenizer.from_encoder_pretrained(recipe.model, revision=recipe.revision)
    return add_lora(model, recipe.lora, heads=["word_head", "sentence_head"]), tokenizer
