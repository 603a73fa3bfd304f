"""Someone else's explanations or rewrites, read from a file."""

import hashlib
import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..files import open_table
from ..training.style_scoring import span_scores
from .lab import Job, Lab
from .style_data import style_rows

logger = logging.getLogger(__name__)

_CURE = "--texts FILE writes the texts that are needed."


def read_explanations(path: str) -> dict[str, dict[str, Any]]:
    """Results as `stylex explain --json` prints them, by text. Only `text` and `words` count.

    A row without `words`, as after an error, explains nothing, and counts as missing.
    """
    results = {}
    with open_table(path) as table:
        if table.find("text") is None or table.find("words") is None:
            raise ValueError(f"{path} needs the fields text and words, as `stylex explain --json` writes them.")
        text, words = table.column("text"), table.column("words")
        for row in filter(lambda row: row.text(words), table):
            try:
                result = {"words": json.loads(row.text(words))}
                for word in result["words"]:
                    fits = 0 <= word["start"] < word["end"] <= len(row.text(text))
                    if not fits or not np.isfinite(list(word["scores"].values())).all():
                        raise ValueError
            except (ValueError, TypeError, KeyError, AttributeError):
                raise ValueError(
                    f"{path}, {row.place}: each word needs a start and an end within the text, and scores by style."
                ) from None
            results[row.text(text)] = result
    return results


@dataclass(frozen=True)
class Outside(Job):
    path: str
    sha256: str
    style: str
    parts: tuple[str, ...]

    def run(self, lab: Lab) -> Any:
        results, found = read_explanations(self.path), {}
        for part in self.parts:
            rows = style_rows(lab, self.style, part, lab.scale.stylex.paper_split)
            for row in rows:
                if row.text not in results:
                    raise ValueError(f"{self.path} lacks the text or the words of {row.text[:60]!r}. {_CURE}")
                if any(self.style not in word["scores"] for word in results[row.text]["words"]):
                    raise ValueError(f"{self.path} has no {self.style} score for a word of {row.text[:60]!r}. Add it.")
            found[part] = {"words": [span_scores(results[row.text], row.spans, self.style) for row in rows]}
        return {self.style: found}


def outside_jobs(lab: Lab, path: str, parts: tuple[str, ...]) -> dict[str, Job]:
    """A job for each style that the file scores."""
    scored = {
        style for result in read_explanations(path).values() for word in result["words"] for style in word["scores"]
    }
    styles = [style for style in lab.scale.stylex.corpora if style in scored]
    if not styles:
        raise ValueError(f"{path} scores none of {', '.join(lab.scale.stylex.corpora)}. Name the styles so.")
    digest = hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return {style: Outside(path, digest, style, parts) for style in styles}


def read_rewrites(path: str, texts: list[str]) -> dict[str, str]:
    """The rewrite of each of `texts`, from any table with the columns `text` and `rewrite`."""
    with open_table(path) as table:
        if table.find("text") is None or table.find("rewrite") is None:
            raise ValueError(f"{path} needs the columns text and rewrite.")
        text, rewrite = table.column("text"), table.column("rewrite")
        pairs = [(row.text(text).strip(), row.text(rewrite)) for row in table]
    found = dict(pairs)
    if missing := [text for text in dict.fromkeys(texts) if text.strip() not in found]:
        raise ValueError(f"{path} lacks {len(missing)} of the texts, such as {missing[0][:60]!r}. {_CURE}")
    rewrites = {text: found[text.strip()] for text in texts}
    if empty := sum(not rewrite.strip() for rewrite in rewrites.values()):
        logger.warning("%s has an empty rewrite for %d of the texts, which lowers its BLEU.", path, empty)
    if clashing := {text for text, rewrite in pairs if rewrite != found[text]}:
        logger.warning("%s has different rewrites for %d of the texts. The last one counts.", path, len(clashing))
    return rewrites
