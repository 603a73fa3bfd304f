"""Grammarly's Yahoo Answers Formality Corpus, from the user's own copy."""

from collections.abc import Iterator
from typing import Any

import datasets

from ._base import CorpusBuilder, configs, read_lines
from ._pairs import pair_features

_DOMAINS = {"entertainment_music": "Entertainment_Music", "family_relationships": "Family_Relationships"}
# In tune and test, the file named `formal` is the source of the reverse direction, and not aligned with `informal`.
_FILES = {
    "train": ["train/informal", "train/formal"],
    "validation": ["tune/informal", *(f"tune/formal.ref{index}" for index in range(4))],
    "test": ["test/informal", *(f"test/formal.ref{index}" for index in range(4))],
}


class Gyafc(CorpusBuilder):
    """One configuration a domain. Validation and test rows have four references."""

    corpus = "gyafc"
    credit = "Rao and Tetreault (2018)"
    terms = "on request; no redistribution"
    BUILDER_CONFIGS = configs(*_DOMAINS)
    DEFAULT_CONFIG_NAME = "entertainment_music"
    _prefixes = ("GYAFC_Corpus/", "")
    _sources = {f"{domain}/{name}": None for domain in _DOMAINS.values() for names in _FILES.values() for name in names}
    _where = "Ask its authors for GYAFC (github.com/raosudha89/GYAFC-corpus), and unpack GYAFC_Corpus there."

    def __init__(self, config_name: str | None = None, **kwargs: Any) -> None:
        self._domain = _DOMAINS.get(config_name or self.DEFAULT_CONFIG_NAME, "")
        super().__init__(config_name, **kwargs)

    def _inputs(self) -> list[Any]:
        return [self._path(name) for name in self._sources if name.startswith(f"{self._domain}/")]

    def _features(self) -> datasets.Features:
        return pair_features()

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        columns = [read_lines(self._path(f"{self._domain}/{name}")) for name in _FILES[split]]
        if len({len(lines) for lines in columns}) > 1:
            raise ValueError(f"GYAFC's {self._domain} {split} files differ in length. Unpack a fresh copy.")
        for informal, *formal in zip(*columns, strict=True):
            yield {"informal": informal, "formal": formal}
