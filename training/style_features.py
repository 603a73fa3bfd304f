"""Rows as the model's inputs, and those in batches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..modeling_stylex import _IGNORE_INDEX
from .style_recipe import StyleRecipe
from .style_rows import Row


def overlaps(spans: Sequence[Sequence[int]], others: Sequence[Sequence[int]]) -> np.ndarray:
    """Whether each of `spans` shares a character with each of `others`."""
    first, second = (np.array([span[:2] for span in side]).reshape(-1, 2) for side in (spans, others))
    return (first[:, :1] < second[:, 1]) & (first[:, 1:] > second[:, 0])


def encode_rows(rows: list[Row], model: Any, tokenizer: Any, recipe: StyleRecipe) -> list[dict[str, np.ndarray]]:
    """Every token of a word takes the word's score. Punctuation and special tokens take none."""
    before, after = tokenizer._frame()
    names = [style["name"] for style in model.config.styles]
    channels = model.config.word_channels
    features = []
    for row, (units, ids, unit_of_token) in zip(rows, tokenizer._align([row.text for row in rows]), strict=True):
        input_ids = before + ids + after
        if model._max_tokens is not None and len(input_ids) > model._max_tokens:
            raise ValueError(
                f"{row.source.name}: the text {row.text[:40]!r}… has {len(input_ids)} tokens, and the encoder takes "
                f"{model._max_tokens}. Split it into rows, or leave such rows out with max_words."
            )
        inside = overlaps(units, row.spans) & np.array([unit.kind != "mark" for unit in units], dtype=bool)[:, None]
        tokens, spans = np.nonzero(inside[unit_of_token])
        word_labels = np.full((len(input_ids), len(channels)), _IGNORE_INDEX, dtype=np.float32)
        word_weights = np.zeros((1, len(channels)), dtype=np.float32)
        for channel, (style, sign) in enumerate(channels):
            marked = names[style] in row.scores
            if (scores := (row.scores if marked else row.pseudo_scores).get(names[style])) is not None:
                targets = (sign * np.array(scores)).clip(0, 1)[spans]
                word_labels[tokens + len(before), channel] = targets.round() if recipe.round_word_scores else targets
                word_weights[0, channel] = row.source.word_weight if marked else recipe.pseudo_word_weight
        labels = row.pseudo_labels | row.labels
        features.append(
            {
                "input_ids": np.array(input_ids),
                "labels": np.array([labels.get(name, _IGNORE_INDEX) for name in names], dtype=np.float32),
                "sentence_weights": np.array(
                    [1 if name in row.labels else recipe.pseudo_label_weight for name in names], dtype=np.float32
                ),
                "word_labels": word_labels,
                "word_weights": word_weights,
            }
        )
    return features


def collate(features: list[dict[str, np.ndarray]], pad_token_id: int) -> dict[str, torch.Tensor]:
    padding = {"input_ids": pad_token_id, "word_labels": _IGNORE_INDEX}
    batch = {
        key: torch.nn.utils.rnn.pad_sequence(
            [torch.from_numpy(feature[key]) for feature in features], True, padding.get(key, 0)
        )
        for key in features[0]
    }
    lengths = torch.tensor([len(feature["input_ids"]) for feature in features])
    return batch | {"attention_mask": (torch.arange(int(lengths.max())) < lengths[:, None]).long()}
