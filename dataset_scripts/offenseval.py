"""OffensEval 2019 (OLID), in TweetEval's split."""

from collections.abc import Iterator
from typing import Any

import datasets

from ._base import CorpusBuilder, github, read_lines, style_features
from ._text import unescape_tweet


class Offenseval(CorpusBuilder):
    """Tweets with insults, threats or swearing count as offensive."""

    corpus = "offenseval"
    credit = "Zampieri et al. (2019); split by Barbieri et al. (2020)"
    terms = "citation; Twitter's terms"
    _sources = github(
        "cardiffnlp/tweeteval",
        "4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66",
        "datasets/offensive",
        {
            "train_text.txt": "78a7a32e38b10af7d8970b008bf17f661c8d0a90dad145fa0fa6a944669650db",
            "train_labels.txt": "c0b7d6ebdaa4ebcf6fc557ef1e775d92eda160218a0e3b1dd48eb8234dc892a6",
            "val_text.txt": "816f36d180c35f15a5104838cb73856a0bef42043482fe738f3481b06242a55c",
            "val_labels.txt": "ed2deb776bd1c52fb8221fadd3360e32d9dfe46842d78053528126e46363a258",
            "test_text.txt": "25b08c3333c26190f1023961c4508ec9aab24d4722b1a3ea7a6040724c120547",
            "test_labels.txt": "41d05a7aa0b01f5dafab21b95adb4f979cb4226c046ff315702774d10dac1605",
        },
    )

    def _features(self) -> datasets.Features:
        return style_features("offensiveness")

    def _rows(self, split: str) -> Iterator[dict[str, Any]]:
        stem = "val" if split == "validation" else split
        texts, labels = (read_lines(self._path(f"{stem}_{part}.txt")) for part in ("text", "labels"))
        for text, label in zip(texts, labels, strict=True):
            yield {"text": unescape_tweet(text), "offensiveness": float(label)}
