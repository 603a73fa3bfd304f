"""Reads Excel workbooks."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import openpyxl

from .grid import Record, find_header, grid_content, names_text, sample
from .table import Content, listing, name_key

_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff]|FFF[EF])_")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """openpyxl warns of every feature that it skips, and raises errors of many kinds for a damaged file."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except Exception as error:
        raise ValueError(f"{name} is damaged, or is no Excel workbook. Save it again as .xlsx or .csv.") from error


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value if "h" in cell.number_format.lower() else value.date()
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


class _Workbook:
    def __init__(self, path: Path, name: str, stack: ExitStack) -> None:
        @cache
        def load(computed: bool) -> Any:
            file = stack.enter_context(path.open("rb"))
            with _reading(name):
                return openpyxl.load_workbook(file, read_only=True, data_only=computed, keep_links=False)

        self._name, self._load = name, load
        self.sheets = {sheet.title: sheet.sheet_state == "visible" for sheet in load(False).worksheets}

    def _cells(self, title: str, *, computed: bool) -> Iterator[tuple[int, Any]]:
        sheet = self._load(computed)[title]
        sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
        rows = enumerate(sheet.iter_rows(), 1)
        while True:
            with _reading(self._name):
                row = next(rows, None)
            if row is None:
                return
            yield row

    def records(self, title: str) -> Iterator[Record]:
        """A formula gives its saved result. One without a result is text that a program wrote, and is kept."""
        computed = self._cells(title, computed=True)
        for number, cells in self._cells(title, computed=False):
            values = [_value(cell) for cell in cells]
            if formulas := [index for index, cell in enumerate(cells) if cell.data_type == "f"]:
                results = next(row for other, row in computed if other == number)
                for index in formulas:
                    if results[index].value is not None or results[index].data_type == "str":
                        values[index] = _value(results[index])
                    else:
                        values[index] = getattr(values[index], "text", values[index])
            yield Record(number, values if any(value is not None for value in values) else [])


def _choose_sheet(book: _Workbook, name: str, sheet: str | None, column: str | None) -> str:
    if sheet is not None:
        for title in book.sheets:
            if name_key(title) == name_key(sheet):
                return title
        raise ValueError(f"{name} has no sheet {sheet!r}. Its sheets are {listing(book.sheets)}.")
    samples = {title: rows for title, shown in book.sheets.items() if shown and (rows := sample(book.records(title)))}
    if not samples:
        raise ValueError(f"{name} is empty. It needs a row of column names, then the texts.")
    named = [title for title, rows in samples.items() if names_text(rows[find_header(rows, column)], column)]
    choices = named or list(samples)
    if len(choices) > 1:
        raise ValueError(f"{name}: the table could be on sheet {listing(choices)}. Choose one with --sheet.")
    return choices[0]


def read_excel(
    path: Path, name: str, sheet: str | None, column: str | None, limit: int | None, stack: ExitStack
) -> Content:
    """The named sheet, else the only one with cells, else the only one with the text's column."""
    book = _Workbook(path, name, stack)
    title = _choose_sheet(book, name, sheet, column)
    content = grid_content(f"{name}, sheet {title!r}", partial(book.records, title), "row", column, limit)
    return content._replace(sheet=title if len(book.sheets) > 1 else None)
