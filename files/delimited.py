"""Reads CSV and TSV: finds the delimiter, and whether quotes are markup or text."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from .decoding import decoding_problem, read_lines
from .grid import Record, filled, find_header, grid_content, names_text, sample
from .table import Content

_DELIMITERS = "\t;,|"  # In a tie, the one that prose is least likely to hold comes first.
_ONE_COLUMN = "\x1f"
_BAD_QUOTE = 'a quote is not closed where its cell ends. Close it, and double each quote inside a cell ("").'


class _Dialect(NamedTuple):
    delimiter: str
    quoted: bool = True
    padded: bool = False  # A space follows each delimiter.


class Delimited:
    """A text file, taken as a table."""

    def __init__(self, path: Path, encoding: str, column: str | None) -> None:
        csv.field_size_limit(2**31 - 1)
        self._path, self._encoding, self._column = path, encoding, column
        declared = re.fullmatch(r'(?i)"?sep=([^"\r\n])"?[,;\t]*\s*', next(read_lines(path, encoding), ""))
        self._start = 1 if declared else 0
        self._dialect = _Dialect(declared[1]) if declared else self._find_delimiter()
        self._declared = bool(declared)

    def has_header(self) -> bool:
        """Whether a file that could be plain text is a table, to judge by its column names."""
        rows = self._sample(self._dialect)
        if self._declared or not rows:
            return self._declared
        index = find_header(rows, self._column)
        if self._column is not None:
            delimited = self._dialect.delimiter != _ONE_COLUMN and not self._dialect.padded
            return delimited or names_text(rows[index], self._column)
        if self._dialect.padded:
            return False
        width = len(rows[index].cells)
        return names_text(rows[index], None) and width > 1 and mode(len(row.cells) for row in rows[index:]) == width

    def content(self, name: str, limit: int | None) -> Content:
        dialect = self._dialect
        rows = self._sample(dialect)
        if not rows:
            return grid_content(name, lambda: iter(()), "line", None, None)
        index = find_header(rows, self._column)
        header = rows[index]
        if dialect.delimiter in ("\t", _ONE_COLUMN):
            dialect = dialect._replace(quoted=self._quotes_are_markup(header))
        width, named = len(header.cells), filled(header.cells)[-1] + 1
        usual = max(width, mode(len(row.cells) for row in rows[index:]))

        def records() -> Iterator[Record]:
            for record, _ in self._records(dialect):
                cells = record.cells
                # Empty cells at the end are harmless, unless a delimiter in some prose pushed them there.
                if len(cells) > width and record.number > header.number:
                    pushed = len(cells) > usual and any(cell.startswith(" ") and cell.strip() for cell in cells[1:])
                    if pushed or filled(cells[named:]):
                        problem = (
                            f"it has {len(cells)} cells, and the header has {width}. "
                            f"Put quotes around each cell that holds {dialect.delimiter!r}."
                        )
                        kept = [*cells[: named - 1], dialect.delimiter.join(cells[named - 1 :])]
                        record = Record(record.number, kept, record.problem or problem)
                yield record

        return grid_content(name, records, "line", self._column, limit)

    def _records(self, dialect: _Dialect, most_lines: int | None = None) -> Iterator[tuple[Record, str]]:
        """Each record with its source. A bad quote spoils one line, and reading goes on with the next."""
        lines = islice(read_lines(self._path, self._encoding), self._start, most_lines)
        taken: list[str] = []
        again: deque[str] = deque()

        def feed() -> Iterator[str]:
            while line := (again.popleft() if again else next(lines, "")):
                taken.append(line)
                yield line

        number = self._start + 1
        quoting: Any = csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE
        while True:
            reader = csv.reader(
                feed(), delimiter=dialect.delimiter, quoting=quoting, skipinitialspace=dialect.padded, strict=True
            )
            try:
                for cells in reader:
                    source = "".join(taken)
                    yield Record(number, cells, decoding_problem(source, self._encoding)), source
                    number += len(taken)
                    taken.clear()
                return
            except csv.Error:
                yield Record(number, taken[0].rstrip("\r\n").split(dialect.delimiter), _BAD_QUOTE), taken[0]
                number += 1
                again.extendleft(reversed(taken[1:]))
                taken.clear()

    def _sample(self, dialect: _Dialect) -> list[Record]:
        return sample(record for record, _ in self._records(dialect, 10_000))

    def _find_delimiter(self) -> _Dialect:
        """The delimiter that gives a header with a known name, else the most rows as wide as the header."""
        best = _Dialect("\t" if self._path.suffix.lower() == ".tsv" else _ONE_COLUMN)
        best_score = (False, False, -1.0, 0)
        for delimiter in _DELIMITERS:
            if not (rows := self._sample(_Dialect(delimiter))):
                continue
            index = find_header(rows, self._column)
            header, body = rows[index], rows[index + 1 :]
            if len(header.cells) < 2:
                continue
            named = names_text(header, self._column)
            padded = all(cell.startswith(" ") for cell in header.cells[1:])
            fit = sum(len(row.cells) == len(header.cells) for row in body) / max(1, len(body))
            # Below the first line, this may be prose in a file of one column.
            if index and (padded or not named):
                spaced = any(cell.startswith(" ") for cell in header.cells)
                set_apart = index <= 3 and header.number > rows[index - 1].number + 1
                few = len(body) <= index and not named and not set_apart
                if fit < 0.8 or few or (spaced and (not named or names_text(rows[0], self._column))):
                    continue
            if (score := (named, not header.problem, fit, -index)) > best_score:
                best, best_score = _Dialect(delimiter, padded=padded), score
        return best

    def _quotes_are_markup(self, header: Record) -> bool:
        """Spreadsheets quote cells in TSV and most programs do not, so the whole file is asked which one wrote it."""
        delimiter = self._dialect.delimiter
        markup = literal = 0
        quoted_comma = needless = bare = False
        for record, source in self._records(self._dialect._replace(padded=False)):
            if record.number < header.number:
                continue
            if record.problem == _BAD_QUOTE:
                literal += 1
                continue
            if '"' not in source:
                bare = bare or "," in source
                continue
            lines = re.split(r"\r\n?|\n", source.rstrip("\r\n"))
            whole_lines = all(1 < line.count(delimiter) + 1 == len(header.cells) for line in lines)
            if whole_lines and (len(lines) > 1 or len(record.cells) != len(header.cells)):
                literal += 1
                continue
            start = 0
            for cell in record.cells:
                if source.startswith('"', start):
                    start += 2 + cell.count('"')
                    if record.number == header.number or delimiter != "\t" or re.search(r'["\t\r\n]|^$', cell):
                        markup += 1
                    quoted_comma, needless = quoted_comma or "," in cell, needless or "," not in cell
                else:
                    bare = bare or "," in cell or '"' in cell
                start += len(cell) + 1
        if markup or literal:
            return markup > literal
        return quoted_comma and not needless and not bare  # Excel quotes every cell with a comma.
