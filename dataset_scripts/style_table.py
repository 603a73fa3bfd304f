"""A user's own table of labelled texts."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import datasets
import regex

from ..configuration_stylex import StylexConfig
from ..files import open_table
from ..words_stylex import Unit, split_units
from ._base import CorpusBuilder, style_features

_ANSWERS = {"1": 1.0, "yes": 1.0, "y": 1.0, "true": 1.0, "0": 0.0, "no": 0.0, "n": 0.0, "false": 0.0, "neutral": 0.5}
_MARK = regex.compile(r"(?:^|(?<=[\s,;|]))(?P<minus>-?)(?P<word>(?:[^\s,;|]|(?<=\d),(?=\d))+)")


def _label(cell: str, style: Mapping[str, Any]) -> float | None:
    if not cell:
        return None
    present, absent = style["labels"]
    if (named := {**_ANSWERS, present.casefold(): 1.0, absent.casefold(): 0.0}.get(cell.casefold())) is not None:
        return named
    if regex.fullmatch(r"0?[.,]\d+|1[.,]0+", cell):
        return float(cell.replace(",", "."))
    raise ValueError(
        f"{cell!r} is no label for {style['name']}. "
        f"Write {present!r}, {absent!r}, yes, no or a number from 0 to 1, or leave the cell empty."
    )


def _word_scores(cell: str, text: str, words: list[Unit], style: Mapping[str, Any], label: float | None) -> list[float]:
    def key(source: str, unit: Unit) -> str:
        return source[unit.start : unit.end].casefold().replace("’", "'").lstrip("#")

    keys = [key(text, word) for word in words]
    marks = _MARK.findall(cell)
    # Without any minus sign, the marked words pull the way the label does.
    default = -1.0 if label is not None and label < 0.5 and not any(minus for minus, _ in marks) else 1.0
    signs = {}
    for minus, mark in marks:
        for unit in split_units(mark):
            if unit.kind == "mark":
                continue
            if key(mark, unit) not in keys:
                raise ValueError(f"{style['name']}_words names {mark!r}, which is no word of the text. Correct it.")
            signs[key(mark, unit)] = 1.0 if not style["bipolar"] else -1.0 if minus else default
    return [signs.get(word, 0.0) for word in keys]


class StyleTable(CorpusBuilder):
    """A text column, a label column for each style, and optionally `<style>_words` with the marked words.

    Args:
        path: The table.
        styles: The styles to look for, as in `StylexConfig`. The table needs a column for at least one.
        text_column: The column that holds the text.
    """

    corpus = "style_table"
    credit = "the user's own table"
    terms = "the user's own"
    _splits = ("train",)

    def __init__(
        self,
        path: str | Path,
        styles: Sequence[str | Mapping[str, Any]] | None = None,
        text_column: str = "text",
        **kwargs: Any,
    ) -> None:
        self._table_path = Path(path).expanduser()
        with open_table(path) as table:
            self._text_column = table.column(text_column)
            wanted = StylexConfig(styles=styles).styles
            self._styles = [style for style in wanted if table.find(style["name"])]
            self._marked = tuple(style["name"] for style in self._styles if table.find(f"{style['name']}_words"))
            if not self._styles:
                raise ValueError(
                    f"{path} has no label column: its columns are {', '.join(table.columns)}. "
                    f"Name one after a style ({', '.join(style['name'] for style in wanted)})."
                )
        settings = json.dumps([self._styles, self._text_column]).encode()
        super().__init__(hashlib.sha256(settings).hexdigest()[:16], **kwargs)

    def _inputs(self) -> list[Path]:
        return [self._table_path]

    def _features(self) -> datasets.Features:
        return style_features(*(style["name"] for style in self._styles), marked=self._marked)

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        found = False
        with open_table(self._table_path) as table:
            names = [*(style["name"] for style in self._styles), *(f"{name}_words" for name in self._marked)]
            columns = {name: table.column(name) for name in names}
            for row in table:
                try:
                    cells = {name: row.text(column).strip() for name, column in columns.items()}
                    if row.text(self._text_column).strip() or any(cells.values()):
                        found = True
                        yield self._parse(row.text(self._text_column), cells)
                except ValueError as error:
                    raise ValueError(f"{self._table_path}, {row.place}: {error}") from None
        if not found:
            raise ValueError(f"{self._table_path} has a header and no rows. Add labelled texts.")

    def _parse(self, text: str, cells: dict[str, str]) -> dict[str, Any]:
        if not text.strip():
            raise ValueError("the text is empty. Fill it in, or delete the row.")
        row: dict[str, Any] = {"text": text}
        words = [unit for unit in split_units(text) if unit.kind != "mark"]
        if self._marked:
            row |= {"word_starts": [word.start for word in words], "word_ends": [word.end for word in words]}
        for style in self._styles:
            name = style["name"]
            row[name] = label = _label(cells[name], style)
            if name in self._marked:
                # No marks where the style is absent mean that no word shows it. Elsewhere they mean that nobody marked.
                marks = cells[f"{name}_words"]
                known = marks or label == (0.5 if style["bipolar"] else 0.0)
                row[f"{name}_scores"] = _word_scores(marks, text, words, style, label) if known else None
        if not any(cells.values()):
            raise ValueError("the text has no label. Give it one, or delete the row.")
        return row
