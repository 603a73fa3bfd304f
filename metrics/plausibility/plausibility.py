"""Plausibility: how well an explanation's word scores agree with people's."""

import math
from collections.abc import Iterable
from numbers import Integral
from typing import Any

import datasets
import evaluate
import numpy as np

from .checks import CheckedInputs, as_list, as_numbers, as_strings

_TOP_SHARE = 0.3
_INPUTS = """
Args:
    predictions: For each text, a list of word scores. The highest speak most for the style.
    references: People's scores of the same words. A word above 0 counts as marked.
    words: For each text, its words. Give it with `lexicon`.
    lexicon: The words of a style lexicon. Case is ignored.
    k: How many words of a text are its top words. By default 30% of the mean length, rounded, and at least 1.

Returns:
    `pearson`, `average_precision`, `top_k_f1` and, given a lexicon, `lexicon_overlap`.
"""


def _pearson(scores: np.ndarray, human: np.ndarray) -> float:
    for name, values in (("predictions", scores), ("references", human)):
        if values.min() == values.max():
            raise ValueError(f"{name} is constant, so Pearson's r is undefined. Give scores that differ.")
    # Scaled first, so that the squares of very small or large scores stay finite and above zero.
    return float(np.corrcoef(scores / np.abs(scores).max(), human / np.abs(human).max())[0, 1])


def _average_precision(scores: np.ndarray, marked: np.ndarray) -> float:
    """As scikit-learn's, whose input checks would take most of a bootstrap's time."""
    _, level = np.unique(-scores, return_inverse=True)
    hits = np.bincount(level, weights=marked)
    return float(hits @ (hits.cumsum() / np.bincount(level).cumsum()) / hits.sum())


class _TopWords:
    """Each text's top k words. Words tied at the cut share the places left, so their order does not count."""

    def __init__(self, scores: np.ndarray, lengths: np.ndarray, k: int) -> None:
        self._text = np.repeat(np.arange(len(lengths)), lengths)
        self._sizes = np.minimum(lengths, min(k, len(scores)))
        ranked = scores[np.lexsort((-scores, self._text))]
        cut = ranked[lengths.cumsum() - lengths + self._sizes - 1][self._text]
        self._above, self._tied = scores > cut, scores == cut
        self._places, self._ties = self._sizes - self._count(self._above), self._count(self._tied)

    def _count(self, words: np.ndarray) -> np.ndarray:
        return np.bincount(self._text[words], minlength=len(self._sizes))

    def f1(self, marked: np.ndarray) -> float:
        hits = self._count(marked & self._above) + self._count(marked & self._tied) * self._places / self._ties
        wanted = self._count(marked)
        return float((2 * hits / (self._sizes + wanted))[wanted > 0].mean())

    def share_with(self, listed: np.ndarray) -> float:
        draws = zip(self._ties, self._count(listed & self._tied), self._places, strict=True)
        missed = [math.comb(ties - found, places) / math.comb(ties, places) for ties, found, places in draws]
        return float(1 - np.where(self._count(listed & self._above), 0, missed).mean())


def _in_lexicon(words: Any, lexicon: Any, lengths: np.ndarray) -> np.ndarray:
    if words is None or lexicon is None:
        raise ValueError("lexicon_overlap needs both words and lexicon. Give both or neither.")
    if hasattr(lexicon, "columns"):
        raise ValueError("lexicon is a table. Give its column of words.")
    if isinstance(lexicon, Iterable) and not isinstance(lexicon, (str, bytes)):
        lexicon = list(lexicon)
    entries = {entry.strip().casefold() for entry in as_strings("lexicon", lexicon)}
    return np.array(
        [
            word.casefold() in entries
            for index, text in enumerate(as_list("words", words, len(lengths)))
            for word in as_strings(f"words[{index}]", text, lengths[index], f"predictions[{index}]")
        ]
    )


class Plausibility(CheckedInputs, evaluate.Metric):
    """Agreement between word scores and people's, as in StyLEx (Hayati et al., 2023).

    Example:
        >>> Plausibility().compute(predictions=[[0.9, 0.1, 0.4]], references=[[1, 0, 0]])["top_k_f1"]
        1.0
    """

    def _info(self) -> evaluate.MetricInfo:
        scores = datasets.List(datasets.Value("float64"))
        return evaluate.MetricInfo(
            description="How well an explanation's word scores agree with people's.",
            citation="Hayati et al. (2023), StyLEx: Explaining Style Using Human Lexical Annotations",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": scores, "references": scores}),
        )

    def _checked(self, predictions: Any, references: Any) -> tuple[list[np.ndarray], list[np.ndarray]]:
        scores = [as_numbers(f"predictions[{i}]", text) for i, text in enumerate(as_list("predictions", predictions))]
        human = [
            as_numbers(f"references[{i}]", text, len(scores[i]), f"predictions[{i}]")
            for i, text in enumerate(as_list("references", references, len(scores)))
        ]
        return scores, human

    def _compute(
        self, predictions: Any, references: Any, words: Any = None, lexicon: Any = None, k: int | None = None
    ) -> dict[str, float]:
        predictions, references = self._checked(predictions, references)
        scores, human = np.concatenate(predictions), np.concatenate(references)
        lengths = np.array([len(text) for text in predictions])
        if k is None:
            k = max(1, round(_TOP_SHARE * lengths.mean()))
        elif isinstance(k, bool) or not isinstance(k, Integral) or k < 1:
            raise ValueError(f"k must be a whole number of at least 1, not {k!r}.")
        pearson, marked = _pearson(scores, human), human > 0
        if not marked.any():
            raise ValueError(
                "references marks no word with a score above 0, so precision is undefined. "
                "To score the negative pole, negate predictions and references."
            )
        top = _TopWords(scores, lengths, k)
        result = {
            "pearson": pearson,
            "average_precision": _average_precision(scores, marked),
            "top_k_f1": top.f1(marked),
        }
        if words is not None or lexicon is not None:
            result["lexicon_overlap"] = top.share_with(_in_lexicon(words, lexicon, lengths))
        return result
