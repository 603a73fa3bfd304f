"""Outputs that appear whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{uuid.uuid4().hex[:12]}.{path.name[-100:]}")


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same ending, which replaces `path` if the block succeeds."""
    temporary = _beside(Path(path))
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def check_new_folder(path: str | Path) -> Path:
    target = Path(path).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{path} exists and is not an empty folder. Name a new folder, or remove that one.")
    return target


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield a temporary folder, which becomes `path` if the block succeeds. `path` must be absent or empty."""
    target = check_new_folder(path)
    # An existing folder may be a mount point or someone's working folder, so it is filled and not replaced.
    temporary = _beside(target / "unfinished" if target.exists() else target)
    temporary.mkdir()
    try:
        yield temporary
        if temporary.parent == target:
            for entry in sorted(temporary.iterdir(), key=lambda entry: entry.name == "config.json"):
                entry.rename(target / entry.name)
        else:
            temporary.rename(target)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
