"""Running experiments, and writing their records."""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

from .. import __version__
from ..files.atomic import atomic_file
from ..hub.records import FORMAT_VERSION, environment, write_json
from .experiment import Experiment
from .explanation_experiments import Deletion, Plausibility, Sufficiency
from .intervals import to_json
from .lab import Lab
from .rewrite_experiments import Injection, Size, Window
from .study import Study
from .style_experiments import Alpha, Classification, Encoders, OneModel, Stages
from .tweets import Extrinsic

# The most telling first.
EXPERIMENTS: dict[str, type[Experiment]] = {
    "plausibility": Plausibility,
    "injection": Injection,
    "sufficiency": Sufficiency,
    "classification": Classification,
    "deletion": Deletion,
    "study": Study,
    "extrinsic": Extrinsic,
    "alpha": Alpha,
    "stages": Stages,
    "one-model": OneModel,
    "window": Window,
    "size": Size,
    "encoders": Encoders,
}


def _record(name: str, experiment: Experiment) -> dict[str, Any]:
    lab = experiment.lab
    lab.forget_use()
    tables = to_json(experiment.tables())
    sections = ("cari", "tweets") if experiment.section == "tweets" else (experiment.section,)
    outside = {}
    if experiment.takes and experiment.outside:
        path = Path(experiment.outside)
        outside[experiment.takes] = path.name
        if path.is_file():
            outside["sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    return {
        "format_version": FORMAT_VERSION,
        "experiment": name,
        "scale": lab.scale.name,
        "seed": lab.seed,
        "stylex_version": __version__,
        "bootstrap_draws": lab.scale.draws,
        "scored_with": environment("numpy", "scikit-learn", "sacrebleu", "nltk")["versions"],
        **outside,
        "tables": tables,
        "settings": {section: dataclasses.asdict(getattr(lab.scale, section)) for section in sections},
        **lab.provenance(experiment.jobs()),
    }


def run_experiments(lab: Lab, names: list[str], outside: str | None = None) -> dict[Path, dict[str, Any]]:
    """The records, by where they were written. If a job fails, the other experiments are finished first."""
    experiments = {name: EXPERIMENTS[name](lab, outside) for name in names}
    failed = lab.work(job for experiment in experiments.values() for job in experiment.jobs())
    records = {}
    errors = list(failed.values())
    for name, experiment in experiments.items():
        if not failed.keys() & set(experiment.jobs()):
            try:
                record = _record(name, experiment)
            except (OSError, ValueError) as error:
                errors.append(error)
                continue
            path = lab.folder / "records" / (f"{name}-{Path(outside).stem}.json" if outside else f"{name}.json")
            write_json(path, record, indent=1)
            records[path] = record
    if errors:
        raise errors[0]
    return records


def write_texts(lab: Lab, name: str, path: str) -> int:
    """Write the texts that someone else's outputs must cover, as JSON Lines, and count them."""
    texts = dict.fromkeys(EXPERIMENTS[name](lab).texts())
    with atomic_file(path) as temporary:
        temporary.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return len(texts)
