"""The experiments on StyLEx's labels and training: Tables 1 and 7, α, the second stage, and one model against eight."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..configuration_stylex import StylexConfig
from ..metrics.sufficiency.sufficiency import Sufficiency
from .experiment import Experiment
from .intervals import Figure, Table, mean, pearson, with_difference, with_mean
from .lab import Job, Lab
from .style_data import TESTS, labels_of, style_rows
from .style_jobs import Plain, stylex_job, swept_job

logger = logging.getLogger(__name__)

_CLASSES = {"f1": "present", "f1_absent": "absent"}


class StyleExperiment(Experiment):
    section = "stylex"

    def __init__(self, lab: Lab, outside: str | None = None) -> None:
        super().__init__(lab, outside)
        self.scale, self.styles, self.sufficiency = lab.scale.stylex, list(lab.scale.stylex.corpora), Sufficiency()

    def f1(self, job: Job, style: str, part: str, key: str = "f1") -> Figure:
        """In percent. The present class is called at a probability of 0.5."""
        said = [int(score >= 0.5) for score in self.lab.result(job)[style][part]["present"]]
        return self.figure(
            lambda found, gold: 100 * self.sufficiency.compute(predictions=found, references=gold)[key],
            said,
            labels_of(style_rows(self.lab, style, part), style),
        )

    def word_r(
        self, job: Job, style: str, part: str = "marked", paper_split: bool = False, signed: bool = False
    ) -> Figure:
        """People mark a one-sided style from 0 up, so scores below 0, which would only hurt a baseline, count as 0."""
        floor = None if signed or StylexConfig(styles=[style]).styles[0]["bipolar"] else 0
        found = [np.clip(scores, floor, None) for scores in self.lab.result(job)[style][part]["words"]]
        if np.ptp(np.concatenate(found)) == 0:
            cause = "" if floor is None else ", once scores below 0 count as 0"
            logger.warning("%s has no word r for %s: all words score the same%s.", job.name, style, cause)
        gold = [np.array(row.scores[style]) for row in style_rows(self.lab, style, part, paper_split)]
        return self.figure(lambda *sides: pearson(*map(np.concatenate, sides)), found, gold)

    def f1_tables(self, plan: Mapping[str, Mapping[str, Job]], *compared: str) -> dict[str, Table]:
        """F1 of either class, in and out of domain, for each style and method."""
        tables = {}
        for part, domain in TESTS.items():
            for key, name in _CLASSES.items():
                table = {
                    style: {method: self.f1(job, style, part, key) for method, job in jobs.items()}
                    for style, jobs in plan.items()
                }
                tables[f"{name}, {domain}"] = with_difference(with_mean(table), *compared)
        return tables


class Classification(StyleExperiment):
    """Table 1."""

    def plan(self) -> dict[str, dict[str, Job]]:
        return {s: {"plain": Plain(s, self.scale.encoder), "StyLEx": stylex_job(self.lab, s)} for s in self.styles}

    def tables(self) -> dict[str, Table]:
        return self.f1_tables(self.plan(), "StyLEx", "plain")


class Encoders(StyleExperiment):
    """Table 7."""

    def plan(self) -> dict[str, dict[str, dict[str, Job]]]:
        return {
            Path(encoder).name: {
                style: {"plain": Plain(style, encoder), "StyLEx": stylex_job(self.lab, style, encoder=encoder)}
                for style in self.scale.other_encoder_styles
            }
            for encoder in (self.scale.encoder, *self.scale.other_encoders)
        }

    def tables(self) -> dict[str, Table]:
        tables: dict[str, Table] = {}
        for encoder, plan in self.plan().items():
            for name, table in self.f1_tables(plan, "StyLEx", "plain").items():
                tables.setdefault(name, {})[encoder] = table["mean"]
            correlations = [self.word_r(x["StyLEx"], s, paper_split=self.scale.paper_split) for s, x in plan.items()]
            tables.setdefault("word r", {})[encoder] = {"StyLEx": mean(correlations)}
        return tables


class _Variants(StyleExperiment):
    """Variants of one model of all styles, each by its means over the styles. `plan` gives each style's job."""

    def together(self, **changes: Any) -> dict[str, Job]:
        return dict.fromkeys(self.styles, swept_job(self.lab, self.styles, **changes))

    def reference(self) -> str:
        raise NotImplementedError

    def tables(self) -> dict[str, Table]:
        table = {
            variant: {
                "word r, validation": mean(self.word_r(job, s, "marked_validation") for s, job in jobs.items()),
                "F1, validation": mean(self.f1(job, s, "validation") for s, job in jobs.items()),
                "word r": mean(self.word_r(job, s) for s, job in jobs.items()),
                **{
                    f"F1, {name}": mean(self.f1(job, s, part) for s, job in jobs.items())
                    for part, name in TESTS.items()
                },
            }
            for variant, jobs in self.plan().items()
        }
        reference = table[self.reference()]
        differences = {
            variant: {column: figure - reference[column] for column, figure in row.items()}
            for variant, row in table.items()
            if row is not reference
        }
        return {"variants": table, "differences": differences}


class Alpha(_Variants):
    def plan(self) -> dict[str, dict[str, Job]]:
        weights = sorted({self.scale.word_loss_weight, *self.scale.word_loss_weights})
        return {f"{weight:g}": self.together(word_loss_weight=weight) for weight in weights}

    def reference(self) -> str:
        return f"{self.scale.word_loss_weight:g}"


class Stages(_Variants):
    def plan(self) -> dict[str, dict[str, Job]]:
        names = {"first": "first stage alone", "unmarked": "no pseudo-labelled words", "all": self.reference()}
        return {name: self.together(stages=stages) for stages, name in names.items()}

    def reference(self) -> str:
        return "all stages"


class OneModel(_Variants):
    def plan(self) -> dict[str, dict[str, Job]]:
        apart: dict[str, Job] = {style: swept_job(self.lab, [style]) for style in self.styles}
        return {self.reference(): apart, "one model": self.together()}

    def reference(self) -> str:
        return "a model a style"
