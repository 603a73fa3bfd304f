"""Choose α for stylex-base, on validation rows alone: `python -m stylex.evaluation.shipped_alpha RECORD MODEL ...`.

Train each model by recipes/stylex-base.yaml with its own `--word_loss_weight`. The others are compared with the first.
Another α is better if the interval of its gain in F1 lies above 0, and its word r is at most 0.01 lower.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from ..dataset_scripts.semeval_ec import EMOTIONS
from ..hub.export import RECORD_NAME
from ..hub.loading import load, load_records
from ..hub.records import FORMAT_VERSION, environment, write_json
from ..training.style_recipe import StyleSource
from ..training.style_rows import load_rows
from ..training.style_scoring import Scored, sentence_scores, span_scores
from ..training.style_trainer import explain_rows
from .intervals import Figure, bootstrap, mean, pearson, to_json

_LABELLED = {"politeness": "stanford_politeness", "sentiment": "sst", "offensiveness": "offenseval"}
_LABELLED |= dict.fromkeys(EMOTIONS, "goemotions")  # E-c may choose a shipped model's thresholds, and nothing else.
_CONFIGS = {"goemotions": "broad"}
_MARKED = "hummingbird"
_DRAWS = 500


def _word_r(scored: Scored, style: str) -> Figure:
    marked = [(row, result) for row, result in scored if style in row.scores]
    found = [span_scores(result, row.spans, style) for row, result in marked]
    gold = [row.scores[style] for row, _ in marked]
    return bootstrap(lambda *sides: pearson(*map(np.concatenate, sides)), found, gold, draws=_DRAWS)


def _label_figures(scored: Scored, style: str) -> tuple[Figure, Figure]:
    """F1 of the present class at a score of 0.5, and AUC, in percent."""
    gold, found = sentence_scores(scored, style)
    present = (gold > 0.5).tolist()
    return (
        bootstrap(lambda *sides: 100 * f1_score(*sides), present, (found >= 0.5).tolist(), draws=_DRAWS),
        bootstrap(lambda *sides: 100 * roc_auc_score(*sides), present, found.tolist(), draws=_DRAWS),
    )


def _figures(scored: dict[str, Scored]) -> dict[str, Figure]:
    f1, auc = zip(*(_label_figures(scored[corpus], style) for style, corpus in _LABELLED.items()), strict=True)
    return {"word r": mean(_word_r(scored[_MARKED], style) for style in _LABELLED), "F1": mean(f1), "AUC": mean(auc)}


def _by_alpha(models: Sequence[str]) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each model with its training record."""
    records: list[Any] = [load_records(model)[RECORD_NAME] for model in models]
    found = {f"{x['recipe']['word_loss_weight']:g}": (model, x) for model, x in zip(models, records, strict=True) if x}
    if len(found) < len(models) or len({(x["data_sha256"], x["recipe"]["seed"]) for x in records}) > 1:
        raise ValueError("Name models whose training records have the same rows and seed, and each its own α.")
    return found


def compare(models: Sequence[str]) -> dict[str, Any]:
    table, training = {}, {}
    for alpha, (model, record) in _by_alpha(models).items():
        explain = load(model)
        styles = explain.model.config.styles
        rows = {
            corpus: load_rows(StyleSource(corpus=corpus, config=_CONFIGS.get(corpus)), "validation", styles)
            for corpus in dict.fromkeys([_MARKED, *_LABELLED.values()])
        }
        table[alpha] = _figures(explain_rows(explain.model, explain.tokenizer, rows))
        training[alpha] = {key: record[key] for key in ("data_sha256", "hardware", "versions")}
    first, *others = table
    differences = {
        f"{alpha} − {first}": {name: figure - table[first][name] for name, figure in table[alpha].items()}
        for alpha in others
    }
    return {
        "format_version": FORMAT_VERSION,
        "experiment": "shipped-alpha",
        "seed": record["recipe"]["seed"],
        "bootstrap_draws": _DRAWS,
        "tables": to_json({"variants": table, "differences": differences}),
        "training": training,
        "data": {f"{corpus}, validation": {"rows": len(found)} for corpus, found in rows.items()},
        "machines": [environment()],
    }


if __name__ == "__main__":
    if len(sys.argv) < 4 or not sys.argv[1].endswith(".json"):
        raise SystemExit(__doc__)
    try:
        write_json(Path(sys.argv[1]), compare(sys.argv[2:]), indent=1)
    except (OSError, ValueError) as error:
        raise SystemExit(str(error)) from error
