"""A table of any format: its columns, its rows, and which column holds the text."""

import datetime
import json
import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

TEXT_NAMES = frozenset(
    name + plural
    for name in ("text", "comment", "review", "message", "body", "content", "feedback", "sentence", "tweet", "response")
    for plural in ("", "s")
)


def name_key(name: str) -> str:
    """A name without its case, spacing and invisible marks."""
    return " ".join(re.sub("[\ufeff\u200b]", "", name).split()).casefold()


def listing(names: Iterable[str], most: int = 20) -> str:
    shown = [repr(name if len(name) <= 60 else f"{name[:60]}…") for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def cell_text(value: object) -> str:
    """A cell as a spreadsheet shows it."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ")
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return b64encode(value).decode()
    if isinstance(value, (list, tuple, dict)):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    return str(value)


@dataclass(frozen=True, slots=True)
class Row:
    """Cells by column, in the types that the file gave them. `problem` says why they cannot be trusted."""

    place: str
    cells: dict[str, Any]
    problem: str | None = None

    def text(self, column: str) -> str:
        return cell_text(self.cells.get(column))


class Content(NamedTuple):
    """What a format's reader hands over."""

    headings: dict[str, str]  # From each column's unique name to its heading in the file, which may be empty or repeat.
    rows: Callable[[], Iterator[Row]]
    size: int
    titles: int = 0  # Rows of text above the header.
    sheet: str | None = None
    schema: Any = None  # Parquet's own types.
    plain: bool = False


class Table:
    """An open table. Each pass over it streams the file again.

    Attributes:
        name: What messages call it.
        path: The file; for standard input, a temporary copy.
        columns: Unique names, in order.
        size: The number of rows.
        options: How it was opened.
    """

    def __init__(self, name: str, path: Path, content: Content, options: dict[str, Any], *, piped: bool) -> None:
        self.name = name if content.sheet is None else f"{name}, sheet {content.sheet!r}"
        self.path = path
        self.content = content
        self.options = options
        self.piped = piped
        self.columns = list(content.headings)
        self.size = content.size

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its case and spacing."""
        if name in self.columns:
            return name
        found = [
            column
            for column, heading in self.content.headings.items()
            if name_key(name) in (name_key(column), name_key(heading))
        ]
        if len(found) > 1:
            raise ValueError(f"{self.name} has several columns named {name!r}: {listing(found)}. Rename all but one.")
        return found[0] if found else None

    def column(self, name: str) -> str:
        """Like `find`, but a missing column is an error that lists the choices."""
        if (found := self.find(name)) is None:
            raise ValueError(f"{self.name} has no column {name!r}. Its columns are {listing(self.columns)}.")
        return found

    def text_column(self) -> str:
        """The column named at opening, else `text`, else the only one with a usual name or with prose."""
        if self.options["column"] is not None:
            return self.column(self.options["column"])
        keys = {column: name_key(heading) for column, heading in self.content.headings.items()}
        choices = [column for column, key in keys.items() if key == "text"]
        if not choices:
            sample = list(islice(self.rows(), 200))
            cells = {column: [row.cells.get(column) for row in sample] for column in self.columns}
            prose = [column for column in self.columns if _has_words(cells[column], 3)]
            named = [column for column, key in keys.items() if key in TEXT_NAMES]
            worded = [column for column in named if _has_words(cells[column], 1)]
            choices = [column for column in named if column in prose] or worded + prose or named or self.columns
        if len(choices) > 1:
            raise ValueError(f"{self.name}: the text could be in {listing(choices)}. Choose one with --column.")
        key = keys[choices[0]]
        if len(key.split()) > 3 or key.endswith((".", "!", "?")) or any(map(str.isdigit, keys.values())):
            raise ValueError(
                f"{self.name} seems to have no header: it starts with {listing(self.columns)}. "
                "Add a row of column names or, if that is one, name the text's column with --column."
            )
        return choices[0]

    def rows(self) -> Iterator[Row]:
        """Every row, also those with a `problem`."""
        return islice(self.content.rows(), self.size)

    def __iter__(self) -> Iterator[Row]:
        """Every row. One with a `problem` raises it."""
        for row in self.rows():
            if row.problem:
                raise ValueError(f"{self.name}, {row.place}: {row.problem}")
            yield row


def _has_words(cells: list[Any], count: int) -> bool:
    """Whether at least a third of the filled cells have that many words or more."""
    texts = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    wordy = sum(len(re.findall(r"[^\W\d_]\S*", text[:200])) >= count for text in texts)
    return wordy > 0 and 3 * wordy >= len(texts)
