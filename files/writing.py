"""Writes rows with their results, in each output format."""

import csv
import datetime
import errno
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from .results import SURROGATE, Result, Style, added_cells, added_columns
from .table import Row, Table, cell_text

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARS = 1_048_576, 16_384, 32_767

_FORMULA = re.compile(r"\s*(?:=|[-+@](?![\d.,]*(?:[eE][-+]?\d+|%)?$|[-\s]*$))")
_ACTIVE_FORMULA = re.compile(r"\s*(?:=|[-+@].*?(?:[^\W\d][\d.]{0,9}\(|[|!]))", re.DOTALL)
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NOT_ON_A_LINE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def _text(value: object) -> str:
    return SURROGATE.sub("\ufffd", cell_text(value))


@dataclass
class Writer:
    """Writes a table's rows, each with its result. `cut` counts the rows with a cell too long for Excel."""

    table: Table
    column: str
    styles: Sequence[Style] | None
    prefix: str
    cut: int = 0

    def write(self, path: Path, rows: Iterable[tuple[Row, Result]]) -> None:
        match path.suffix.lower():
            case ".jsonl":
                _write_lines(path, (_json_line({**result, "row": row.cells}) for row, result in rows))
            case ".txt":
                _write_lines(path, (_text(result["rewrite"] or result["text"]) for _, result in rows))
            case ".xlsx":
                self._excel(path, self._cells(rows))
            case ".parquet":
                self._parquet(path, self._cells(rows))
            case suffix:
                self._delimited(path, self._cells(rows), "\t" if suffix == ".tsv" else ",")

    def _header(self) -> list[str]:
        return [*self.table.content.headings.values(), *(self.prefix + name for name in added_columns(self.styles))]

    def _cells(self, rows: Iterable[tuple[Row, Result]]) -> Iterator[list[Any]]:
        for row, result in rows:
            yield [*map(row.cells.get, self.table.columns), *added_cells(result, self.styles)]

    def _delimited(self, path: Path, rows: Iterator[list[Any]], delimiter: str) -> None:
        """An apostrophe keeps a cell from being a formula. Handles and phone numbers in other columns need none."""
        guards = [_FORMULA if column == self.column else _ACTIVE_FORMULA for column in self.table.columns]
        guards += [_FORMULA] * len(added_columns(self.styles))
        # Without a byte-order mark, Excel reads UTF-8 as cp1252.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter=delimiter)

            def write(cells: list[Any]) -> None:
                writer.writerow(
                    f"'{text}" if guard.match(text) else text
                    for guard, text in zip(guards, map(_text, cells), strict=True)
                )

            write(self._header())
            for cells in rows:
                write(cells)

    def _excel(self, path: Path, rows: Iterator[list[Any]]) -> None:
        import openpyxl
        from openpyxl.cell import WriteOnlyCell

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("stylex")
        sheet.freeze_panes = "A2"
        header = self._header()

        def cell(value: Any) -> Any:
            if not isinstance(value, str):
                return value
            text = WriteOnlyCell(sheet, value.encode("utf-16-le")[: 2 * EXCEL_CHARS].decode("utf-16-le", "ignore"))
            text.data_type = "s"  # Else "=..." is a formula and "#N/A" an error.
            return text

        try:
            sheet.append([cell(_excel_value(name)) for name in header])
            for cells in rows:
                values = [_excel_value(value) for value in cells]
                if cut := [name for name, value in zip(header, values, strict=True) if _too_long_for_excel(value)]:
                    self.cut += 1
                    note = f"{cut[0]!r} is cut at Excel's limit of {EXCEL_CHARS:,} characters. Write .csv to keep it."
                    values[-1] = _excel_value(f"{note} {cells[-1]}".strip())
                sheet.append([cell(value) for value in values])
            sheet.close()
            book.save(path)
        except Exception as error:
            # With lxml installed, openpyxl reports a full disk in lxml's terms.
            if type(error).__name__ == "SerialisationError":
                raise OSError(errno.ENOSPC, f"{error} in the folder for temporary files (TMPDIR)") from error
            raise
        finally:
            with suppress(Exception):
                sheet.close()

    def _parquet(self, path: Path, rows: Iterator[list[Any]]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        own = self.table.content.schema
        fields = list(own) if own is not None else _parquet_fields(self.table)
        for name, kind in added_columns(self.styles).items():
            fields.append(pa.field(self.prefix + name, pa.float64() if kind is float else pa.string()))
        schema = pa.schema(fields, metadata=None if own is None else own.metadata)
        with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
            while batch := list(islice(rows, 2048)):
                arrays = []
                for field, cells in zip(fields, zip(*batch, strict=True), strict=False):
                    as_text = field.type == pa.string()
                    values = [_text(cell) if as_text and cell is not None else cell for cell in cells]
                    arrays.append(pa.array(values, field.type))
                writer.write_batch(pa.record_batch(arrays, schema=schema))


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def _json_line(value: Result) -> str:
    try:
        line = json.dumps(value, ensure_ascii=False, allow_nan=False, default=cell_text)
    except ValueError:
        return _json_line(json.loads(json.dumps(value, default=cell_text), parse_constant=lambda _: None))
    return _NOT_ON_A_LINE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _excel_value(value: Any) -> Any:
    """The value itself where Excel can hold it, else its text."""
    if isinstance(value, (int, Decimal)) and len(Decimal(value).as_tuple().digits) <= 15:
        return value
    if (isinstance(value, float) and math.isfinite(value)) or isinstance(value, datetime.timedelta):
        return value
    local = getattr(value, "tzinfo", None) is None
    if isinstance(value, (datetime.date, datetime.time)) and local and getattr(value, "year", 1900) >= 1900:
        return value
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", _text(value)) or None


def _too_long_for_excel(value: object) -> bool:
    return isinstance(value, str) and len(value.encode("utf-16-le")) > 2 * EXCEL_CHARS


def _parquet_fields(table: Table) -> list[Any]:
    """A column keeps its type if all its cells share one. Any other is text."""
    import pyarrow as pa

    kinds: dict[str, set[object]] = {column: set() for column in table.columns}
    for row in table.rows():
        for column, value in row.cells.items():
            if type(value) is int and abs(value) > 2**53:
                kinds[column].add("long" if abs(value) < 2**63 else str)
            elif value is not None:
                kinds[column].add(type(value))
    types: list[tuple[set[object], Any]] = [
        (set(), pa.string()),
        ({bool}, pa.bool_()),
        ({int, "long"}, pa.int64()),
        ({int, float}, pa.float64()),
        ({datetime.date}, pa.date32()),
        ({datetime.datetime}, pa.timestamp("us")),
    ]
    return [
        pa.field(_text(column), next((kind for allowed, kind in types if found <= allowed), pa.string()))
        for column, found in kinds.items()
    ]
