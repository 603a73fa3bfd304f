"""Opens a file, or standard input, as a table of whichever format it has."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .decoding import find_encoding
from .delimited import Delimited
from .lines import looks_like_json, read_json_lines, read_plain
from .table import Content, Table

_UNREAD = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Office file. Save it as .xlsx without a password, or as .csv",
    b"\x1f\x8b": "is compressed with gzip. Unpack it, or pipe it in: zcat FILE | stylex ... --input -",
    b"%PDF-": "is a PDF. Save its text as .txt or .csv",
    b"{\\rtf": "is rich text. Save it as plain text",
}


@contextmanager
def open_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    limit: int | None = None,
) -> Iterator[Table]:
    """Opens CSV, TSV, Excel, JSON Lines, Parquet or plain text.

    Args:
        path: The file, or `-` for standard input.
        sheet: The sheet of a workbook.
        encoding: The encoding of a text file without a byte-order mark.
        column: The column that holds the text. It also helps to find the header and the sheet.
        limit: Read only this many rows.
    """
    if limit is not None and limit < 1:
        raise ValueError(f"--limit must be at least 1, not {limit}.")
    standard = os.fspath(path) == "-"
    name = "Standard input" if standard else os.fspath(path)
    file = Path(path).expanduser()
    if not standard and not file.exists():
        raise FileNotFoundError(f"{name} does not exist. Check its name and folder.")
    if not standard and file.is_dir():
        raise IsADirectoryError(f"{name} is a folder. Name a file in it.")
    piped = standard or not file.is_file()
    with ExitStack() as stack:
        try:
            if piped:
                source = sys.stdin.buffer if standard else stack.enter_context(file.open("rb"))
                file = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), f"input{file.suffix}")
                with file.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            content = _read(file, name, sheet, encoding, column, limit, stack)
        except OSError as error:
            cure = "Free some space in TMPDIR" if piped else "Check its permissions, and close it in other programs"
            raise OSError(f"{name} cannot be read: {error.strerror or error}. {cure}.") from error
        options = {"sheet": sheet, "encoding": encoding, "column": column, "limit": limit}
        yield Table(name, file, content, options, piped=piped)


def _read(
    path: Path,
    name: str,
    sheet: str | None,
    encoding: str | None,
    column: str | None,
    limit: int | None,
    stack: ExitStack,
) -> Content:
    with path.open("rb") as file:
        head = file.read(8)
    suffix = path.suffix.lower()
    for start, cause in _UNREAD.items():
        if head.startswith(start):
            raise ValueError(f"{name} {cause}.")
    if head.startswith(b"PK\x03\x04") or suffix in (".xlsx", ".xlsm"):
        from .excel import read_excel

        return read_excel(path, name, sheet, column, limit, stack)
    if sheet is not None:
        raise ValueError(f"{name} is not an Excel workbook, so it has no sheets. Leave out --sheet.")
    if head.startswith(b"PAR1\x15") or suffix == ".parquet":
        from .parquet import read_parquet

        return read_parquet(path, name, limit)
    encoding = find_encoding(path, name, encoding)
    if suffix in (".jsonl", ".ndjson", ".json") or looks_like_json(path, encoding):
        return read_json_lines(path, name, encoding, limit)
    delimited = Delimited(path, encoding, column)
    if suffix in (".csv", ".tsv", ".tab") or delimited.has_header():
        return delimited.content(name, limit)
    return read_plain(path, encoding, limit)
