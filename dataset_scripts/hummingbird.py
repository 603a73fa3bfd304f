"""HUMMINGBIRD: 500 sentences in which three people marked the words of eight styles."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets
from sklearn.model_selection import train_test_split

from ._base import CorpusBuilder, configs, github, style_features
from ._text import match_key

STYLES = ("politeness", "sentiment", "offensiveness", "anger", "disgust", "fear", "joy", "sadness")
_VALIDATION_SHARE = 0.15


def _locate(words: list[str], text: str) -> list[tuple[int, int]] | None:
    """The span of each processed word in a text that differs by case and by further characters."""
    lowered = "".join(character.lower()[0] for character in text)
    spans, position = [], 0
    for word in words:
        places = []
        for character in word:
            found = lowered.find(character, position)
            if found < 0:
                return None
            places.append(found)
            position = found + 1
        spans.append((places[0], position))
    return spans


class Hummingbird(CorpusBuilder):
    """Labels are 1 (present), 0 (absent) or 0.5 (neutral): the reverse of the raw files.

    `default` has the sentences as written, and `processed` lower-cased without punctuation, both in the paper's
    400/100 split. A style's name gives the paper's split for that style alone, without neutral rows. Validation
    rows are the last 15% of the paper's training rows.
    """

    corpus = "hummingbird"
    credit = "Hayati, Kang and Ungar (2021)"
    terms = "none stated"
    BUILDER_CONFIGS = configs("default", "processed", *STYLES)
    DEFAULT_CONFIG_NAME = "default"
    _sources = github(
        "sweetpeach/hummingbird",
        "b94e3739873000432d3f06fe8b5b3360c16a7560",
        "data/hummingbird",
        {
            "politeness.tsv": "40ac2ad650814c1f287908b9117d3a20e54f3ccb2bded944797711455040cc84",
            "sentiment.tsv": "9b72a6d4c8741f207e3c918d6f95853e8b78463853c321176e178dc36041065d",
            "offensive.tsv": "e45f66fb1b3954b9aaa40b09e49e38450076ee288b00e11c6dad2f1380ecc8b8",
            "anger.tsv": "28aff9a2ef7d54046121a0a34e9ef94bc25a92bf9247b3fce30019b27f319163",
            "disgust.tsv": "ba53f394b1bf01bb6d2390acd6759c00684ba1a0286227f75122fe5c8e7cc5db",
            "fear.tsv": "68400fef408a45f22c9df3ad20a846dc23afcdd47c6f74ed03b6716a09401e43",
            "joy.tsv": "c02291634c81eddd14d91267b8247b809852c894b91ffd5c40085686dd6fd8bf",
            "sadness.tsv": "de4056d7deca20acbfc3eea8bab909e2a83489a640111fbd96ab624a4bc4acd7",
        },
    )

    @property
    def _styles(self) -> tuple[str, ...]:
        return (self.config.name,) if self.config.name in STYLES else STYLES

    def _features(self) -> datasets.Features:
        return style_features(*self._styles, marked=self._styles)

    def _read(self, style: str) -> list[dict[str, str]]:
        name = "offensive.tsv" if style == "offensiveness" else f"{style}.tsv"
        with self._path(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        tables = {style: self._read(style) for style in self._styles}
        first = tables[self._styles[0]]
        kept = [i for i, row in enumerate(first) if len(tables) > 1 or float(row["human_label"]) != 0.5]
        train, test = train_test_split(kept, train_size=0.8, random_state=23)
        cut = len(train) - round(_VALIDATION_SHARE * len(train))
        for index in {"train": train[:cut], "validation": train[cut:], "test": test}[split]:
            words = first[index]["processed_text"].split()
            text = first[index]["orig_text"]
            if self.config.name == "processed" or _locate(words, text) is None:
                text = " ".join(words)
            starts, ends = zip(*_locate(words, text) or [], strict=True)
            row: dict[str, Any] = {"text": text, "word_starts": starts, "word_ends": ends}
            for style, table in tables.items():
                scores = [float(score) for score in table[index]["perception_scores"].split()]
                if table[index]["processed_text"].split() != words or len(scores) != len(words):
                    raise ValueError(f"Row {index + 2} of HUMMINGBIRD's {style} file is damaged. Get a fresh copy.")
                row |= {style: 1 - float(table[index]["human_label"]), f"{style}_scores": scores}
            yield row


class HummingbirdOrigin(CorpusBuilder):
    """A corpus from which HUMMINGBIRD drew sentences. They are left out of every split."""

    def _inputs(self) -> list[Path]:
        self._hummingbird = Hummingbird(data_dir=self._data_dir)
        return [*super()._inputs(), self._hummingbird._path("anger.tsv")]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        drawn = {match_key(row["orig_text"]) for row in self._hummingbird._read("anger")}
        yield from enumerate(row for row in self._rows(split) if match_key(row["text"]) not in drawn)
