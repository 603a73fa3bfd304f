"""The configuration of a StyLEx model: its encoder, its styles and their thresholds."""

from collections.abc import Mapping, Sequence
from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from .common_stylex import check_format_version

_FORMAT_VERSION = 1
_PAPER_STYLES: dict[str, dict[str, Any]] = {
    "politeness": {"labels": ["polite", "impolite"], "bipolar": True},
    "sentiment": {"labels": ["positive", "negative"], "bipolar": True},
    "offensiveness": {"labels": ["offensive", "not offensive"]},
    "anger": {},
    "disgust": {},
    "fear": {},
    "joy": {},
    "sadness": {},
}


def _complete_style(style: str | Mapping[str, Any]) -> dict[str, Any]:
    given = dict(style) if isinstance(style, Mapping) else {"name": style}
    name = given.get("name")
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f"The style {style!r} has no name. Give a name, or a mapping with the key 'name'.")
    full = {"name": name, "labels": [name, f"not {name}"], "bipolar": False, "thresholds": [0.5]}
    if unknown := given.keys() - full.keys():
        raise ValueError(f"The style {name!r} has the unknown key {min(unknown)!r}. Its keys are {', '.join(full)}.")
    full |= _PAPER_STYLES.get(name, {}) | given
    labels, thresholds = full["labels"], full["thresholds"]
    if not isinstance(labels, (list, tuple)) or len(labels) != 2 or not all(isinstance(x, str) for x in labels):
        raise ValueError(f"The style {name!r} needs two labels as text, for present and absent, not {labels!r}.")
    if (
        not isinstance(thresholds, (list, tuple))
        or len(thresholds) not in (1, 2)
        or not all(isinstance(threshold, (int, float)) for threshold in thresholds)
        or not 0 <= thresholds[0] <= thresholds[-1] <= 1
    ):
        raise ValueError(f"The style {name!r} needs one or two rising thresholds from 0 to 1, not {thresholds!r}.")
    return full | {"labels": list(labels), "thresholds": list(thresholds)}


class StylexConfig(PreTrainedConfig):
    """Configuration of `StylexForSequenceClassification`.

    Args:
        encoder_config: The encoder's config, or its `to_dict()`. BERT-base if left out.
        styles: Names, or mappings with `name`, `labels` (present, then absent), `bipolar` (words can pull either
            way) and `thresholds` (one, or two with `neutral` between them). The paper's eight if left out.
        word_loss_weight: The paper's α, for a word loss that is a mean. Its 0.05 for a sum is about 0.8.
        max_window_tokens: The pipeline scores a text of up to this many tokens whole, and a longer one in windows
            of about half as many.
        length_correction: A one-sided style in `n` windows scores `strongest ** (1 + length_correction * ln n)`.

    Example:
        >>> StylexConfig(styles=["politeness", "anger"]).id2label
        {0: 'polite', 1: 'anger'}
    """

    model_type = "stylex"
    sub_configs = {"encoder_config": AutoConfig}

    def __init__(
        self,
        encoder_config: PreTrainedConfig | Mapping[str, Any] | None = None,
        styles: Sequence[str | Mapping[str, Any]] | None = None,
        word_loss_weight: float = 0.8,
        max_window_tokens: int = 96,
        length_correction: float = 0.5,
        format_version: int = _FORMAT_VERSION,
        **kwargs: Any,
    ) -> None:
        check_format_version(format_version, _FORMAT_VERSION, "This StyLEx config")
        # Always a copy: nesting a live encoder's config resets its attention implementation and so its padding mask.
        if isinstance(encoder_config, PreTrainedConfig):
            encoder_config = encoder_config.to_dict()
        self.encoder_config = AutoConfig.for_model(**(encoder_config or {"model_type": "bert"}))
        self.styles = [_complete_style(style) for style in (_PAPER_STYLES if styles is None else styles)]
        names = [style["name"] for style in self.styles]
        if not names or len(set(names)) != len(names):
            raise ValueError(f"styles must name at least one style, and each once, not {names}.")
        self.word_loss_weight = word_loss_weight
        self.max_window_tokens = max_window_tokens
        self.length_correction = length_correction
        self.format_version = format_version
        # These make the stock text-classification pipeline apply a sigmoid, and name each score by its present label.
        kwargs["id2label"] = {index: style["labels"][0] for index, style in enumerate(self.styles)}
        kwargs["label2id"] = {label: index for index, label in kwargs["id2label"].items()}
        kwargs["problem_type"] = "multi_label_classification"
        super().__init__(**kwargs)

    @property
    def word_channels(self) -> list[tuple[int, int]]:
        """The style's index and the sign of each channel of `word_logits`. A bipolar style has two: +1, then -1."""
        return [
            (index, sign) for index, style in enumerate(self.styles) for sign in ((1, -1) if style["bipolar"] else (1,))
        ]


StylexConfig.register_for_auto_class()
