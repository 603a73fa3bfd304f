"""Rows for StyLEx: loading a recipe's sources, sampling them, and keeping test sentences out."""

import dataclasses
import logging
import os
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..dataset_scripts import Hummingbird, StyleTable
from ..dataset_scripts._text import match_key
from ..words_stylex import split_units
from .sources import VALIDATION_ROWS, hold_out, load_split
from .style_recipe import StyleRecipe, StyleSource

logger = logging.getLogger(__name__)


@dataclasses.dataclass
class Row:
    """A text with the labels that it has, and for each marked style a score for each of `spans`."""

    text: str
    labels: dict[str, float]
    spans: list[tuple[int, int]]
    scores: dict[str, list[float]]
    source: StyleSource
    pseudo_labels: dict[str, float] = dataclasses.field(default_factory=dict)
    pseudo_scores: dict[str, list[float]] = dataclasses.field(default_factory=dict)


def _sample(records: list[dict[str, Any]], names: list[str], source: StyleSource, seed: int) -> list[dict[str, Any]]:
    records = [record for record in records if source.takes(record["text"])]
    if source.max_rows is None or source.max_rows >= len(records):
        return records
    random.Random(seed).shuffle(records)
    if source.balance:
        groups = defaultdict(list)
        for record in records:
            groups[tuple(None if record.get(name) is None else round(2 * record[name]) for name in names)].append(
                record
            )
        records = [record for turn in zip_longest(*groups.values()) for record in turn if record is not None]
    return records[: source.max_rows]


def load_rows(source: StyleSource, split: str, styles: Sequence[Mapping[str, Any]], seed: int = 0) -> list[Row]:
    """The rows of a source that say something about `styles`. A table has one split, which serves for any."""
    names = [style["name"] for style in styles]
    if source.path is not None:
        dataset = StyleTable(source.path, styles, source.text_column).load()["train"]
    else:
        dataset = load_split(source, split)
    if unknown := set(source.absent) - set(names):
        raise ValueError(f"absent names {min(unknown)!r} for {source.name}, and styles does not. Correct one of them.")
    if not source.absent and not set(names) & set(dataset.column_names):
        raise ValueError(f"{source.name} labels none of {', '.join(names)}. Take it out of the recipe.")
    rows = []
    for record in _sample(dataset.to_list(), names, source, seed):
        labels = dict.fromkeys(source.absent, 0.0) | {n: record[n] for n in names if record.get(n) is not None}
        scores = {name: record[f"{name}_scores"] for name in names if record.get(f"{name}_scores") is not None}
        if scores:
            spans = list(zip(record["word_starts"], record["word_ends"], strict=True))
        else:
            spans = [(unit.start, unit.end) for unit in split_units(record["text"]) if unit.kind != "mark"]
        if labels or scores:
            rows.append(Row(record["text"], labels, spans, scores, source))
    return rows


def load_data(recipe: StyleRecipe, styles: Sequence[Mapping[str, Any]]) -> tuple[list[Row], dict[str, list[Row]]]:
    """Training rows, and validation rows by source. Without `validation`, each source of `data` gives some."""
    train = []
    validation: dict[str, list[Row]] = defaultdict(list)
    for source in recipe.validation:
        validation[source.name] += load_rows(source, "validation", styles, recipe.seed)
    for source in recipe.data:
        rows = load_rows(source, "train", styles, recipe.seed)
        if source.path is not None:
            check_no_test_sentence(rows, recipe)  # Before any is held out, since those choose the checkpoint.
        if not recipe.validation and source.path is not None:
            rows, held = hold_out(rows, lambda row: row.text, recipe.seed)
            validation[source.name] += held
        elif not recipe.validation:
            smaller = dataclasses.replace(source, max_rows=VALIDATION_ROWS, balance=False)
            validation[source.name] += load_rows(smaller, "validation", styles, recipe.seed)
        logger.info("%s: %d training rows.", source.name, len(rows))
        train += rows
    check_no_test_sentence(train, recipe)
    for style in styles:
        if len({row.labels[style["name"]] for row in train if style["name"] in row.labels}) < 2:
            raise ValueError(f"The training rows do not show {style['name']} both present and absent. Add such rows.")
    return train, validation


def load_final_data(
    recipe: StyleRecipe, styles: Sequence[Mapping[str, Any]], validation: Mapping[str, list[Row]]
) -> list[Row]:
    """The rows of the final stage: a new sample, without the rows that were held out of a table."""
    held = {row.text for rows in validation.values() for row in rows if row.source.path}
    rows = [row for source in recipe.final_data for row in load_rows(source, "train", styles, recipe.seed + 1)]
    check_no_test_sentence(rows, recipe)
    return [row for row in rows if row.text not in held]


def check_no_test_sentence(rows: list[Row], recipe: StyleRecipe) -> None:
    """Fail if a HUMMINGBIRD test sentence is among `rows`.

    A run on local tables alone needs no download, so it is checked only where `STYLEX_DATA_DIR` holds HUMMINGBIRD.
    """
    data_dir = os.environ.get("STYLEX_DATA_DIR")
    sources = [*recipe.data, *recipe.final_data]
    public = any(source.corpus not in (None, "written_styles") for source in sources)
    if not public and not (data_dir and Path(data_dir, Hummingbird.corpus).is_dir()):
        return
    configs = {source.config for source in sources if source.corpus == Hummingbird.corpus} or {None}
    tests = {match_key(text) for config in configs for text in Hummingbird(config).load()["test"]["text"]} - {""}
    for row in rows:
        if match_key(row.text) in tests:
            raise ValueError(
                f"{row.source.name} holds a HUMMINGBIRD test sentence: {row.text[:60]!r}. "
                "Remove it, since training on it would spoil every figure measured there."
            )
