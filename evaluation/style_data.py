"""The rows of the StyLEx experiments, and the top words of an explanation."""

import dataclasses
import random
from collections.abc import Sequence

import numpy as np

from ..configuration_stylex import StylexConfig
from ..dataset_scripts import NrcEmolex, OffensiveWords
from ..training.style_recipe import StyleSource
from ..training.style_rows import Row, load_rows
from .lab import Lab, distinct_name

MARKED = ("marked", "marked_validation")
TESTS = {"test": "in domain", "ood": "out of domain"}
_TOP_SHARE = 0.3
_VALIDATION_ROWS = 300


def marked_source(style: str, paper_split: bool) -> StyleSource:
    return StyleSource(corpus="hummingbird", config=style if paper_split else None)


def source_rows(lab: Lab, source: StyleSource, split: str, style: str) -> list[Row]:
    """The rows of a source that have a word, with the labels and marks of one style."""
    corpora = lab.scale.stylex.corpora[style]
    name = distinct_name(source, [corpora.original, corpora.out_of_domain])
    source = source if split == "train" else dataclasses.replace(source, max_rows=None)

    def load() -> list[Row]:
        return [row for row in load_rows(source, split, StylexConfig(styles=[style]).styles, lab.seed) if row.spans]

    return lab.rows(f"{name}, {split}, {style}", load)


def _sample(rows: list[Row], size: int | None) -> list[Row]:
    return random.Random(0).sample(rows, min(len(rows), size or len(rows)))


def style_rows(lab: Lab, style: str, part: str, paper_split: bool = False) -> list[Row]:
    """`marked` and `marked_validation` are HUMMINGBIRD's. `explained` is a sample of the original training rows.

    `validation` and `test` are in domain, and `ood` is out of domain, with as many rows of either class.
    """
    scale = lab.scale.stylex
    corpora = scale.corpora[style]
    if part in MARKED:
        return source_rows(lab, marked_source(style, paper_split), "test" if part == "marked" else "validation", style)
    if part == "ood":
        rows = source_rows(lab, corpora.out_of_domain, "test", style)
        classes = [[row for row in rows if row.labels[style] == label] for label in (0, 1)]
        size = min(*map(len, classes), (scale.test_rows or len(rows)) // 2)
        return [row for members in classes for row in _sample(members, size)]
    sizes = {"explained": scale.explained_rows, "validation": _VALIDATION_ROWS, "test": scale.test_rows}
    return _sample(source_rows(lab, corpora.original, "train" if part == "explained" else part, style), sizes[part])


def labels_of(rows: Sequence[Row], style: str) -> list[int]:
    return [int(row.labels[style] > 0.5) for row in rows]


def words_of(row: Row) -> list[str]:
    return [row.text[start:end] for start, end in row.spans]


def top_k(lab: Lab, style: str) -> int:
    """30% of the mean length of the style's corpus, as in section 4.1."""
    rows = source_rows(lab, lab.scale.stylex.corpora[style].original, "train", style)
    return max(1, round(_TOP_SHARE * float(np.mean([len(row.spans) for row in rows]))))


def _top(scores: Sequence[float], k: int) -> list[int]:
    """The places of the k words that speak most for the present class, in the text's order. Ties fall at random."""
    return sorted(np.lexsort((np.random.default_rng(len(scores)).random(len(scores)), -np.array(scores)))[:k].tolist())


def only_top(row: Row, scores: Sequence[float], k: int) -> str:
    words = words_of(row)
    return " ".join(words[place] for place in _top(scores, k))


def without_top(row: Row, scores: Sequence[float], k: int) -> str:
    text = row.text
    for start, end in reversed([row.spans[place] for place in _top(scores, k)]):
        text = text[:start] + text[end:]
    return " ".join(text.split()) or "."  # A blank text has no score.


def random_scores(rows: Sequence[Row], seed: int) -> list[list[float]]:
    chance = np.random.default_rng(seed)
    return [chance.random(len(row.spans)).tolist() for row in rows]


def lexicon(lab: Lab, style: str) -> list[str]:
    """The paper's word list for a style. It found none for politeness."""
    builder = OffensiveWords if style == "offensiveness" else NrcEmolex
    rows = lab.rows(builder.corpus, lambda: builder().load()["test"].to_list())
    return [row["word"] for row in rows if row["style"] == style]
