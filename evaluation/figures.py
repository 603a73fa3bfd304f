"""Measure a model: `python -m stylex.evaluation.figures MODEL RECORD.json`."""

import argparse
from pathlib import Path
from typing import Any

import datasets

from ..hub.export import RECORD_NAME
from ..hub.loading import load
from ..hub.records import FORMAT_VERSION, environment, read_record, write_json
from .rewrite_figures import rewrite_figures
from .style_figures import style_figures


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, 4) if isinstance(value, float) else value


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("record", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--sample", type=Path, help="also write 100 rewrites of real text here, for reading")
    arguments = parser.parse_args()
    datasets.disable_progress_bars()
    pipeline = load(arguments.model)
    if pipeline.task == "style-explanation":
        figures = style_figures(pipeline, arguments.split)
    else:
        figures, sample = rewrite_figures(pipeline, arguments.split)
        if arguments.sample:
            write_json(arguments.sample, sample)
    training = read_record(Path(pipeline.model.name_or_path, RECORD_NAME))
    record = {
        "format_version": FORMAT_VERSION,
        "model": Path(arguments.model).name,
        "split": arguments.split,
        "training_seed": training and training["recipe"]["seed"],
        "sampling_seed": 0,
        **environment(),
        "figures": _rounded(figures),
    }
    write_json(arguments.record, record)


if __name__ == "__main__":
    _main()
