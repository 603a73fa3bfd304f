"""Training and running the rewriters of the CARI experiments."""

import dataclasses
import random
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from ..cari.rules_cari import Rules
from ..hub.export import RECORD_NAME
from ..hub.loading import load
from ..hub.records import read_record
from ..hub.rules import rule_tables, spelling_words
from ..training.rewrite_pairs import Pair, load_pairs, source_records
from ..training.rewrite_recipe import RewriteRecipe, RewriteSource
from ..training.rewrite_stages import RewriteTraining, generate
from .lab import Job, Lab, distinct_name

WINDOW = 2

_T = TypeVar("_T")


@cache
def package_rules() -> Rules:
    return Rules(rule_tables(), spelling_words())


def _name(lab: Lab, source: RewriteSource, split: str) -> str:
    others = (
        {"train": [*x.data, *x.back_translation], "validation": [x.validation], "test": [*x.tests.values()]}[split]
        for x in lab.scale.cari.domains.values()
    )
    return f"{distinct_name(source, chain.from_iterable(others))}, {split}"


def _pairs(lab: Lab, source: RewriteSource, split: str) -> list[Pair]:
    return lab.rows(_name(lab, source, split), lambda: load_pairs(source, split, package_rules()))


def _training_rows(lab: Lab, source: RewriteSource) -> list[Any]:
    return lab.rows(_name(lab, source, "train"), lambda: source_records(source, "train", 0))


def domain_pairs(lab: Lab, domain: str) -> dict[str, list[Pair]]:
    """A domain's test sets by name, after its validation pairs."""
    found = lab.scale.cari.domains[domain]
    tests = {name: _pairs(lab, source, "test") for name, source in found.tests.items()}
    return {"validation": _pairs(lab, found.validation, "validation"), **tests}


def sweep_sample(lab: Lab, rows: list[_T]) -> list[_T]:
    """The rows of a set on which `size` and `window` are scored. The places rest on the set's length alone."""
    size = min(len(rows), lab.scale.cari.sweep_rows or len(rows))
    return [rows[place] for place in sorted(random.Random(0).sample(range(len(rows)), size))]


@dataclass(frozen=True)
class Rewriter(Job):
    """A model trained on a share of each of a domain's sources. Its result is the raw output of `generate`."""

    domain: str
    injection: str
    share: float = 1.0
    window: int = WINDOW

    @property
    def swept(self) -> bool:
        """Whether only the sweeps use it, so that it rewrites only their sample."""
        return (self.share, self.window) != (1.0, WINDOW)

    def _part(self, lab: Lab, source: RewriteSource) -> RewriteSource:
        rows = _training_rows(lab, source)  # Always, so that the lab notices if they change between two jobs.
        return dataclasses.replace(source, max_rows=max(1, round(self.share * (source.max_rows or len(rows)))))

    def _trained(self, lab: Lab, reuse: bool) -> Path:
        """Without `reuse`, a model that is there already is checked against the data, as when training resumes."""
        scale, domain = lab.scale.cari, lab.scale.cari.domains[self.domain]
        # The tweets' jobs use the models of all the data again, so those are kept.
        kept = self == Rewriter(next(iter(scale.domains)), self.injection) and self.injection in ("rcat", "cari")
        folder = lab.folder / "models" / self.name if kept else lab.work_folder(self)
        # Where validation chooses nothing, a sweep spends no time on it.
        brief = self.swept and scale.stage.keep == "last" and not scale.stage.early_stopping_patience
        recipe = RewriteRecipe(
            task="cari",
            output_dir=str(folder),
            model=scale.model,
            model_options=scale.model_options,
            lora=scale.lora,
            seed=lab.seed,
            injection=self.injection,  # type: ignore[arg-type]
            context_window=self.window,
            num_beams=scale.num_beams,
            data=[self._part(lab, source) for source in domain.data],
            back_translation=[self._part(lab, source) for source in domain.back_translation],
            validation=[dataclasses.replace(domain.validation, max_rows=4) if brief else domain.validation],
            stage=scale.stage,
        )
        with FileLock(f"{folder}.training"):
            return folder / "model" if reuse and (folder / "model").exists() else RewriteTraining(recipe).train()

    def rewrite(self, lab: Lab, sets: dict[str, list[str]]) -> dict[str, list[str]]:
        pipeline = load(self._trained(lab, reuse=True))
        return {name: generate(pipeline.model, pipeline.tokenizer, texts) for name, texts in sets.items()}

    def run(self, lab: Lab) -> Any:
        record: Any = read_record(self._trained(lab, reuse=False) / RECORD_NAME)
        sets = {name: [pair.informal for pair in pairs] for name, pairs in domain_pairs(lab, self.domain).items()}
        outputs = self.rewrite(lab, {name: sweep_sample(lab, x) if self.swept else x for name, x in sets.items()})
        return {"outputs": outputs, "pairs": record["training_rows"], "pairs_sha256": record["data_sha256"]}
