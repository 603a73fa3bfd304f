"""The figures of a CARI model, measured through its pipeline."""

import random
import re
from collections import Counter
from typing import Any

import numpy as np

from ..cari.document_cari import plain
from ..cari.guards_cari import FAULTS
from ..cari.rules_cari import apply_rules
from ..dataset_scripts import PavlickFormality, RocsMt, WrittenFormality
from ..metrics.formality_transfer.embedding import Embedder
from .formality import EMBEDDER, FormalityScorer, folded_bleu

_INFORMAL, _FORMAL = -1.0, 1.0  # On Pavlick's scale of -3 to 3.
_GENRE_SAMPLE, _READING_SAMPLE = 500, 100


def _sample(texts: list[str], size: int) -> list[str]:
    return random.Random(0).sample(texts, min(size, len(texts)))


def chose_sense(rewrite: str, row: dict[str, Any]) -> bool:
    """Whether the rewrite has the right sense as often as the reference has it."""
    pattern = re.compile(rf"(?<![\w']){re.escape(row['sense'])}(?![\w'])", re.IGNORECASE)
    return len(pattern.findall(rewrite)) >= max(1, len(pattern.findall(row["formal"][0])))


def _pair_figures(rewrite: Any, rows: list[dict[str, Any]], results: Any = None) -> dict[str, Any]:
    texts, references = [row["informal"] for row in rows], [row["formal"][0] for row in rows]
    results = results or rewrite(texts)
    proposed = [(text, rewrite.tokenizer._rules.propose(text)) for text in map(plain, texts)]
    outputs = {
        "unchanged": texts,
        "safe_rules": [apply_rules(*pair) for pair in proposed],
        "all_rules": [apply_rules(*pair, safe_only=False) for pair in proposed],
        "model": [result["rewrite"] for result in results],
    }
    fall_backs = {*FAULTS, "too_long"}
    codes = [[found["code"] for found in result["warnings"] if found["code"] in fall_backs] for result in results]
    figures = {
        "rows": len(rows),
        "bleu": {name: folded_bleu(found, references) for name, found in outputs.items()},
        "fallback_percent": 100 * float(np.mean([bool(found) for found in codes])),
        "fallback_causes": dict(Counter(code for found in codes for code in found).most_common()),
    }
    if ambiguous := [index for index, row in enumerate(rows) if row.get("sense")]:
        right = {name: sum(chose_sense(found[i], rows[i]) for i in ambiguous) for name, found in outputs.items()}
        figures["right_sense"] = {"of": len(ambiguous), **right}
    return figures


def _formality_figures(rewrite: Any) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    rows = PavlickFormality().load()["test"].to_list()
    informal = [row for row in rows if row["genre"] == "answers" and row["score"] <= _INFORMAL]
    texts = _sample([row["text"] for row in informal], _GENRE_SAMPLE)
    held_out = set(texts)
    others = [row for row in rows if row["text"] not in held_out]
    scorer = FormalityScorer([row["text"] for row in others], [row["score"] for row in others])
    check = FormalityScorer([row["text"] for row in others[::2]], [row["score"] for row in others[::2]])
    results = rewrite(texts)
    rewrites = [result["rewrite"] for result in results]
    embed = Embedder(EMBEDDER)
    news = _sample([row["text"] for row in rows if row["genre"] == "news" and row["score"] >= _FORMAL], _GENRE_SAMPLE)
    figures = {
        "informal_answers": {
            "rows": len(texts),
            "formality_before": float(scorer(texts).mean()),
            "formality_after": float(scorer(rewrites).mean()),
            "similarity": float((embed(texts) * embed(rewrites)).sum(axis=1).mean()),
            "embedder": EMBEDDER,
            "scorer_r_on_held_out_half": float(
                np.corrcoef(check([row["text"] for row in others[1::2]]), [row["score"] for row in others[1::2]])[0, 1]
            ),
        },
        "formal_news": {
            "rows": len(news),
            "unchanged_percent": 100 * float(np.mean([not result["edits"] for result in rewrite(news)])),
        },
    }
    return figures, results[:_READING_SAMPLE]


def rewrite_figures(rewrite: Any, split: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The figures and, for the test split, a seeded sample of real rewrites to read."""
    figures = {"written_formality": _pair_figures(rewrite, WrittenFormality().load()[split].to_list())}
    if split != "test":
        # Both have the same texts, which are rewritten once.
        hard = {name: WrittenFormality(name).load()[split].to_list() for name in ("hard", "normalized")}
        results = rewrite([row["informal"] for row in hard["hard"]])
        return figures | {name: _pair_figures(rewrite, rows, results) for name, rows in hard.items()}, []
    figures["rocs_mt"] = _pair_figures(rewrite, RocsMt().load()["test"].to_list())
    formality, sample = _formality_figures(rewrite)
    return figures | formality, sample
