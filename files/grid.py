"""Finds the table in a grid of cells: under a title, between empty rows, beside empty columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import median_high
from typing import Any, NamedTuple

from .table import TEXT_NAMES, Content, Row, cell_text, name_key

_MAX_TITLES = 30


class Record(NamedTuple):
    """A row as it stands in the file. An empty line has no cells."""

    number: int
    cells: list[Any]
    problem: str | None = None


def filled(cells: Sequence[Any]) -> list[int]:
    return [index for index, cell in enumerate(cells) if (cell.strip() if isinstance(cell, str) else cell is not None)]


def names_text(record: Record, column: str | None) -> bool:
    """Whether a cell is the name of the wanted column or, without one, a usual name for text."""
    names = TEXT_NAMES if column is None else {name_key(column)}
    return any(isinstance(cell, str) and name_key(cell[:1000]) in names for cell in record.cells)


def sample(records: Iterable[Record]) -> list[Record]:
    """The first rows that hold anything."""
    return list(islice((record for record in records if filled(record.cells)), 100))


def _has_number(record: Record) -> bool:
    return any(re.fullmatch(r"[-+]?\d[\d.,:/ -]*", cell_text(cell).strip()) for cell in record.cells)


def find_header(rows: list[Record], column: str | None) -> int:
    """The index of the header in a `sample`: the first row as wide as the table, unless names point at another."""
    used = [filled(row.cells) for row in rows]
    body = used[len(used) // 2 :]
    width, edge = median_high(map(len, body)), median_high(cells[-1] for cells in body)
    first = next(index for index, cells in enumerate(used) if 2 * len(cells) > width or cells[-1] >= edge)
    for index, row in enumerate(rows[:_MAX_TITLES]):
        if not names_text(row, column) or len(used[index]) < min(2, len(used[first])):
            continue
        if index == first or column is not None:
            return index
        # A word such as "comment" can also be a value, so a row further down must stand out from those above it.
        stands_out = index < first or row.number > rows[index - 1].number + 1 or len(used[index]) > len(used[first])
        under_title = len(used[first]) == 1 and not re.fullmatch(r"\w+", cell_text(rows[first].cells[used[first][0]]))
        if (stands_out or under_title) and not _has_number(row):
            return index
    if _has_number(rows[first]):
        return next((index for index in range(first) if len(used[index]) > 1), first)
    return first


def _unique(headings: dict[int, str]) -> dict[int, str]:
    counts = Counter(heading.strip() for heading in headings.values())
    names = {}
    for index, heading in headings.items():
        name = heading.strip()
        names[index] = name or f"column {index + 1}"
        if (name and counts[name] > 1) or (not name and names[index] in counts):
            names[index] = f"{name} (column {index + 1})".strip()
    return names


def with_gaps(records: Iterable[Record]) -> Iterator[Record]:
    """All but the empty lines at the end. Where there is one column, an empty line is an empty text."""
    gap = None
    for record in records:
        if not record.cells:
            gap = gap or record.number
            continue
        yield from (Record(number, []) for number in range(gap or record.number, record.number))
        gap = None
        yield record


def grid_content(
    name: str, records: Callable[[], Iterator[Record]], unit: str, column: str | None, limit: int | None
) -> Content:
    """The table in `records`, whose numbers count `unit`s. A column with no heading and no cells is left out."""
    first = sample(records())
    if not first:
        raise ValueError(f"{name} is empty. It needs a row of column names, then the texts.")
    titles = find_header(first, column)
    header = first[titles]
    if header.problem:
        raise ValueError(f"{name}, {unit} {header.number}: {header.problem}")
    used = set(filled(header.cells))
    single = len(used.union(*(filled(row.cells) for row in first[titles:]))) == 1

    def body() -> Iterator[Record]:
        below = (record for record in records() if record.number > header.number)
        return with_gaps(below) if single else (record for record in below if filled(record.cells))

    size = 0
    for record in islice(body(), limit):
        size += 1
        used.update(filled(record.cells))
    headings = {index: cell_text(_cell(header, index, None)) for index in sorted(used)}
    names = _unique(headings)
    empty = "" if unit == "line" else None

    def rows() -> Iterator[Row]:
        for record in body():
            cells = {name: _cell(record, index, empty) for index, name in names.items()}
            yield Row(f"{unit} {record.number}", cells, record.problem)

    return Content({names[index]: heading for index, heading in headings.items()}, rows, size, titles)


def _cell(record: Record, index: int, empty: str | None) -> Any:
    return record.cells[index] if index < len(record.cells) else empty
