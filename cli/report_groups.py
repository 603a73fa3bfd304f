"""Compares the labels' shares across the values of a column, in bounded memory."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .report_texts import Name

MOST_GROUPS = 50
TRACKED_GROUPS = 5000
SMALL_GROUP = 30
GAP_POINTS = 3
GAP_ERRORS = 3


class Group(NamedTuple):
    """For each label: how many of the texts have it, and whether that share is clearly high (1) or low (-1)."""

    name: str
    size: int
    counts: list[int]
    gaps: list[int]


class Comparison(NamedTuple):
    """`rest` pools the `hidden` groups, which are too small to be shown, and the `untracked` texts."""

    groups: list[Group]
    rest: Group
    whole: Group
    hidden: int
    untracked: int


def _gap(count: int, size: int, all_count: int, all_size: int) -> int:
    if size < SMALL_GROUP:
        return 0
    share = all_count / all_size
    points = 100 * (count * all_size - all_count * size) / (size * all_size)
    # The group is part of the whole, so this is the error of a sample drawn without replacement.
    error = 100 * math.sqrt(share * (1 - share) / size * (1 - size / all_size))
    return 0 if abs(points) < max(GAP_POINTS, GAP_ERRORS * error) else 1 if points > 0 else -1


def _natural_order(name: Name) -> tuple[int, float, list[str | int]]:
    """Numbers by value, then names with `week 2` before `week 10`, then the empty value."""
    if re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+", name.text):
        return 0, float(name.text), []
    parts = re.split(r"([0-9]+)", name.text.casefold())
    return 1 if name.text else 2, 0, [int(part) if index % 2 else part for index, part in enumerate(parts)]


class Groups:
    """Exact tallies for the first `TRACKED_GROUPS` values, and one for all others: a size, then a count a label."""

    def __init__(self, labels: int) -> None:
        self._tallies: dict[Name, list[int]] = {}
        self._untracked = [0] * (1 + labels)

    def add(self, name: Name, hits: Sequence[bool]) -> None:
        if name not in self._tallies and len(self._tallies) < TRACKED_GROUPS:
            self._tallies[name] = [0] * len(self._untracked)
        tally = self._tallies.get(name, self._untracked)
        for index, hit in enumerate((True, *hits)):
            tally[index] += hit

    def _pooled(self, names: Iterable[Name]) -> Group:
        size, *counts = map(sum, zip(self._untracked, *(self._tallies[name] for name in names), strict=True))
        return Group("", size, counts, [0] * len(counts))

    def compare(self) -> Comparison:
        names = sorted(self._tallies, key=lambda name: -self._tallies[name][0])
        shown, hidden = names[:MOST_GROUPS], names[MOST_GROUPS:]
        whole = self._pooled(names)
        groups = []
        for name in sorted(shown, key=_natural_order):
            size, *counts = self._tallies[name]
            gaps = [_gap(count, size, total, whole.size) for count, total in zip(counts, whole.counts, strict=True)]
            groups.append(Group(name.text, size, counts, gaps))
        return Comparison(groups, self._pooled(hidden), whole, len(hidden), self._untracked[0])
