"""Reads Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from .table import Content, Row


@contextmanager
def _opened(path: Path, name: str) -> Iterator[pq.ParquetFile]:
    with path.open("rb") as file:
        try:
            yield pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise ValueError(f"{name} cannot be read as Parquet ({cause}). Export it again.") from error


def read_parquet(path: Path, name: str, limit: int | None) -> Content:
    with _opened(path, name) as file:
        schema, size = file.schema_arrow, file.metadata.num_rows
    if not schema.names or len(set(schema.names)) < len(schema.names):
        raise ValueError(f"{name} has no columns, or two of one name. Export it again with a name for each.")

    def rows() -> Iterator[Row]:
        with _opened(path, name) as file:
            batches = file.iter_batches(batch_size=512, use_threads=False)
            for number, cells in enumerate((cells for batch in batches for cells in batch.to_pylist()), 1):
                yield Row(f"row {number}", cells)

    return Content({column: column for column in schema.names}, rows, min(size, limit or size), schema=schema)
