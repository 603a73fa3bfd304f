"""Counts a label's telling words in bounded memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any

from .report_texts import WEAKEST_WORD, Name, shorten

MOST_WORDS = 12
WORDS_A_TEXT = 5
TRACKED_WORDS = 4000


@dataclass(slots=True)
class WordCount:
    """A word told in at least `texts` texts, and in at most `missed` more. `weight` sums its scores in the former."""

    word: str
    missed: int
    texts: int = 0
    weight: float = 0.0


def _telling(words: Sequence[Mapping[str, Any]], weights: Sequence[float]) -> dict[Name, float]:
    """The words that an output table lists for this text."""
    least = max(WEAKEST_WORD, max(weights, default=0) / 2)
    strong = [(weight, word["text"]) for word, weight in zip(words, weights, strict=True) if weight >= least]
    chosen: dict[Name, float] = {}
    for weight, text in sorted(strong, key=lambda pair: -pair[0]):
        chosen.setdefault(shorten(text.lower()), weight)
        if len(chosen) == WORDS_A_TEXT:
            break
    return chosen


class WordCounts:
    """Exact up to `TRACKED_WORDS` distinct words. Past that, the rarer half is dropped whenever the table fills.

    A newcomer is credited with the most that it could have lost, so a frequent word gets in however late it starts.

    Attributes:
        dropped: No word outside the table told in more texts than this.
    """

    def __init__(self) -> None:
        self._counts: dict[Name, WordCount] = {}
        self.dropped = 0

    def add(self, words: Sequence[Mapping[str, Any]], weights: Sequence[float]) -> None:
        """Counts one text. A positive weight pulls towards the label."""
        for name, weight in _telling(words, weights).items():
            if name not in self._counts:
                if len(self._counts) == TRACKED_WORDS:
                    self._drop_rare()
                self._counts[name] = WordCount(name.text, missed=self.dropped)
            self._counts[name].texts += 1
            self._counts[name].weight += weight

    def _drop_rare(self) -> None:
        self.dropped = median_low(count.texts + count.missed for count in self._counts.values())
        self._counts = {name: c for name, c in self._counts.items() if c.texts + c.missed > self.dropped}

    def top(self) -> list[WordCount]:
        return sorted(self._counts.values(), key=lambda count: (-count.texts, -count.weight, count.word))[:MOST_WORDS]
