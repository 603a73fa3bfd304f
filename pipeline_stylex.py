"""The `style-explanation` pipeline: text of any length in, styles and their words out."""

import math
from bisect import bisect_right
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .common_stylex import TextPipeline, looks_english, sentence_ends, token_batches, warning

_BATCH_TOKENS = 512


class _Text(NamedTuple):
    text: str
    units: list[Any]
    unit_of_token: np.ndarray
    windows: list[list[int]]


def _window_bounds(text: str, units: list[Any], unit_of_token: np.ndarray, limit: int) -> list[int]:
    """Token offsets that cut a text into windows: between sentences, else between words, else inside a long word."""
    total = len(unit_of_token)
    if total <= limit:
        return [0, total]
    token_starts = np.array([unit.start for unit in units])[unit_of_token]
    sentences = [0, *np.searchsorted(token_starts, sentence_ends(text)).tolist(), total]
    words = [0, *(np.flatnonzero(np.diff(unit_of_token)) + 1).tolist(), total]
    bounds = [0]
    while bounds[-1] < total:
        start = bounds[-1]
        choices = ((sentences, limit // 2), (sentences, limit), (words, limit // 2))
        ends = (cuts[bisect_right(cuts, start + size) - 1] for cuts, size in choices)
        bounds.append(next((end for end in ends if end > start), min(total, start + limit)))
    return bounds


def _label(style: dict[str, Any], score: float) -> str:
    if score >= style["thresholds"][-1]:
        return style["labels"][0]
    return style["labels"][1] if score < style["thresholds"][0] else "neutral"


class StyleExplanationPipeline(TextPipeline):
    """Says which styles a text has, and which words people would mark for each.

    A result holds `text`, `styles` (a `label` and a `score` for each), `words` (`text`, `start`, `end` and
    `scores`) and `warnings`.
    """

    _task, _auto_model = "style-explanation", "AutoModelForSequenceClassification"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        config = self.model.config
        self._before, self._after = self.tokenizer._frame()
        room = (self.model._max_tokens or math.inf) - len(self._before) - len(self._after)
        self._window_tokens = int(min(config.max_window_tokens, room))
        self._bipolar = np.array([style["bipolar"] for style in config.styles])
        self._channel_signs = np.zeros((len(config.word_channels), len(config.styles)))
        for channel, (style, sign) in enumerate(config.word_channels):
            self._channel_signs[channel, style] = sign

    def preprocess(self, texts: list[str]) -> list[_Text]:  # type: ignore[override]
        prepared = []
        for text, (units, ids, unit_of_token) in zip(texts, self.tokenizer._align(texts), strict=True):
            bounds = _window_bounds(text, units, unit_of_token, self._window_tokens) if text.strip() else []
            prepared.append(_Text(text, units, unit_of_token, [ids[start:end] for start, end in pairwise(bounds)]))
        return prepared

    def _forward(self, texts: list[_Text], batch_size: int | None = None) -> Any:  # type: ignore[override]
        """Each text with the probabilities of each of its windows: for the styles, and for the tokens."""
        rows = [self._before + window + self._after for text in texts for window in text.windows]
        scored: list[Any] = [None] * len(rows)
        max_tokens = _BATCH_TOKENS if self.device.type == "cpu" else 32 * _BATCH_TOKENS
        for batch in token_batches([len(row) for row in rows], max_tokens, batch_size):
            inputs = self.tokenizer.pad({"input_ids": [rows[index] for index in batch]}, return_tensors="pt")
            output = self.model(**inputs.to(self.device))
            # On the CPU first, because Apple's GPUs have no float64.
            styles, tokens = (logits.cpu().double().sigmoid().numpy() for logits in (output.logits, output.word_logits))
            for place, index in enumerate(batch):
                scored[index] = styles[place], tokens[place, len(self._before) : len(rows[index]) - len(self._after)]
        windows = iter(scored)
        return [(text, [next(windows) for _ in text.windows]) for text in texts]

    def postprocess(self, scored: Any) -> list[dict[str, Any]]:  # type: ignore[override]
        return [self._result(text, windows) for text, windows in scored]

    def _result(self, text: _Text, windows: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, Any]:
        result: dict[str, Any] = {"text": text.text, "styles": {}, "words": [], "warnings": []}
        if not windows:
            return result
        scores = self._text_scores(np.stack([styles for styles, _ in windows]), [len(ids) for ids in text.windows])
        for style, score in zip(self.model.config.styles, scores.round(6).tolist(), strict=True):
            result["styles"][style["name"]] = {"label": _label(style, score), "score": score}
        names = list(result["styles"])
        result["words"] = [
            {"text": text.text[start:end], "start": start, "end": end, "scores": dict(zip(names, row, strict=True))}
            for (start, end, _, kind), row in zip(
                text.units, self._unit_scores(text, windows).round(6).tolist(), strict=True
            )
            if kind != "mark"
        ]
        if not looks_english([unit.piece.strip() for unit in text.units if unit.kind == "word"]):
            message = "This does not look like English. The model knows English only, so its scores may be wrong."
            result["warnings"].append(warning("not_english", message, 0, len(text.text)))
        return result

    def _text_scores(self, windows: np.ndarray, lengths: list[int]) -> np.ndarray:
        if len(windows) == 1:
            return windows[0]
        # The more windows, the likelier that one is strong by chance. The power asks more of it, and spares a sure one.
        strongest = windows.max(axis=0) ** (1 + self.model.config.length_correction * math.log(len(windows)))
        return np.where(self._bipolar, np.average(windows, axis=0, weights=lengths), strongest)

    def _unit_scores(self, text: _Text, windows: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        """A word's score is the mean over its tokens; for a bipolar style, one pole's less the other's."""
        sums = np.zeros((len(text.units), len(self._bipolar)))
        np.add.at(sums, text.unit_of_token, np.concatenate([tokens for _, tokens in windows]) @ self._channel_signs)
        return sums / np.bincount(text.unit_of_token, minlength=len(text.units)).clip(min=1)[:, None]
