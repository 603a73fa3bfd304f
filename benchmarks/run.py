"""Measure speed and memory, and write docs/records/speed.json and the tables of docs/speed.md.

Run it while nothing else does. A part that is left out keeps its earlier figures.
"""

import argparse
from pathlib import Path
from typing import Any

import datasets
import transformers
from memory import file_runs
from speed import GENERATE, STOCK, explain_speed, length_seconds, rewrite_speed

from stylex.evaluation.intervals import to_json
from stylex.evaluation.markdown import table_text
from stylex.files.atomic import atomic_file
from stylex.hub.records import FORMAT_VERSION, environment, read_record, write_json

_DOCS = Path(__file__).parent.parent / "docs"
_MARK = "<!-- benchmarks/run.py writes all below. -->"
_PARTS = ("files", "explain", "rewrite", "length")


def _machine(found: dict[str, Any]) -> str:
    return f"{found['hardware']['cores']} cores of an {found['hardware']['cpu']}"


def _speed_table(found: dict[str, Any], baseline: float, key: str, column: str) -> str:
    table = {
        name: {
            "Texts a second": f"{speed:.3g}",
            "Times the baseline": f"{speed / baseline:.2g}",
            column: found[key].get(name),
        }
        for name, speed in found["per_second"].items()
    }
    return f"On {found['texts']:,} texts, on {_machine(found)}.\n\n{table_text(table)}"


def _page(record: dict[str, Any]) -> str:
    explain, rewrite = record["explain"], record["rewrite"]
    best_stock = max(speed for name, speed in rewrite["per_second"].items() if name.startswith(GENERATE))
    runs = {
        f"{run['model']}, {run['backend']}, {run['rows']:,} rows": {
            "Peak MB": round(run["peak_mb"]),
            "Seconds": round(run["seconds"]),
        }
        for run in record["files"]["runs"]
    }
    lengths = {f"{int(length):,}": {"Seconds": seconds} for length, seconds in record["length"]["seconds"].items()}
    sections = {
        "Explaining": _speed_table(
            explain, explain["per_second"][STOCK], "same_labels_percent", "Labels as on torch, %"
        ),
        "Rewriting": _speed_table(rewrite, best_stock, "bleu", "BLEU"),
        "Files": f"On {_machine(record['files'])}.\n\n{table_text(runs)}",
        "One long text": f"On {_machine(record['length'])}.\n\n{table_text(lengths, 'Characters')}",
    }
    return "".join(f"\n\n## {title}\n\n{text}" for title, text in sections.items()) + "\n"


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=_PARTS, default=_PARTS)
    parser.add_argument("--rows", type=int, nargs="+", default=[2000], help="the files' sizes for the shipped model")
    arguments = parser.parse_args()
    datasets.disable_progress_bars()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    measure = {
        "files": lambda: {"runs": file_runs(arguments.rows, [20_000, 200_000])},
        "explain": lambda: explain_speed(1000),
        "rewrite": lambda: rewrite_speed(128),
        "length": lambda: {"seconds": length_seconds((2000, 20_000, 200_000))},
    }
    path = _DOCS / "records" / "speed.json"
    for part in (part for part in _PARTS if part in arguments.parts):
        found = to_json(measure[part]()) | environment()
        write_json(path, (read_record(path) or {"format_version": FORMAT_VERSION, "seed": 0}) | {part: found})
        print(part, found, flush=True)
    record: Any = read_record(path)
    if all(part in record for part in _PARTS):
        head = (_DOCS / "speed.md").read_text(encoding="utf-8").partition(_MARK)[0]
        with atomic_file(_DOCS / "speed.md") as temporary:
            temporary.write_text(head + _MARK + _page(record), encoding="utf-8")


if __name__ == "__main__":
    _main()
