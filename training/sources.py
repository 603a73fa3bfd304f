"""What loading data shares between the two models."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

import datasets

from .recipe import Source

VALIDATION_ROWS = 500
_HELD_OUT_SHARE = 0.15

_T = TypeVar("_T")


def load_split(source: Source, split: str) -> datasets.Dataset:
    splits = source._corpora[source.corpus](source.config).load()
    if split not in splits:
        raise ValueError(f"{source.name} has no {split} split, only {', '.join(splits)}. Take it out of the recipe.")
    return splits[split]


def hold_out(rows: list[_T], text_of: Callable[[_T], str], seed: int) -> tuple[list[_T], list[_T]]:
    """Split rows for training and validation. Copies of a text stay together."""
    texts = sorted(set(map(text_of, rows)), key=lambda text: hashlib.sha256(f"{seed}{text}".encode()).digest())
    held = set(texts[: min(VALIDATION_ROWS, max(1, round(_HELD_OUT_SHARE * len(texts))))])
    return [row for row in rows if text_of(row) not in held], [row for row in rows if text_of(row) in held]
