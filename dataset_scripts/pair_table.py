"""A user's own table of informal sentences and their formal rewrites."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets

from ..files import open_table
from ._base import CorpusBuilder
from ._pairs import pair_features


class PairTable(CorpusBuilder):
    """The columns `informal` and `formal`."""

    corpus = "pair_table"
    credit = "the user's own table"
    terms = "the user's own"
    _splits = ("train",)

    def __init__(self, path: str | Path, **kwargs: Any) -> None:
        self._table_path = Path(path).expanduser()
        super().__init__(**kwargs)

    def _inputs(self) -> list[Path]:
        return [self._table_path]

    def _features(self) -> datasets.Features:
        return pair_features()

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        found = False
        with open_table(self._table_path) as table:
            columns = table.column("informal"), table.column("formal")
            for row in table:
                informal, formal = (row.text(column).strip() for column in columns)
                if informal and formal:
                    found = True
                    yield {"informal": informal, "formal": [formal]}
                elif informal or formal:
                    raise ValueError(
                        f"{self._table_path}, {row.place}: one side is empty. Fill it in, or delete the row."
                    )
        if not found:
            raise ValueError(f"{self._table_path} has a header and no rows. Add pairs.")
