"""One HTML page that sums up an `explain` run."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..files import Row
from ..files.atomic import atomic_file
from ..files.results import Result
from .report_groups import Groups
from .report_page import render
from .report_texts import Name, StrongestTexts, shorten
from .report_words import WordCounts


class _Pole:
    """A label that words pull towards. `sign` is -1 for the absent label of a bipolar style, else 1."""

    def __init__(self, style: Mapping[str, Any], sign: int) -> None:
        self.style: str = style["name"]
        self.label: str = style["labels"][sign < 0]
        self.bipolar: bool = style["bipolar"]
        self.sign = sign
        self.count = 0
        self.words = WordCounts()
        self.texts = StrongestTexts(sign)

    def add(self, result: Result, place: str, group: Name | None) -> None:
        weights = [self.sign * word["scores"][self.style] for word in result["words"]]
        self.count += 1
        self.words.add(result, self.style, self.sign)
        self.texts.add(result, result["styles"][self.style]["score"], weights, place, group)


class Report:
    """Gathers results in bounded memory, and writes them as a page with no script and no outside request.

    Args:
        styles: Each with `name`, `labels` (present, then absent) and `bipolar`, as in a model's config.
        by: The column whose values are compared, named as in `Table.columns`.
        title: The page's heading.
    """

    def __init__(self, styles: Sequence[Mapping[str, Any]], by: str | None = None, title: str = "Style report") -> None:
        self._by = by
        self._title = title
        self._styles = [[_Pole(style, sign) for sign in ((1, -1) if style["bipolar"] else (1,))] for style in styles]
        self._poles = [pole for poles in self._styles for pole in poles]
        self._groups = Groups(len(self._poles))
        self._statuses: Counter[str] = Counter()
        self._not_english = 0

    def add(self, row: Row, result: Result) -> None:
        """Counts a row, whose result has a `status`. This is `process_table`'s observer."""
        self._statuses[result["status"]] += 1
        if result["status"] != "done":
            return
        self._not_english += any(warning["code"] == "not_english" for warning in result["warnings"])
        group = None if self._by is None else shorten(row.text(self._by).strip())
        hits = [result["styles"][pole.style]["label"] == pole.label for pole in self._poles]
        if group is not None:
            self._groups.add(group, hits)
        for pole, hit in zip(self._poles, hits, strict=True):
            if hit:
                pole.add(result, row.place, group)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the page in UTF-8. It appears whole or not at all."""
        page = render(
            title=shorten(self._title, 200).text,
            statuses=self._statuses,
            not_english=self._not_english,
            styles=self._styles,
            poles=self._poles,
            by=None if self._by is None else shorten(self._by).text,
            comparison=self._groups.compare(),
        )
        with atomic_file(Path(path).expanduser()) as temporary:
            temporary.write_bytes(page.encode("utf-8"))
