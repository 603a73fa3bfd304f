"""The experiments on CARI's injection: Table 3, Figure 2 and Table 4."""

from functools import cached_property, partial
from typing import Any

from ..cari.rules_cari import apply_rules
from ..metrics.formality_transfer.bleu import corpus_bleu
from ..training.rewrite_pairs import Pair
from .experiment import Experiment
from .formality import fold
from .intervals import Figure, Table
from .outside import read_rewrites
from .rewrite_jobs import WINDOW, Rewriter, domain_pairs, package_rules, sweep_sample


class _RewriteExperiment(Experiment):
    section = "cari"

    def sets(self) -> dict[str, tuple[str, str, list[Pair]]]:
        """Each set of pairs under its column's name, with its domain and its name there."""
        domains = self.lab.scale.cari.domains
        return {
            f"{domain}, {name}" if len(domains) > 1 else name: (domain, name, pairs)
            for domain in domains
            for name, pairs in domain_pairs(self.lab, domain).items()
        }

    def bleu(self, domain: str, outputs: list[str], pairs: list[Pair], lower: bool = False) -> Figure:
        """GYAFC is scored by its own convention. Other references differ in their contractions, which are folded."""
        gyafc = self.lab.scale.cari.domains[domain].validation.corpus == "gyafc"

        def prepare(texts: list[str]) -> list[str]:
            folded = texts if gyafc else map(fold, texts)
            return [text.lower() if lower else text for text in folded]

        references = [prepare(pair.formal) for pair in pairs]
        return self.figure(partial(corpus_bleu, "bleu_gyafc" if gyafc else "bleu"), prepare(outputs), references)

    def outputs(self, job: Rewriter, name: str) -> list[str]:
        return self.lab.result(job)["outputs"][name]

    def row(self, jobs: dict[str, Rewriter], lower: bool = False) -> dict[str, Figure]:
        for job in jobs.values():
            result = self.lab.result(job)
            self.lab.note(f"training pairs of {job.name}", result["pairs"], result["pairs_sha256"])
        return {
            column: self.bleu(domain, self.outputs(jobs[domain], name), pairs, lower)
            for column, (domain, name, pairs) in self.sets().items()
        }

    def each_domain(self, injection: str, **settings: Any) -> dict[str, Rewriter]:
        return {domain: Rewriter(domain, injection.lower(), **settings) for domain in self.lab.scale.cari.domains}


def _less(first: dict[str, Figure], second: dict[str, Figure]) -> dict[str, Figure]:
    return {column: figure - second[column] for column, figure in first.items()}


class Injection(_RewriteExperiment):
    """Table 3."""

    takes = "rewrites"

    def plan(self) -> dict[str, dict[str, Rewriter]]:
        return {} if self.outside else {method: self.each_domain(method) for method in self.lab.scale.cari.methods}

    def texts(self) -> list[str]:
        return [pair.informal for _, _, pairs in self.sets().values() for pair in pairs]

    @cached_property
    def _yours(self) -> dict[str, str]:
        return read_rewrites(str(self.outside), self.texts())

    def _table(self, lower: bool) -> Table:
        rules = package_rules()
        untrained: dict[str, Any] = {
            "no edit": lambda texts: texts,
            "safe rules": lambda texts: [apply_rules(text, rules.propose(text)) for text in texts],
            "all rules": lambda texts: [apply_rules(text, rules.propose(text), safe_only=False) for text in texts],
            **({"yours": lambda texts: [self._yours[text] for text in texts]} if self.outside else {}),
        }
        table = {
            method: {
                column: self.bleu(domain, rewrite([pair.informal for pair in pairs]), pairs, lower)
                for column, (domain, _, pairs) in self.sets().items()
            }
            for method, rewrite in untrained.items()
        }
        return table | {method: self.row(jobs, lower) for method, jobs in self.plan().items()}

    def tables(self) -> dict[str, Table]:
        table = self._table(lower=False)
        compared = [("CARI", "NR"), ("CARI", "RB"), ("CARI", "RCAT"), ("RCAT", "NR"), ("RB", "NR")]
        differences = {
            f"{first} − {second}": _less(table[first], table[second])
            for first, second in ([("yours", "safe rules")] if self.outside else compared)
            if first in table and second in table
        }
        return {"BLEU": table, "lower-cased BLEU": self._table(lower=True), "differences": differences}


class _Sweep(_RewriteExperiment):
    def sets(self) -> dict[str, tuple[str, str, list[Pair]]]:
        return {key: (domain, name, sweep_sample(self.lab, x)) for key, (domain, name, x) in super().sets().items()}

    def outputs(self, job: Rewriter, name: str) -> list[str]:
        found = super().outputs(job, name)
        return found if job.swept else sweep_sample(self.lab, found)


class Size(_Sweep):
    """Figure 2."""

    def plan(self) -> dict[float, dict[str, dict[str, Rewriter]]]:
        shares = [*sorted(self.lab.scale.cari.shares), 1.0]
        return {
            share: {method: self.each_domain(method, share=share) for method in self.lab.scale.cari.methods}
            for share in shares
        }

    def tables(self) -> dict[str, Table]:
        tables: dict[str, Table] = {column: {} for column in self.sets()}
        for methods in self.plan().values():
            rows = {method: self.row(jobs) for method, jobs in methods.items()}
            rows["CARI − NR"] = _less(rows["CARI"], rows["NR"])
            for column, (domain, _, _) in self.sets().items():
                size = self.lab.result(methods["CARI"][domain])["pairs"]
                tables[column][str(size)] = {method: row[column] for method, row in rows.items()}
        return tables


class Window(_Sweep):
    """Table 4."""

    def plan(self) -> dict[str, dict[str, Rewriter]]:
        scale = self.lab.scale.cari
        windows = sorted({WINDOW, *scale.windows})
        return {str(window): self.each_domain("cari", share=scale.window_share, window=window) for window in windows}

    def tables(self) -> dict[str, Table]:
        table = {window: self.row(jobs) for window, jobs in self.plan().items()}
        differences = {window: _less(table[str(WINDOW)], row) for window, row in table.items() if window != str(WINDOW)}
        return {"BLEU": table, f"{WINDOW} less others": differences}
