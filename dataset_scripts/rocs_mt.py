"""RoCS-MT: Reddit sentences with their human normalisations."""

from collections.abc import Iterator
from typing import Any

import datasets

from ._base import CorpusBuilder, Source, read_lines
from ._pairs import pair_features

_RAW, _NORMALISED = (f"RoCS-MT.src.{kind}-manseg+docid.en.tsv" for kind in ("raw", "norm"))
_ROOT = "https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/src"


def _sentences(path: Any) -> list[str]:
    rows = (line.split("\t", 1) for line in read_lines(path))
    return [row[1] for row in rows if row[0].isdigit() and int(row[0]) % 2 == 0]


def _canonical(path: Any) -> bytes:
    return "\n".join(_sentences(path)).encode()


class RocsMt(CorpusBuilder):
    """For testing only: the documents with even ids. Its references normalise spelling and keep the register."""

    corpus = "rocs_mt"
    credit = "Bawden and Sagot (2023)"
    terms = "none stated"
    _splits = ("test",)
    _sources = {
        _RAW: Source(f"{_ROOT}/{_RAW}", "efc22291d897f9a18cd7bc70ae6ab96e312771dfd0fb39213e94a5f8a31582ba", _canonical),
        _NORMALISED: Source(
            f"{_ROOT}/{_NORMALISED}", "feeb2683f32a9246a6b141f39b6483fe8726e17c4279c19bbc833bb166369f60", _canonical
        ),
    }

    def _features(self) -> datasets.Features:
        return pair_features()

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        for informal, formal in zip(*(_sentences(self._path(name)) for name in (_RAW, _NORMALISED)), strict=True):
            yield {"informal": informal, "formal": [formal]}
