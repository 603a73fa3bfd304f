"""What the commands do. Each checks all that it can before it loads a model."""

import hashlib
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ..files import check_output, open_table, process_table
from ..files.atomic import check_new_folder
from .render import print_explanation, print_rewrite
from .report import Report
from .terminal import printable

_TASKS = {"explain": "style-explanation", "rewrite": "formality-rewrite"}


def _quiet_loading() -> None:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def _load(arguments: Namespace, device: Any = None) -> tuple[Any, list[dict[str, Any]] | None]:
    """The pipeline, and the styles that were asked for, or None when rewriting."""
    _quiet_loading()
    from ..hub.loading import load

    pipeline = load(
        arguments.model,
        device=arguments.device or (device if arguments.backend == "torch" else None),
        backend=arguments.backend,
        max_chars=arguments.max_chars,
        rules=getattr(arguments, "rules", None),
    )
    if pipeline.task != _TASKS[arguments.command]:
        other = next(command for command, task in _TASKS.items() if task == pipeline.task)
        raise ValueError(f"{arguments.model} cannot {arguments.command}. Use it with `stylex {other}`.")
    if arguments.command == "rewrite":
        return pipeline, None
    known = {style["name"].lower(): style for style in pipeline.model.config.styles}
    names = known if arguments.styles is None else [name.strip().lower() for name in arguments.styles.split(",")]
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"The model has no style {unknown[0]!r}. Choose from {', '.join(known)}.")
    return pipeline, [known[name] for name in dict.fromkeys(names)]


def _results(pipeline: Any, styles: list[dict[str, Any]] | None, texts: Iterable[str]) -> Iterator[dict[str, Any]]:
    for result in pipeline(texts):
        if styles is not None and result["styles"] and styles != pipeline.model.config.styles:
            names = [style["name"] for style in styles]
            result["styles"] = {name: result["styles"][name] for name in names}
            for word in result["words"]:
                word["scores"] = {name: word["scores"][name] for name in names}
        yield result


def _standard_input() -> Iterator[str]:
    with open_table("-") as table:
        column = table.text_column()
        yield from (row.text(column) for row in table)


def run_on_texts(arguments: Namespace) -> None:
    pipeline, styles = _load(arguments)
    for index, result in enumerate(_results(pipeline, styles, arguments.texts or _standard_input())):
        if arguments.json:
            # JSON leaves these control characters raw, and their escapes mean the same.
            line = json.dumps(result, ensure_ascii=False)
            print("".join(json.dumps(c)[1:-1] if printable(c) != c or c in "\u2028\u2029" else c for c in line))
            continue
        if styles is None:
            print_rewrite(result)
        else:
            print_explanation(result, styles, first=index == 0)
        for found in result["warnings"]:
            print(f"Warning: {printable(found['message'])}", file=sys.stderr)


def _fingerprint(pipeline: Any, backend: str) -> dict[str, str]:
    """What decides the results, wherever the model's folder lies."""
    from ..hub.cache import weights_digest

    digest = hashlib.sha256(weights_digest(pipeline.model))
    config, saved = pipeline.model.config, pipeline.tokenizer.init_kwargs
    settings = [
        [getattr(config, key, None) for key in ("styles", "max_window_tokens", "length_correction")],
        [saved.get(key) for key in ("rule_tables", "spelling_words", "user_rules", "injection", "context_window")],
        getattr(getattr(pipeline.model, "generation_config", None), "num_beams", None),
    ]
    digest.update(json.dumps(settings, sort_keys=True).encode())
    return {"sha256": digest.hexdigest(), "backend": backend}


def _check_report(arguments: Namespace) -> Path:
    path = Path(arguments.report).expanduser().resolve()
    if path in (Path(other).expanduser().resolve() for other in (arguments.input, arguments.output)):
        raise ValueError(f"{arguments.report} is the input or the output. Name another file with --report.")
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise OSError(f"{arguments.report} cannot be written. Name a file in an existing folder with --report.")
    return path


def _ranks() -> tuple[Any, dict[str, Any]]:
    """This process's device and its place among the ranks, under `accelerate launch`."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return None, {}
    from ..hub.devices import process_state

    state = process_state()
    return state.device, {
        "rank": state.process_index,
        "world_size": state.num_processes,
        "barrier": state.wait_for_everyone,
    }


def run_on_file(arguments: Namespace) -> None:
    options = {key: getattr(arguments, key) for key in ("sheet", "encoding", "column", "limit")}
    with open_table(arguments.input, **options) as table:
        check_output(table, arguments.output, rewrite=arguments.command == "rewrite")
        report_path = _check_report(arguments) if getattr(arguments, "report", None) else None
        by = table.column(arguments.by) if getattr(arguments, "by", None) else None
        device, ranks = _ranks()
        pipeline, styles = _load(arguments, device)
        report = Report(styles, by=by, title=Path(table.name).name) if report_path and styles else None
        summary = process_table(
            table,
            arguments.output,
            partial(_results, pipeline, styles),
            styles=styles,
            fingerprint=_fingerprint(pipeline, arguments.backend),
            prefix=arguments.prefix,
            resume=arguments.resume,
            max_chars=arguments.max_chars,
            observer=report.add if report else None,
            **ranks,
        )
    if summary is not None:
        print(printable(str(summary)), file=sys.stderr)
        if report and report_path:
            report.write(report_path)
            print(printable(f"Wrote the report {arguments.report}."), file=sys.stderr)


def export(arguments: Namespace) -> None:
    check_new_folder(arguments.folder)
    _quiet_loading()
    from ..hub import loading

    if arguments.onnx:
        import_module("onnxruntime")  # A missing extra is named before the long work.

    loading.export(arguments.model, arguments.folder, arguments.rules, arguments.onnx)
    print(printable(f"Wrote {arguments.folder}."), file=sys.stderr)
