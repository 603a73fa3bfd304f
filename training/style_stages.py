"""StyLEx's three stages: learn from marked words, pseudo-label the other rows, and learn from both."""

import logging
import random
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from transformers import set_seed

from ..configuration_stylex import StylexConfig
from .attributions import integrated_gradients
from .lora import merged
from .results import save_results
from .run import Run, trainable_weights
from .style_features import encode_rows
from .style_model import start_model
from .style_recipe import StyleRecipe, StyleStage
from .style_rows import Row, load_data, load_final_data
from .style_scoring import choose_thresholds, span_scores, validation_metrics
from .style_trainer import StyleTrainer, explain_rows

logger = logging.getLogger(__name__)


def align_with_label(scores: np.ndarray, label: float) -> np.ndarray:
    """Let a one-sided style's label correct its pseudo word scores: damp them if absent, lift the top ones if present.

    A few hundred marked sentences show few of a style's words, and the labels of a large corpus know better.
    """
    if label == 0:
        return 0.5 * scores
    strongest = max(float(scores.max(initial=0)), 1e-6)
    gain = float(np.clip(0.7 * label / strongest, 1, 3))
    return scores * (1 + (gain - 1) * scores / strongest)


def _repeated(rows: list[Row]) -> list[Row]:
    return [row for row in rows for _ in range(row.source.repeat)]


class StyleTraining:
    """Everything that can be wrong with a recipe or its rows fails in the constructor, before any training."""

    def __init__(self, recipe: StyleRecipe) -> None:
        self.recipe = recipe
        self.styles = StylexConfig(styles=recipe.styles).styles
        self.rows, self.validation = load_data(recipe, self.styles)
        self.final_rows = load_final_data(recipe, self.styles, self.validation)
        set_seed(recipe.seed)
        self.model, self.tokenizer = start_model(recipe)
        encode_rows([*self.rows, *self.final_rows], self.model, self.tokenizer, recipe)
        every_row = [*self.rows, *self.final_rows, *(row for rows in self.validation.values() for row in rows)]
        self.run = Run(recipe, [(row.text, row.labels, row.scores) for row in every_row])
        self.model.to(self.run.state.device)

    def train(self) -> Path:
        initial = trainable_weights(self.model) if self.recipe.restart_joint_stage else {}
        self._attribute_words()
        self._fit("seed_stage", self.recipe.seed_stage, [row for row in self.rows if row.scores])
        if self.recipe.joint_stage:
            self._pseudo_label()
            self.model.load_state_dict(initial, strict=False)
            self._fit("joint_stage", self.recipe.joint_stage, _repeated(self.rows))
        elif unused := sum(not row.scores for row in self.rows):
            logger.warning("%d rows have no marked words and were left out. Add a joint_stage to use them.", unused)
        if self.final_rows:
            self._fit("final_stage", self.recipe.final_stage, _repeated(self.final_rows))
        self.run.on_main(self._save)
        return self.run.folder / "model"

    def _fit(self, name: str, stage: StyleStage, rows: list[Row]) -> None:
        def make_trainer() -> StyleTrainer:
            features = encode_rows(rows, self.model, self.tokenizer, self.recipe)
            logger.info("%s: %d rows, %d tokens.", name, len(rows), sum(len(row["input_ids"]) for row in features))
            return StyleTrainer(self.model, self.tokenizer, features, self.validation, self.run, name, stage)

        self.run.stage(name, stage, self.model, make_trainer)

    def _attribute_words(self) -> None:
        """Give first word targets to the styles for which nobody marked a word."""
        unmarked = [s for s in self.styles if not any(any(row.scores.get(s["name"], ())) for row in self.rows)]
        if not unmarked:
            return
        names = [style["name"] for style in unmarked]
        logger.warning(
            "No words are marked for %s, so the first word targets come from integrated gradients. "
            "They show what a classifier used, which is not always what people would mark.",
            ", ".join(names),
        )
        self._fit("classifier_stage", self.recipe.seed_stage, [row for row in self.rows if row.labels.keys() & names])
        model = merged(self.model).eval()
        for style in unmarked:
            index = [known["name"] for known in model.config.styles].index(style["name"])
            rows = [row for row in self.rows if style["name"] in row.labels]
            rows = random.Random(self.recipe.seed).sample(rows, min(len(rows), self.recipe.attribution_rows))
            found = self.run.in_parts(f"attributions-{index}", rows, 32, partial(self._attributions, model, index))
            scale = np.quantile([np.abs(scores).max(initial=0) for scores in found], 0.75) or 1.0
            for row, scores in zip(rows, found, strict=True):
                row.scores[style["name"]] = (np.array(scores) / scale).clip(-1 if style["bipolar"] else 0, 1).tolist()

    def _attributions(self, model: Any, index: int, rows: list[Row]) -> list[list[float]]:
        return [integrated_gradients(model, self.tokenizer, row.text, row.spans, index) for row in rows]

    def _pseudo_label(self) -> None:
        names = [style["name"] for style in self.styles]
        rows = [row for row in self.rows if min(len(row.scores), len(row.labels)) < len(names)]
        model = merged(self.model)

        def label(part: list[Row]) -> list[Any]:
            return [
                {name: (result["styles"][name]["score"], span_scores(result, row.spans, name)) for name in names}
                for row, result in explain_rows(model, self.tokenizer, {"part": part})["part"]
            ]

        for row, found in zip(rows, self.run.in_parts("pseudo_labels", rows, 1024, label), strict=True):
            for style in self.styles:
                name = style["name"]
                row.pseudo_labels[name], scores = found[name]
                if self.recipe.align_pseudo_words and name in row.labels and not style["bipolar"]:
                    scores = align_with_label(np.array(scores), row.labels[name]).tolist()
                row.pseudo_scores[name] = scores

    def _save(self) -> None:
        model = merged(self.model)
        scored = explain_rows(model, self.tokenizer, self.validation)
        metrics = validation_metrics(scored, [style["name"] for style in self.styles])
        if self.recipe.choose_thresholds:
            for style in model.config.styles[-len(self.styles) :]:
                style["thresholds"] = choose_thresholds(scored, style, self.styles, self.recipe.max_false_alarms)
                logger.info("Thresholds of %s: %s.", style["name"], style["thresholds"])
        record = self.run.record(training_rows=len(self.rows), final_rows=len(self.final_rows), validation=metrics)
        save_results(self.run, self.model, model, self.tokenizer, record, {"model": self.recipe.model_options})
