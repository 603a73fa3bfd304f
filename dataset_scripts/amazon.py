"""Amazon review sentences from UCI's Sentiment Labelled Sentences."""

from collections.abc import Iterator
from typing import Any

import datasets

from ._base import CorpusBuilder, github, read_lines, style_features


class Amazon(CorpusBuilder):
    """For testing only. It stands in for the paper's own sample of Amazon reviews."""

    corpus = "amazon"
    credit = "Kotzias, Denil, de Freitas and Smyth (2015)"
    terms = "citation"
    _splits = ("test",)
    _sources = github(
        "microsoft/ML-Server-Python-Samples",
        "602efb8f561998d438fed0c51f63a6ecd3077248",
        "microsoftml/202/data/sentiment_analysis",
        {"amazon_cells_labelled.txt": "47003fc0a0d4840b00e96e715b6189bad09e7443a3da41c4cbe12ffc79f86ae3"},
    )

    def _features(self) -> datasets.Features:
        return style_features("sentiment")

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        for line in read_lines(self._path("amazon_cells_labelled.txt")):
            text, label = line.rsplit("\t", 1)
            yield {"text": text, "sentiment": float(label)}
