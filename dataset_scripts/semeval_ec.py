"""SemEval-2018 Task 1, E-c: tweets labelled with every emotion that they show."""

from collections.abc import Iterator
from typing import Any

import datasets

from ._base import github, read_lines, style_features
from ._text import unescape_tweet
from .hummingbird import STYLES, HummingbirdOrigin

EMOTIONS = STYLES[3:]
_FILES = {"train": "E-c-En-train.txt", "validation": "E-c-En-dev.txt", "test": "E-c-En-test-gold.txt"}


class SemevalEc(HummingbirdOrigin):
    """The paper's five of its eleven emotions. The files may have their official names, which start with `2018-`."""

    corpus = "semeval_ec"
    credit = "Mohammad, Bravo-Marquez, Salameh and Kiritchenko (2018)"
    terms = "research use; no redistribution"
    _prefixes = ("", "2018-")
    _sources = github(
        "cbaziotis/ntua-slp-semeval2018",
        "291038d032d9cc7604148345754958695eeb8f11",
        "datasets/task1/E-c",
        {
            "E-c-En-train.txt": "498893ef1ecc5698d44ba9fd815d3ee88278f24fc549b202ddf36a4452f96675",
            "E-c-En-dev.txt": "1124cf56bd255fadea9e734a13133a9bd2202022f6d8a0ea560f076d8562517f",
            "E-c-En-test-gold.txt": "e2e1d2af0aeb381cd37c7c4fbbd833eed929cab610a7a027c80b8e4f7aa07df5",
        },
    )

    def _features(self) -> datasets.Features:
        return style_features(*EMOTIONS)

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        header, *lines = (line.split("\t") for line in read_lines(self._path(_FILES[split])))
        for line in lines:
            row = dict(zip(header, line, strict=True))
            yield {"text": unescape_tweet(row["Tweet"]), **{emotion: float(row[emotion]) for emotion in EMOTIONS}}
