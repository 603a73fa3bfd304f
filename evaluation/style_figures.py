"""The figures of a StyLEx model, measured through its pipeline at its own thresholds."""

import random
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from ..dataset_scripts.semeval_ec import EMOTIONS
from ..training.style_recipe import StyleSource
from ..training.style_rows import load_rows
from ..training.style_scoring import Scored, calm_rows, word_correlation

_CORPORA = ("hummingbird", "sst", "offenseval", "semeval_ec", "davidson", "stanford_politeness", "amazon")
_DOCUMENTS, _DOCUMENT_TEXTS = 10, 40


def _f1(scored: Scored, style: dict[str, Any]) -> dict[str, float]:
    """A `neutral` answer is a miss for either class. `present_at_half` cuts the score at 0.5 instead."""
    name = style["name"]
    pairs = [(row.labels[name], result["styles"][name]) for row, result in scored if row.labels.get(name, 0.5) != 0.5]
    present, absent = (
        100 * f1_score([(gold > 0.5) == side for gold, _ in pairs], [found["label"] == label for _, found in pairs])
        for side, label in zip((True, False), style["labels"], strict=True)
    )
    at_half = 100 * f1_score([gold > 0.5 for gold, _ in pairs], [found["score"] >= 0.5 for _, found in pairs])
    return {"present": present, "absent": absent, "macro": (present + absent) / 2, "present_at_half": at_half}


def _alarms(results: list[dict[str, Any]], styles: list[dict[str, Any]]) -> dict[str, float]:
    """The percentage of results in which each style is not at rest."""
    rest = {style["name"]: "neutral" if style["bipolar"] else style["labels"][1] for style in styles}
    return {name: 100 * float(np.mean([r["styles"][name]["label"] != rest[name] for r in results])) for name in rest}


def style_figures(explain: Any, split: str) -> dict[str, Any]:
    styles = explain.model.config.styles

    def score(corpus: str, split: str) -> Scored:
        rows = load_rows(StyleSource(corpus=corpus), split, styles)
        return list(zip(rows, explain([row.text for row in rows]), strict=True))

    scored = {corpus: score(corpus, split) for corpus in _CORPORA if split == "test" or corpus != "amazon"}
    word_r = {style["name"]: word_correlation(scored["hummingbird"], style["name"]) for style in styles}
    f1 = {
        corpus: {style["name"]: _f1(pairs, style) for style in styles if style["name"] in pairs[0][0].labels}
        for corpus, pairs in scored.items()
    }
    calm = calm_rows(score("written_styles", "validation"), styles)
    chance = random.Random(0)
    documents = [" ".join(row.text for row, _ in chance.choices(calm, k=_DOCUMENT_TEXTS)) for _ in range(_DOCUMENTS)]
    return {
        "rows": {corpus: len(pairs) for corpus, pairs in scored.items()},
        "word_r": word_r | {"mean": float(np.mean([r or 0.0 for r in word_r.values()]))},
        "f1": f1,
        "semeval_ec_mean_f1": float(np.mean([f1["semeval_ec"][emotion]["present"] for emotion in EMOTIONS])),
        "alarms_on_calm_validation_texts": {"texts": len(calm), **_alarms([result for _, result in calm], styles)},
        "alarms_on_calm_validation_documents": {"documents": _DOCUMENTS, **_alarms(explain(documents), styles)},
    }
