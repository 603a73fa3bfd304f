"""The Stanford Sentiment Treebank: film reviews with a label for every phrase."""

from collections.abc import Iterator
from typing import Any

import datasets

from ._base import configs, github, read_lines, style_features
from ._text import detokenize, match_key
from .hummingbird import HummingbirdOrigin

_FILES = {"train": "train.txt", "validation": "dev.txt", "test": "test.txt"}
_BINARY = {"0": 0.0, "1": 0.0, "3": 1.0, "4": 1.0}
_GRADED = {"0": 0.0, "1": 0.05, "2": 0.5, "3": 0.95, "4": 1.0}


def _phrases(tree: str) -> list[tuple[str, str]]:
    """The label and text of every node, the whole sentence last."""
    phrases = []
    words: list[str] = []
    opened: list[tuple[str, int]] = []
    for token in tree.strip().split(" "):  # A token may hold a no-break space.
        if token.startswith("("):
            opened.append((token[1:], len(words)))
            continue
        words.append(token.rstrip(")"))
        for _ in range(len(token) - len(words[-1])):
            label, start = opened.pop()
            phrases.append((label, detokenize(" ".join(words[start:]))))
    return phrases


class Sst(HummingbirdOrigin):
    """`default` is SST-2's sentences. `phrases` adds the distinct phrases to the training split, as the paper does.

    `graded` is `phrases` with the neutral ones kept as 0.5.
    """

    corpus = "sst"
    credit = "Socher, Perelygin, Wu, Chuang, Manning, Ng and Potts (2013)"
    terms = "none stated"
    BUILDER_CONFIGS = configs("default", "phrases", "graded")
    DEFAULT_CONFIG_NAME = "default"
    _sources = github(
        "bogatyy/cs224d",
        "cfa36b582f681d425ae373baf61a6a1940170c9a",
        "assignment3/trees",
        {
            "train.txt": "e2f3f41b0b1e6d4dddc0effe3bfc2d27ed8928079aa9a03d652311614fc5feb7",
            "dev.txt": "0e9336aed6e4730e19f58d00a77b3f0297efdb755f7b5e598c98a05e3f97ea40",
            "test.txt": "6e54806dee95cf80cd918e7dfb3f6770f6df24bf826f289a4d1f709e1c8f6761",
        },
    )

    def _features(self) -> datasets.Features:
        return style_features("sentiment")

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        values = _GRADED if self.config.name == "graded" else _BINARY
        all_phrases = split == "train" and self.config.name != "default"
        seen = {""}
        for tree in read_lines(self._path(_FILES[split])):
            phrases = _phrases(tree)
            for label, text in reversed(phrases) if all_phrases else phrases[-1:]:
                key = match_key(text)
                if label in values and not (all_phrases and key in seen):
                    seen.add(key)
                    yield {"text": text, "sentiment": values[label]}
