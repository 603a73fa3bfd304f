"""The folder in which experiments work. A job is done once, by whichever process takes it first."""

import dataclasses
import gc
import hashlib
import json
import logging
import re
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from ..hub.records import FORMAT_VERSION, environment, read_record, write_json
from ..training.recipe import Source, build_recipe
from ..training.style_rows import Row
from .scale import Scale

logger = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Job:
    """A piece of work whose fields say all about it, and whose result is JSON."""

    @property
    def name(self) -> str:
        values = [getattr(self, field.name) for field in dataclasses.fields(self)]
        words = "-".join(value.name if isinstance(value, Job) else str(value) for value in values)
        readable = re.sub(r"[^a-z0-9.]+", "-", f"{type(self).__name__}-{words}".lower())[:80]
        return f"{readable}-{hashlib.sha256(words.encode()).hexdigest()[:6]}"

    def needs(self) -> list["Job"]:
        return []

    def run(self, lab: "Lab") -> Any:
        raise NotImplementedError


def distinct_name(source: Source, others: Iterable[Source]) -> str:
    """The source's name, with a mark of its settings if a different one of `others` has that name too."""
    if all(other == source or other.name != source.name for other in others):
        return source.name
    return f"{source.name} {hashlib.sha256(repr(source).encode()).hexdigest()[:6]}"


def _settings(scale: Scale, seed: int) -> dict[str, Any]:
    return json.loads(json.dumps({"seed": seed, **dataclasses.asdict(scale)}))


class Lab:
    def __init__(self, scale: Scale, folder: Path, seed: int) -> None:
        self.scale, self.folder, self.seed = scale, folder, seed
        self._loaded: dict[str, tuple[list[Any], dict[str, Any]]] = {}
        self._used: dict[str, dict[str, Any]] = {}
        settings = _settings(scale, seed)
        if (found := read_record(folder / "lab.json")) is None:
            if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
                raise FileExistsError(f"{folder} holds files of something else. Name another with --folder.")
            write_json(folder / "lab.json", settings)
            return
        # Read as a scale, stored settings gain the defaults of keys that they lack.
        stored_seed = found.pop("seed", None)
        stored = _settings(build_recipe(Scale, found), stored_seed)
        if changed := [key for key, value in stored.items() if value != settings[key]]:
            raise ValueError(
                f"{folder} holds results that differ in {changed[0]}. Restore that, or name another --folder."
            )

    def rows(self, name: str, load: Callable[[], list[Any]]) -> list[Any]:
        """Data by name, loaded once. Its checksum goes into the result of each job that uses it."""
        if name not in self._loaded:
            rows = load()
            plain = [(row.text, row.labels, row.scores) if isinstance(row, Row) else row for row in rows]
            digest = hashlib.sha256(json.dumps(plain).encode()).hexdigest()[:16]
            self._loaded[name] = rows, {"rows": len(rows), "sha256": digest}
        rows, self._used[name] = self._loaded[name]
        return rows

    def note(self, name: str, rows: int, sha256: str) -> None:
        """Name data that a job's training has loaded by itself."""
        self._used[name] = {"rows": rows, "sha256": sha256[:16]}

    def forget_use(self) -> None:
        self._used = {}

    def work_folder(self, job: Job) -> Path:
        """For checkpoints. It is removed when the job is done."""
        return self.folder / "work" / job.name

    def _path(self, job: Job) -> Path:
        return self.folder / "results" / f"{job.name}.json"

    def _stored(self, job: Job) -> dict[str, Any]:
        return read_record(self._path(job)) or {}

    def result(self, job: Job) -> Any:
        return self._stored(job)["result"]

    def _try(self, job: Job) -> bool:
        """Do the job, unless another process is at it."""
        try:
            with FileLock(self.folder / "work" / f"{job.name}.lock", blocking=False):
                if not self._path(job).exists():
                    logger.info("Working on %s.", job.name)
                    self.forget_use()
                    started = time.monotonic()
                    stored = {"format_version": FORMAT_VERSION, "result": job.run(self), "data": self._used}
                    stored |= {"seconds": round(time.monotonic() - started), **environment("peft", "captum")}
                    write_json(self._path(job), stored, indent=None)
                    shutil.rmtree(self.work_folder(job), ignore_errors=True)
                    gc.collect()
                    torch.cuda.empty_cache()  # Other processes may share the GPU.
        except Timeout:
            return False
        return True

    def work(self, jobs: Iterable[Job]) -> dict[Job, Exception]:
        """Do the jobs and those that they need. One that lacks its data or model fails, and the others go on."""
        failed: dict[Job, Exception] = {}
        jobs = _with_needs(jobs)
        while waiting := [job for job in jobs if job not in failed and not self._path(job).exists()]:
            for job in waiting:
                if cause := next((failed[need] for need in job.needs() if need in failed), None):
                    failed[job] = cause
                    break
                try:
                    if not set(job.needs()) & set(waiting) and self._try(job):
                        break
                except (OSError, ValueError) as error:
                    logger.warning("%s failed: %s", job.name, error)
                    failed[job] = error
                    break
            else:
                time.sleep(1)
        return failed

    def provenance(self, jobs: Iterable[Job]) -> dict[str, Any]:
        """The data used since `forget_use`, and the data and machines behind the jobs, whose rows must not differ."""
        data, machines = dict(self._used), []
        for job in _with_needs(jobs):
            stored = self._stored(job)
            for name, found in stored["data"].items():
                if found != data.setdefault(name, self._loaded[name][1] if name in self._loaded else found):
                    raise ValueError(
                        f"{name} has changed since {job.name} ran. "
                        f"Restore it, delete {self._path(job)} to redo that job, or name another --folder."
                    )
            if (machine := {key: stored[key] for key in ("hardware", "versions")}) not in machines:
                machines.append(machine)
        return {"data": dict(sorted(data.items())), "machines": machines or [environment()]}


def _with_needs(jobs: Iterable[Job]) -> list[Job]:
    return list(dict.fromkeys(found for job in jobs for found in (*_with_needs(job.needs()), job)))
