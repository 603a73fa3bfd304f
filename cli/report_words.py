"""Counts a label's telling words in bounded memory."""

from dataclasses import dataclass
from statistics import median_low

from ..files.results import Result, strongest_words
from .report_texts import Name, shorten

MOST_WORDS = 12
TRACKED_WORDS = 4000


@dataclass(slots=True)
class WordCount:
    """A word told in at least `texts` texts, and in at most `missed` more. `weight` sums its scores in the former."""

    word: str
    missed: int
    texts: int = 0
    weight: float = 0.0


class WordCounts:
    """Exact up to `TRACKED_WORDS` distinct words. Past that, the rarer half is dropped whenever the table fills.

    A newcomer is credited with the most that it could have lost, so a frequent word gets in however late it starts.

    Attributes:
        dropped: No word outside the table told in more texts than this.
    """

    def __init__(self) -> None:
        self._counts: dict[Name, WordCount] = {}
        self.dropped = 0

    def add(self, result: Result, style: str, sign: int) -> None:
        """Counts the words that an output table lists for one text."""
        for word in strongest_words(result, style, sign):
            name, weight = shorten(word["text"].lower()), sign * word["scores"][style]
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
