"""Enron e-mail sentences with Madaan et al.'s politeness scores."""

import csv
import random
from collections.abc import Iterator
from typing import Any

import datasets

from ._base import CorpusBuilder, style_features

_ROWS_PER_CLASS = 500


class Enron(CorpusBuilder):
    """For testing only: 500 polite and 500 impolite sentences of the file's test split, as many as the paper takes.

    The paper names no cut, so these are drawn from scores of at least 0.9 and at most 0.1.
    """

    corpus = "enron"
    credit = "Klimt and Yang (2004); scored by Madaan et al. (2020)"
    terms = "the user's own copy"
    _splits = ("test",)
    _sources = {"politeness.csv": None}
    _where = (
        "Get the politeness data of Madaan et al. (2020) from github.com/tag-and-generate/politeness-dataset, "
        "and save it as a CSV with the columns txt, score and split."
    )

    def _features(self) -> datasets.Features:
        return style_features("politeness")

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        with self._path("politeness.csv").open(encoding="utf-8-sig", newline="") as file:
            scored = [(row["txt"], float(row["score"])) for row in csv.DictReader(file) if row["split"] == "test"]
        for label in (0.0, 1.0):
            texts = [text for text, score in scored if abs(score - label) <= 0.1]
            for text in random.Random(0).sample(texts, min(len(texts), _ROWS_PER_CLASS)):
                yield {"text": text, "politeness": label}
