"""Keeps a run's finished results in a folder beside its output, so that it can resume."""

import gzip
import json
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from .atomic import atomic_file
from .results import Result

FORMAT_VERSION = 1
PART_TEXTS = 256

_OWN_FILE = re.compile(r"lock|(\.\w+\.)?(run\.json|\d+\.jsonl\.gz|output\.\w+)|\.DS_Store|\.nfs\w+")


class Parts:
    """Part `n` holds the results of texts `n * PART_TEXTS` and on, among those that go to the model.

    A part exists whole or not at all, and belongs to no rank, so a run can resume on another number of devices.
    """

    def __init__(self, output: Path, run: dict[str, Any]) -> None:
        self.folder = output.with_name(f"{output.name}.parts")
        self._record = self.folder / "run.json"
        self._run = json.loads(json.dumps({"format_version": FORMAT_VERSION, **run}))

    def _path(self, number: int) -> Path:
        return self.folder / f"{number:06}.jsonl.gz"

    def finished(self) -> set[int]:
        return {int(path.name.partition(".")[0]) for path in self.folder.glob("[0-9]*.jsonl.gz")}

    @contextmanager
    def claimed(self, *, resume: bool) -> Iterator[None]:
        """Holds the folder for this run. It is removed at the end, unless a failure leaves something to resume."""
        if self.folder.is_file() or not all(_OWN_FILE.fullmatch(path.name) for path in self.folder.glob("*")):
            raise ValueError(f"{self.folder} is in the way of this run's own folder. Move it, or change --output.")
        self.folder.mkdir(exist_ok=True)
        try:
            lock = FileLock(self.folder / "lock").acquire(timeout=0)
        except Timeout:
            raise ValueError(f"Another run is writing to {self.folder}. Wait for it, or change --output.") from None
        keep = True
        try:
            with lock:
                if not self.finished():
                    with atomic_file(self._record) as path:
                        path.write_text(json.dumps(self._run, indent=2), encoding="utf-8")
                elif not resume:
                    raise ValueError(f"{self.folder} holds an unfinished run. Add --resume, or delete that folder.")
                self.check()
                yield
                keep = False
        finally:
            if not keep or not self.finished():
                shutil.rmtree(self.folder, ignore_errors=True)

    def check(self) -> None:
        """Raises unless the folder belongs to this very run."""
        afresh = f"delete {self.folder} to start again"
        try:
            saved = json.loads(self._record.read_bytes())
            version = saved["format_version"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise ValueError(f"Cannot resume: {self._record} is missing or damaged; {afresh}.") from None
        if version != FORMAT_VERSION:
            raise ValueError(
                f"{self._record} has format_version {version!r}, and this release reads {FORMAT_VERSION}. "
                f"Upgrade stylex, or {afresh}."
            )
        if change := _first_change(saved, self._run):
            raise ValueError(f"Cannot resume: {change}. Undo that, or {afresh}.")

    def write(self, number: int, results: Iterable[Result]) -> None:
        with atomic_file(self._path(number)) as path, gzip.open(path, "wt", 1, encoding="ascii") as file:
            file.writelines(json.dumps(result, separators=(",", ":")) + "\n" for result in results)

    def results(self) -> Iterator[Result]:
        """All results in order. To ask for more than there are is an error."""
        for number in count():
            path = self._path(number)
            try:
                lines = gzip.decompress(path.read_bytes()).splitlines()
            except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
                lines = []
            if not lines:
                path.unlink(missing_ok=True)
                raise ValueError(f"{path} is missing or damaged. Run again with --resume to redo it.")
            yield from map(json.loads, lines)


def _first_change(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            if change := _first_change(before, after):
                return change
        elif before != after:
            values = f" from {before!r} to {after!r}"
            return f"the {key} changed{values if len(values) < 100 else ''}"
    return None
