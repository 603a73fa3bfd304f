"""Scoring the pipeline's results against labelled rows, and choosing thresholds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from .style_features import overlaps
from .style_rows import Row

Scored = list[tuple[Row, dict[str, Any]]]

_GRID = np.arange(5, 96) / 100
_MIN_ROWS_PER_CLASS = 5


def span_scores(result: Mapping[str, Any], spans: Sequence[Sequence[int]], style: str) -> list[float]:
    """For each span, the strongest score among the result's words in it, or 0 if it holds no word."""
    words = result["words"]
    if not words:
        return [0.0] * len(spans)
    scores = overlaps(spans, [(word["start"], word["end"]) for word in words]) * [w["scores"][style] for w in words]
    return scores[np.arange(len(spans)), np.abs(scores).argmax(axis=1)].tolist()


def word_correlation(scored: Scored, style: str) -> float | None:
    """Pearson's r, pooled over all marked words as in the paper. None where it is undefined."""
    marked = [(row, result) for row, result in scored if style in row.scores]
    gold = [score for row, _ in marked for score in row.scores[style]]
    found = [score for row, result in marked for score in span_scores(result, row.spans, style)]
    return float(np.corrcoef(gold, found)[0, 1]) if len(set(gold)) > 1 and len(set(found)) > 1 else None


def sentence_scores(scored: Scored, style: str) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and the model's scores, of the rows that have a label."""
    pairs = [(row.labels[style], result["styles"][style]["score"]) for row, result in scored if style in row.labels]
    gold, found = np.array(pairs).reshape(-1, 2).T
    return gold, found


def validation_metrics(scored: Mapping[str, Scored], styles: Sequence[str]) -> dict[str, float]:
    """Word r and sentence AUC by source, each a mean over styles. `score`, the mean of all, picks the checkpoint."""
    all_scores = (
        style["score"] for pairs in scored.values() for _, result in pairs for style in result["styles"].values()
    )
    if np.isnan(list(all_scores)).any():
        return {"score": float("nan")}
    metrics = {}
    for source, pairs in scored.items():
        correlations = [r for style in styles if (r := word_correlation(pairs, style)) is not None]
        areas = [
            roc_auc_score(gold[gold != 0.5] > 0.5, found[gold != 0.5])
            for gold, found in (sentence_scores(pairs, style) for style in styles)
            if (gold > 0.5).any() and (gold < 0.5).any()
        ]
        for name, values in (("word_r", correlations), ("auc", areas)):
            if values:
                metrics[f"{source}_{name}"] = float(np.mean(values))
    return metrics | {"score": float(np.mean(list(metrics.values()))) if metrics else 0.0}


def _best_cut(sources: list[tuple[np.ndarray, np.ndarray]], calm: np.ndarray, max_alarms: float, low: float) -> float:
    """The cut with the best macro-F1, among those that few enough calm texts reach. Sources count by their size."""
    curves, sizes = [], []
    for present, found in sources:
        if min(present.sum(), (~present).sum()) >= _MIN_ROWS_PER_CLASS:
            raised = found >= _GRID[:, None]
            classes = ((raised, present), (~raised, ~present))
            curves.append(sum((said & true).sum(axis=1) / (said.sum(axis=1) + true.sum()) for said, true in classes))
            sizes.append(len(found))
    # Without enough rows, the nearer to 0.5 the better.
    curve = np.average(curves, axis=0, weights=sizes) if curves else -np.abs(_GRID - 0.5)
    # A curve from a few hundred rows is jagged, and its highest spike is noise.
    smooth = np.convolve(np.pad(curve, 5, mode="edge"), np.ones(11) / 11, mode="valid")
    allowed = (low <= _GRID) & ((calm >= _GRID[:, None]).sum(axis=1) <= max_alarms * len(calm))
    if not allowed.any():
        return float(_GRID[-1])
    # A few hundred rows cannot tell cuts within a point of each other apart, so take the one nearest to 0.5.
    good = _GRID[allowed & (smooth >= smooth[allowed].max() - 0.01)]
    return float(good[np.abs(good - 0.5).argmin()])


def calm_rows(scored: Scored, styles: Sequence[Mapping[str, Any]]) -> Scored:
    """The rows that are labelled neutral or absent in every one of several styles."""
    rest = {style["name"]: 0.5 if style["bipolar"] else 0.0 for style in styles}
    return [pair for pair in scored if len(rest) > 1 and pair[0].labels == rest]


def choose_thresholds(
    scored: Mapping[str, Scored], style: Mapping[str, Any], styles: Sequence[Mapping[str, Any]], max_alarms: float
) -> list[float]:
    """One threshold, or two for a bipolar style that has neutral rows."""
    calm = sentence_scores(calm_rows([pair for pairs in scored.values() for pair in pairs], styles), style["name"])[1]
    sources = [sentence_scores(pairs, style["name"]) for pairs in scored.values()]
    neutral = style["bipolar"] and any((gold == 0.5).any() for gold, _ in sources)
    if not neutral:
        return [
            _best_cut([(gold[gold != 0.5] > 0.5, found[gold != 0.5]) for gold, found in sources], calm, max_alarms, 0)
        ]
    upper = _best_cut([(gold > 0.5, found) for gold, found in sources], calm, max_alarms, 0.5)
    lower = _best_cut([(gold < 0.5, 1 - found) for gold, found in sources], 1 - calm, max_alarms, 0.5)
    return [round(1 - lower, 2), upper]
