"""Training and running the explainers of the StyLEx experiments.

An explainer's result holds, for each style and each part of its rows, `words` (a list of scores a row) and, if it
classifies, `present` (a probability a row). `deletion` holds its probabilities without, and with only, the top words.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..hub.cache import weights_digest
from ..hub.loading import load, load_parts
from ..training.style_recipe import StyleRecipe, StyleSource
from ..training.style_rows import Row
from ..training.style_scoring import span_scores
from ..training.style_stages import StyleTraining
from .classifier import Classifier, Example
from .lab import Job, Lab
from .scale import StyleScale, StyleSweep
from .style_data import (
    MARKED,
    TESTS,
    labels_of,
    marked_source,
    only_top,
    random_scores,
    source_rows,
    style_rows,
    top_k,
    without_top,
    words_of,
)

EXPLAINED = ("marked", "explained", *TESTS)


def _rounded(rows: Iterable[Any]) -> list[Any]:
    return [np.round(row, 4).tolist() for row in rows]


def _deletion(lab: Lab, style: str, scores: list[list[float]], classify: Callable[[list[str]], Any]) -> dict[str, Any]:
    rows, k = style_rows(lab, style, "test"), top_k(lab, style)
    return {
        name: {
            kind: _rounded(classify([cut(row, found, k) for row, found in zip(rows, ranking, strict=True)]))
            for kind, cut in (("removed", without_top), ("kept", only_top))
        }
        for name, ranking in (("own", scores), ("random", random_scores(rows, lab.seed)))
    }


def _remembering(explain: Any) -> Callable[[list[str]], list[Any]]:
    """Styles share their texts, and one result holds all styles."""
    known: dict[str, Any] = {}

    def results(texts: list[str]) -> list[Any]:
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, explain(new), strict=True))
        return [known[text] for text in texts]

    return results


def _explain(lab: Lab, explain: Any, style: str, paper_split: bool, in_full: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in (*MARKED, "validation", *TESTS, *(["explained"] if in_full else [])):
        rows = style_rows(lab, style, part, paper_split)
        results = explain([row.text for row in rows])
        found[part] = {"present": _rounded([result["styles"][style]["score"] for result in results])}
        if in_full or part in MARKED:
            scores = [span_scores(result, row.spans, style) for row, result in zip(rows, results, strict=True)]
            found[part]["words"] = _rounded(scores)
    if in_full:
        found["deletion"] = _deletion(
            lab, style, found["test"]["words"], lambda texts: [x["styles"][style]["score"] for x in explain(texts)]
        )
    return found


@dataclass(frozen=True)
class Stylex(Job):
    """The paper's recipe. `stages` is `all`, `first`, or `unmarked` for a joint stage without pseudo-labelled words."""

    styles: tuple[str, ...]
    encoder: str
    word_loss_weight: float
    paper_split: bool = False
    stages: str = "all"

    def _settings(self, lab: Lab) -> tuple[dict[str, StyleSource], StyleScale | StyleSweep]:
        """Each style's corpus, and what holds the stages."""
        scale = lab.scale.stylex
        return {style: scale.corpora[style].original for style in self.styles}, scale

    def run(self, lab: Lab) -> Any:
        originals, scale = self._settings(lab)
        marked = marked_source(self.styles[0], self.paper_split)
        sources = [marked, *{source.name: source for source in originals.values()}.values()]
        for style in self.styles:  # So that the record names the rows from which training draws.
            for source in (marked, lab.scale.stylex.corpora[style].original):
                source_rows(lab, source, "train", style)
        recipe = StyleRecipe(
            task="stylex",
            output_dir=str(lab.work_folder(self)),
            model=self.encoder,
            seed=lab.seed,
            styles=list(self.styles),
            data=sources,
            word_loss_weight=self.word_loss_weight,
            seed_stage=scale.seed_stage,
            joint_stage=None if self.stages == "first" else scale.joint_stage,
            restart_joint_stage=True,
            round_word_scores=True,
            pseudo_word_weight=0 if self.stages == "unmarked" else 0.5,
            align_pseudo_words=False,
            choose_thresholds=False,
        )
        explain = _remembering(load(StyleTraining(recipe).train()))
        in_full = self == stylex_job(lab, self.styles[0])
        return {style: _explain(lab, explain, style, self.paper_split, in_full) for style in self.styles}


@dataclass(frozen=True)
class SweptStylex(Stylex):
    """The same, by the scale's `sweep`."""

    def _settings(self, lab: Lab) -> tuple[dict[str, StyleSource], StyleScale | StyleSweep]:
        originals, _ = super()._settings(lab)
        sweep: Any = lab.scale.stylex.sweep
        return {style: dataclasses.replace(x, max_rows=sweep.max_rows) for style, x in originals.items()}, sweep


def swept_job(lab: Lab, styles: Sequence[str], **changes: Any) -> Stylex:
    """A model on HUMMINGBIRD's common split, for comparing variants."""
    scale = lab.scale.stylex
    kind, encoder = (SweptStylex, scale.sweep.encoder) if scale.sweep else (Stylex, scale.encoder)
    return dataclasses.replace(kind(tuple(styles), encoder, scale.word_loss_weight), **changes)


def stylex_job(lab: Lab, style: str, **changes: Any) -> Stylex:
    scale = lab.scale.stylex
    return dataclasses.replace(Stylex((style,), scale.encoder, scale.word_loss_weight, scale.paper_split), **changes)


@dataclass(frozen=True)
class Shipped(Job):
    """A trained model as it is. It takes the common split, whose training rows hold single styles' test rows."""

    model: str

    def note_weights(self, lab: Lab) -> None:
        """As data, so that the lab notices a retrained model."""
        lab.rows(f"The model {Path(self.model).name}", lambda: [weights_digest(load_parts(self.model)[0]).hex()])

    def run(self, lab: Lab) -> Any:
        self.note_weights(lab)
        explain = _remembering(load(self.model))
        return {style: _explain(lab, explain, style, False, True) for style in lab.scale.stylex.corpora}


def _examples(rows: Sequence[Row], style: str) -> list[Example]:
    return [(row.text, int(row.labels[style] > 0.5)) for row in rows if row.labels[style] != 0.5]


@dataclass(frozen=True)
class Plain(Job):
    """Section 3.1's baseline. On the scale's own encoder, integrated gradients explain it."""

    style: str
    encoder: str

    def run(self, lab: Lab) -> Any:
        scale, style = lab.scale.stylex, self.style
        sources = marked_source(style, scale.paper_split), scale.corpora[style].original
        train = _examples([row for source in sources for row in source_rows(lab, source, "train", style)], style)
        validation = _examples(style_rows(lab, style, "validation"), style)
        classifier = Classifier(self.encoder, 2, lab.seed)
        classifier.fit(train, validation, scale.joint_stage, str(lab.work_folder(self)))
        explains = self.encoder == scale.encoder
        found: dict[str, Any] = {}
        for part in EXPLAINED if explains else TESTS:
            rows = style_rows(lab, style, part, scale.paper_split)
            texts = [row.text for row in rows]
            found[part] = {"present": _rounded(classifier.probabilities(texts)[:, 1])}
            if explains:
                scores, errors = classifier.attributions(texts, [row.spans for row in rows], scale.gradient_steps)
                found[part] |= {"words": _rounded(scores), "errors": _rounded(errors)}
        if explains:
            found["deletion"] = _deletion(
                lab, style, found["test"]["words"], lambda x: classifier.probabilities(x)[:, 1]
            )
        return {style: found}


@dataclass(frozen=True)
class Baseline(Job):
    """`random` words, or a `lookup` of each word's mean score in HUMMINGBIRD's training rows."""

    kind: str
    style: str

    def run(self, lab: Lab) -> Any:
        style, paper_split = self.style, lab.scale.stylex.paper_split
        seen = defaultdict(list)
        for row in source_rows(lab, marked_source(style, paper_split), "train", style):
            for word, score in zip(words_of(row), row.scores[style], strict=True):
                seen[word.lower()].append(score)
        means = {word: float(np.mean(scores)) for word, scores in seen.items()}
        found = {}
        for part in EXPLAINED:
            rows = style_rows(lab, style, part, paper_split)
            looked_up = [[means.get(word.lower(), 0.0) for word in words_of(row)] for row in rows]
            found[part] = {"words": _rounded(looked_up if self.kind == "lookup" else random_scores(rows, lab.seed))}
        return {style: found}


@dataclass(frozen=True)
class FromTopWords(Job):
    """Section 4.1: a new classifier learns from, and is tested on, nothing but an explainer's top words."""

    style: str
    explainer: Job

    def needs(self) -> list[Job]:
        return [self.explainer]

    def run(self, lab: Lab) -> Any:
        scale, style = lab.scale.stylex, self.style
        explained, k = lab.result(self.explainer)[style], top_k(lab, style)

        def texts(part: str) -> list[str]:
            pairs = zip(style_rows(lab, style, part), explained[part]["words"], strict=True)
            return [only_top(row, scores, k) for row, scores in pairs]

        examples = list(zip(texts("explained"), labels_of(style_rows(lab, style, "explained"), style), strict=True))
        held = max(1, len(examples) // 10)
        classifier = Classifier(scale.encoder, 2, lab.seed)
        classifier.fit(examples[held:], examples[:held], scale.joint_stage, str(lab.work_folder(self)))
        return {style: {part: {"present": _rounded(classifier.probabilities(texts(part))[:, 1])} for part in TESTS}}
