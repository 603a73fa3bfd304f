"""Runs a model over a table, from the first check to the finished output."""

import errno
import hashlib
import os
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from .atomic import atomic_file
from .feeding import Process, feed
from .parts import PART_TEXTS, Parts
from .results import Result, Style, added_columns, choose_prefix, empty_result, refusal
from .table import Row, Table
from .writing import EXCEL_COLUMNS, EXCEL_ROWS, TABLE_SUFFIXES, Writer


@dataclass(frozen=True)
class Summary:
    """What a run did. `str()` gives it in words.

    Attributes:
        prefix: What stands before the added columns' names, if anything.
        resumed: Texts that an earlier run had finished.
        cut: Rows with a cell too long for Excel.
        titles: Rows above the header, which are left out.
        first_refusal: The place and cause of the first refused row.
    """

    input: str
    output: Path
    column: str
    done: int
    blank: int
    refused: int
    prefix: str = ""
    resumed: int = 0
    cut: int = 0
    titles: int = 0
    first_refusal: str | None = None

    def __str__(self) -> str:
        counts = f"{self.done:,} done, {self.blank:,} blank, {self.refused:,} refused"
        notes = (
            (True, f"Wrote {self.output} from column {self.column!r} of {self.input}: {counts}."),
            (self.titles, f"Rows left out above the header: {self.titles:,}."),
            (self.resumed, f"Texts kept from the earlier run: {self.resumed:,}."),
            (self.prefix, f"The added columns' names start with {self.prefix!r}."),
            (self.cut, f"Rows with a cell cut at Excel's limit: {self.cut:,}. Write .csv to keep them whole."),
            (self.first_refusal, f"First refused: {self.first_refusal}"),
        )
        return "\n".join(note for wanted, note in notes if wanted)


def check_output(table: Table, output: str | os.PathLike[str], *, rewrite: bool = False) -> None:
    """Raises what `process_table` would about the text column and the output, before any model is loaded."""
    table.text_column()
    path = Path(output).expanduser()
    suffixes = [*TABLE_SUFFIXES, ".jsonl", *([".txt"] if rewrite and table.content.plain else [])]
    if path.is_dir():
        raise IsADirectoryError(f"{output} is a folder. Name a file with --output.")
    if path.exists() and path.samefile(table.path):
        raise ValueError(f"{output} is the input. Name another file with --output.")
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"{output} names no format for these results. End it with one of {', '.join(suffixes)}.")
    if path.exists() and not path.is_file():
        raise ValueError(f"{output} is not an ordinary file. Name another with --output.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise FileNotFoundError(f"The folder {path.parent} does not exist. Create it, or change --output.")
    if not os.access(path if path.exists() else folder, os.W_OK) or not os.access(folder, os.W_OK):
        raise PermissionError(f"{output} cannot be written. Check its permissions, or change --output.")
    if path.suffix.lower() == ".xlsx" and table.size >= EXCEL_ROWS:
        raise ValueError(f"{table.name} has {table.size:,} rows, more than Excel holds. Write .csv or .parquet.")


def process_table(
    table: Table,
    output: str | os.PathLike[str],
    process: Process,
    *,
    styles: Sequence[Style] | None,
    fingerprint: Any,
    prefix: str | None = None,
    resume: bool = False,
    max_chars: int = 200_000,
    observer: Callable[[Row, Result], object] | None = None,
    rank: int = 0,
    world_size: int = 1,
    barrier: Callable[[], object] = lambda: None,
) -> Summary | None:
    """Writes each row of `table` with its result to `output`, whose ending names the format.

    Args:
        table: From `open_table`, which takes the column, sheet, encoding and limit.
        output: Appears whole or not at all. Until then, finished results are kept in `<output>.parts`.
        process: Maps an iterator of texts to their results, in order. It sees no blank or overlong text.
        styles: The styles that get columns, or None for rewrites.
        fingerprint: JSON for whatever else decides the results. A run resumes only with the same.
        prefix: Put before each added column's name. By default, `stylex_` if a name is taken.
        resume: Continue an unfinished run, if there is one.
        max_chars: A row with a longer text is refused.
        observer: Called on rank 0 as the output is written, with every row and its result, which has a `status`.
        rank: This process's number. All ranks must see the same files.
        world_size: The number of processes that share the table.
        barrier: Waits for all ranks.

    Returns:
        The summary on rank 0, and None on the others.
    """
    check_output(table, output, rewrite=styles is None)
    if not 0 <= rank < world_size:
        raise ValueError(f"rank must be from 0 to {world_size - 1}, not {rank}.")
    if max_chars < 1:
        raise ValueError(f"--max-chars must be at least 1, not {max_chars}.")
    if table.piped and world_size > 1:
        raise ValueError(f"{table.name} cannot be shared among processes. Save it to a file, and name that.")
    named = Path(output).expanduser()
    target, suffix = named.resolve(), named.suffix.lower()
    if suffix == ".xlsx" and len(table.columns) + len(added_columns(styles)) > EXCEL_COLUMNS:
        raise ValueError(f"{table.name} has more columns than Excel holds. Write .csv or .parquet.")
    column = table.text_column()
    writer = Writer(table, column, styles, choose_prefix(table, styles, prefix) if suffix in TABLE_SUFFIXES else "")
    digest = _digest(table.path)
    options = {**table.options, "column": column, "styles": styles, "prefix": writer.prefix, "max_chars": max_chars}
    parts = Parts(target, {"input": digest, "model": fingerprint, "options": options})
    run = _Run(table, column, styles, max_chars, parts)

    with _writing(named):
        if rank:
            barrier()
            parts.check()
            run.compute(process, rank, world_size)
            barrier()
            return None
        with parts.claimed(resume=resume):
            earlier = parts.finished()
            barrier()
            run.compute(process, rank, world_size)
            barrier()
            whole = parts.folder / f"output{suffix}"
            with atomic_file(whole) as path, closing(run.merged(earlier, observer)) as rows:
                writer.write(path, rows)
                if _digest(table.path) != digest:
                    raise run.changed()
            whole.replace(target)
    return Summary(
        table.name,
        named,
        column,
        done=run.counts["done"],
        blank=run.counts["blank"],
        refused=run.counts["refused"],
        prefix=writer.prefix,
        resumed=run.counts["resumed"],
        cut=writer.cut,
        titles=table.content.titles,
        first_refusal=run.first_refusal,
    )


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            cure = "Free some space"
        elif isinstance(error, PermissionError):
            cure = "Close it in other programs, check its permissions"
        else:
            raise
        raise OSError(f"{output} cannot be written: {error.strerror}. {cure}, and run again with --resume.") from error


class _Run:
    """The two passes over a table: one computes the parts, and one joins them to the rows."""

    def __init__(self, table: Table, column: str, styles: Sequence[Style] | None, max_chars: int, parts: Parts) -> None:
        self._table, self._column, self._styles, self._max_chars, self._parts = table, column, styles, max_chars, parts
        self.counts: Counter[str] = Counter()
        self.first_refusal: str | None = None

    def changed(self) -> ValueError:
        return ValueError(f"{self._table.name} changed during the run. Delete {self._parts.folder}, and run again.")

    def _texts(self) -> Iterator[tuple[int, str]]:
        """The texts for the model, each with the number of rows up to it."""
        for position, row in enumerate(self._table.rows(), 1):
            if not refusal(row, self._column, self._max_chars) and (text := row.text(self._column)).strip():
                yield position, text

    def compute(self, process: Process, rank: int, world_size: int) -> None:
        """Ranks take parts in turn, so they move through the table together and one bar stands for all."""
        finished = self._parts.finished()
        mine = (
            ((part, position), text)
            for index, (position, text) in enumerate(self._texts())
            if (part := index // PART_TEXTS) % world_size == rank and part not in finished
        )
        size = self._table.size
        start = min(size, len(finished) * PART_TEXTS)
        pause = 0.2 if sys.stderr.isatty() else 30
        # Results come in bursts, so the time left rests on the mean speed.
        with tqdm(total=size, initial=start, unit="row", smoothing=0, mininterval=pause, disable=rank > 0) as bar:

            def shown() -> Iterator[tuple[int, Result]]:
                for (part, position), result in feed(process, mine):
                    bar.update(max(0, position - bar.n))
                    yield part, result

            results = shown()
            for part, first in results:
                self._parts.write(part, chain([first], (result for _, result in islice(results, PART_TEXTS - 1))))
            bar.update(size - bar.n)

    def merged(
        self, earlier: set[int], observer: Callable[[Row, Result], object] | None
    ) -> Generator[tuple[Row, Result], None, None]:
        saved = enumerate(self._parts.results())
        rows = self._table.rows()
        for row in tqdm(rows, "Writing", self._table.size, unit="row", leave=False, delay=1, disable=None):
            text = row.text(self._column)
            refused = refusal(row, self._column, self._max_chars)
            status, result = "blank", empty_result(text, self._styles)
            if not refused and text.strip():
                status, (index, result) = "done", next(saved)
                if result["text"] != text:
                    raise self.changed()
                self.counts["resumed"] += index // PART_TEXTS in earlier
                if "failure" in result:
                    refused = "failed", f"the model failed on this text ({result['failure']}). Edit or split it."
            if refused:
                message = f"{row.place.capitalize()}: {refused[1]}"
                status, result = "refused", empty_result(text, self._styles, refused[0], message)
                self.first_refusal = self.first_refusal or message
            self.counts[status] += 1
            result["status"] = status
            if observer:
                observer(row, result)
            yield row, result
