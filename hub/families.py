"""The classes that make up each kind of model, and their place in transformers' Auto classes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..cari.configuration_cari import CariConfig
from ..cari.modeling_cari import CariModel
from ..cari.pipeline_cari import FormalityRewritePipeline
from ..cari.tokenization_cari import CariTokenizer
from ..configuration_stylex import StylexConfig
from ..modeling_stylex import StylexForSequenceClassification
from ..pipeline_stylex import StyleExplanationPipeline
from ..tokenization_stylex import StylexTokenizer
from .rules import cari_from_base


class Family(NamedTuple):
    config: Any
    model: Any
    tokenizer: Any
    pipeline: Any
    # The untrained model and its tokenizer, from a base's name and revision, a saved config and options.
    from_base: Callable[[str, str | None, dict[str, Any], dict[str, Any]], tuple[Any, Any]]


def _stylex_from_base(
    base: str, revision: str | None, config: dict[str, Any], options: dict[str, Any]
) -> tuple[Any, Any]:
    settings = {key: config[key] for key in ("styles", "word_loss_weight", "max_window_tokens", "length_correction")}
    model = StylexForSequenceClassification.from_encoder_pretrained(
        base, revision=revision, encoder_options=options["model"], **settings
    )
    return model, StylexTokenizer.from_encoder_pretrained(base, revision=revision)


def _cari_from_base(base: str, revision: str | None, _: dict[str, Any], options: dict[str, Any]) -> tuple[Any, Any]:
    model, tokenizer = cari_from_base(base, revision, options["model"], options["tokenizer"])
    model.generation_config.num_beams = options["num_beams"]
    return model, tokenizer


FAMILIES = {
    "cari": Family(
        CariConfig,
        CariModel,
        CariTokenizer,
        FormalityRewritePipeline,
        _cari_from_base,
    ),
    "stylex": Family(
        StylexConfig,
        StylexForSequenceClassification,
        StylexTokenizer,
        StyleExplanationPipeline,
        _stylex_from_base,
    ),
}

for _name, _family in FAMILIES.items():
    AutoConfig.register(_name, _family.config, exist_ok=True)
    AutoModel.register(_family.config, _family.model, exist_ok=True)
    getattr(transformers, _family.pipeline._auto_model).register(_family.config, _family.model, exist_ok=True)
    AutoTokenizer.register(_family.config, _family.tokenizer, exist_ok=True)
