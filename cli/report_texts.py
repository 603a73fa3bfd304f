"""What the report keeps of users' text: short names, and excerpts of the strongest texts."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from ..files.results import WEAKEST_WORD, Result

MOST_TEXTS = 5
EXCERPT_CHARS = 320
NAME_CHARS = 60


class Name(NamedTuple):
    """A word or a value, cut to a bounded length. The digest keeps apart long ones that start alike."""

    text: str
    digest: bytes = b""


class Excerpt(NamedTuple):
    """Part of a text of `length` characters. Its pieces carry their word score, or 0 if they are not highlighted."""

    pieces: list[tuple[str, float]]
    start: int
    end: int
    length: int


class Example(NamedTuple):
    score: float
    place: str
    group: Name | None
    excerpt: Excerpt
    digest: bytes


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).digest()


def shorten(text: str, most: int = NAME_CHARS) -> Name:
    return Name(text) if len(text) <= most else Name(f"{text[:most]}…", _digest(text))


def _bounds(length: int, spans: Sequence[tuple[int, int]], weights: Sequence[float]) -> tuple[int, int]:
    """The stretch around the strongest word, cut between words unless that word is too long itself."""
    if not spans:
        return 0, min(length, EXCERPT_CHARS)
    peak_start, peak_end = spans[weights.index(max(weights))]
    start = max(0, min(peak_start - EXCERPT_CHARS // 3, length - EXCERPT_CHARS))
    if start:
        start = next(left for left, _ in spans if left >= start)
    end = min(length, start + EXCERPT_CHARS)
    if peak_end <= end < length:
        end = max(right for _, right in spans if right <= end)
    return start, end


def _excerpt(result: Result, weights: Sequence[float], sign: int) -> Excerpt:
    text = result["text"]
    spans = [(word["start"], word["end"]) for word in result["words"]]
    start, end = _bounds(len(text), spans, weights)
    pieces: list[tuple[str, float]] = []
    position = start
    for (left, right), weight in zip(spans, weights, strict=True):
        if start <= left < end and abs(weight) >= WEAKEST_WORD:
            pieces += [(text[position:left], 0), (text[left : min(right, end)], sign * weight)]
            position = right
    pieces.append((text[position:end], 0))
    return Excerpt(pieces, start, end, len(text))


class StrongestTexts:
    """The distinct texts with the highest scores, or the lowest if `sign` is -1. Of equals, the earlier one wins."""

    def __init__(self, sign: int) -> None:
        self._sign = sign
        self.examples: list[Example] = []

    def add(self, result: Result, score: float, weights: Sequence[float], place: str, group: Name | None) -> None:
        """`weights` are the word scores times `sign`."""
        if len(self.examples) == MOST_TEXTS and self._sign * score <= self._sign * self.examples[-1].score:
            return
        digest = _digest(result["text"].strip())
        if any(example.digest == digest for example in self.examples):
            return
        self.examples.append(Example(score, place, group, _excerpt(result, weights, self._sign), digest))
        self.examples.sort(key=lambda example: -self._sign * example.score)
        del self.examples[MOST_TEXTS:]
