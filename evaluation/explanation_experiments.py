"""The experiments on StyLEx's explanations: plausibility, sufficiency, and deleting the top words."""

import logging
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ..metrics.plausibility.plausibility import Plausibility as PlausibilityMetric
from .intervals import Figure, Table, mean, with_difference, with_mean
from .lab import Job
from .outside import outside_jobs
from .style_data import TESTS, labels_of, lexicon, only_top, style_rows, top_k
from .style_experiments import StyleExperiment
from .style_jobs import Baseline, FromTopWords, Plain, Shipped, stylex_job

logger = logging.getLogger(__name__)

_GRADIENTS = "integrated gradients"
_LISTED_WORDS = 3


class _Explanations(StyleExperiment):
    takes = "explanations"
    parts: tuple[str, ...]

    def explainers(self) -> dict[str, dict[str, Job]]:
        """For each style, the baselines and then the methods that are compared."""
        if self.outside:
            own = {style: {"yours": job} for style, job in outside_jobs(self.lab, self.outside, self.parts).items()}
        else:
            own = {
                s: {_GRADIENTS: Plain(s, self.scale.encoder), "StyLEx": stylex_job(self.lab, s)} for s in self.styles
            }
        return {s: {kind: Baseline(kind, s) for kind in ("random", "lookup")} | jobs for s, jobs in own.items()}

    def compared(self) -> tuple[str, str]:
        return ("yours", "lookup") if self.outside else ("StyLEx", _GRADIENTS)

    def texts(self) -> list[str]:
        parts = (style_rows(self.lab, s, part, self.scale.paper_split) for s in self.styles for part in self.parts)
        return [row.text for rows in parts for row in rows]


class Plausibility(_Explanations):
    """Figure 3, and Tables 4 and 5."""

    parts = ("marked", "explained")

    def plan(self) -> dict[str, dict[str, Job]]:
        return self.explainers()

    def _ranking(self, job: Job, style: str) -> dict[str, float]:
        gold = [row.scores[style] for row in style_rows(self.lab, style, "marked", self.scale.paper_split)]
        try:
            return PlausibilityMetric().compute(
                predictions=self.lab.result(job)[style]["marked"]["words"], references=gold
            )
        except ValueError:  # A method that gives every word the same score.
            return defaultdict(lambda: np.nan)

    def _has_lexicon(self, style: str) -> bool:
        try:
            return style != "politeness" and bool(lexicon(self.lab, style))
        except FileNotFoundError as error:
            logger.warning("The overlap with a word list is left out for %s. %s", style, error)
            return False

    def _listed(self, job: Job, style: str) -> list[set[str]]:
        """For each training text that has the style, its top words that stand in the lexicon."""
        rows, k, listed = (
            style_rows(self.lab, style, "explained"),
            top_k(self.lab, style),
            set(lexicon(self.lab, style)),
        )
        explained = zip(rows, self.lab.result(job)[style]["explained"]["words"], labels_of(rows, style), strict=True)
        return [listed.intersection(only_top(row, scores, k).lower().split()) for row, scores, has in explained if has]

    def tables(self) -> dict[str, Table]:
        plan, split = self.plan(), self.scale.paper_split
        word_r = {s: {m: self.word_r(job, s, paper_split=split) for m, job in jobs.items()} for s, jobs in plan.items()}
        tables = {
            "word r": with_difference(
                with_difference(with_mean(word_r), *self.compared()), self.compared()[0], "lookup"
            )
        }
        ranking = {m: [self._ranking(jobs[m], s) for s, jobs in plan.items()] for m in next(iter(plan.values()))}
        tables["ranking"] = {
            method: {key: float(np.mean([x[key] for x in found])) for key in ("average_precision", "top_k_f1")}
            for method, found in ranking.items()
        }
        listed = {
            s: {m: self._listed(job, s) for m, job in jobs.items()} for s, jobs in plan.items() if self._has_lexicon(s)
        }
        if listed:
            overlap = {
                style: {method: self.figure(_percent, [bool(x) for x in found]) for method, found in row.items()}
                for style, row in listed.items()
            }
            tables["lexicon overlap"] = with_difference(with_mean(overlap), *self.compared())
            # The offensive words are left out of the record: many are slurs.
            tables["words"] = {s: _frequent(row, *self.compared()) for s, row in listed.items() if s != "offensiveness"}
        if not self.outside:
            signed = {s: {_GRADIENTS: self.word_r(x[_GRADIENTS], s, "marked", split, True)} for s, x in plan.items()}
            tables["word r, signed"] = with_mean(signed)
            errors = [e for s, jobs in plan.items() for e in self.lab.result(jobs[_GRADIENTS])[s]["marked"]["errors"]]
            quantiles = {"median": 0.5, "90th percentile": 0.9}
            tables["convergence"] = {
                "error": {name: 100 * float(np.quantile(errors, q)) for name, q in quantiles.items()}
            }
        return tables


def _percent(flags: list[bool]) -> float:
    return 100 * float(np.mean(flags))


def _frequent(listed: dict[str, list[set[str]]], first: str, second: str) -> dict[str, str]:
    """Table 4: the most frequent top words in the lexicon that both methods found, and that only one found."""
    one, other = (Counter(word for words in listed[method] for word in sorted(words)) for method in (first, second))
    groups = {
        "both": one & other,
        f"{first} only": Counter({word: count for word, count in one.items() if word not in other}),
        f"{second} only": Counter({word: count for word, count in other.items() if word not in one}),
    }
    return {name: ", ".join(word for word, _ in found.most_common(_LISTED_WORDS)) for name, found in groups.items()}


class Sufficiency(_Explanations):
    """Table 3."""

    parts = ("explained", *TESTS)

    def plan(self) -> dict[str, dict[str, Job]]:
        return {s: {m: FromTopWords(s, job) for m, job in jobs.items()} for s, jobs in self.explainers().items()}

    def tables(self) -> dict[str, Table]:
        return self.f1_tables(self.plan(), *self.compared())


class Deletion(StyleExperiment):
    """Whether a model's own answer rests on its top words, on the test texts that it says have the style."""

    def plan(self) -> dict[str, dict[str, Job]]:
        return {
            "plain": {style: Plain(style, self.scale.encoder) for style in self.styles},
            "StyLEx": {style: stylex_job(self.lab, style) for style in self.styles},
            "shipped": dict.fromkeys(self.styles, Shipped(self.scale.shipped)),
        }

    def _figures(self, result: dict[str, Any], words: str) -> dict[str, Figure]:
        def eraser(key: str, name: str) -> Any:
            def measure(whole: list[float], cut: list[float]) -> float:
                pairs = [pair for pair in zip(whole, cut, strict=True) if pair[0] >= 0.5]
                if not pairs:
                    raise ValueError("The model finds the style in no text.")
                before, after = np.array(pairs).T
                return 100 * float(np.mean(after < 0.5)) if key == "changed" else float(np.mean(before - after))

            return self.figure(measure, result["test"]["present"], result["deletion"][words][name])

        return {
            "answers changed, %": eraser("changed", "removed"),
            "comprehensiveness": eraser("drop", "removed"),
            "sufficiency": eraser("drop", "kept"),
        }

    def tables(self) -> dict[str, Table]:
        table: Table = {}
        gains: Table = {}
        Shipped(self.scale.shipped).note_weights(self.lab)
        for model, jobs in self.plan().items():
            for words in ("own", "random"):
                found = [self._figures(self.lab.result(job)[style], words) for style, job in jobs.items()]
                table[f"{model}, {words} words"] = {key: mean(x[key] for x in found) for key in found[0]}
            own, random = (table[f"{model}, {words} words"] for words in ("own", "random"))
            gains[model] = {key: own[key] - random[key] for key in own}
        return {"deletion": table, "own less random": gains}
