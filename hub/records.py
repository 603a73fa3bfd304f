"""Records: the JSON files that say how a model or a figure came about."""

import json
import os
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import torch

from ..common_stylex import check_format_version
from ..files.atomic import atomic_file

FORMAT_VERSION = 1


def write_json(path: Path, value: object, indent: int | None = 2) -> None:
    with atomic_file(path) as temporary:
        temporary.write_text(json.dumps(value, indent=indent, ensure_ascii=False) + "\n", encoding="utf-8")


def read_record(path: str | Path | None) -> dict[str, Any] | None:
    """The record at `path`, if there is one."""
    if path is None or not Path(path).exists():
        return None
    record = json.loads(Path(path).read_bytes())
    check_format_version(record.get("format_version", FORMAT_VERSION), FORMAT_VERSION, str(path))
    return record


def environment(*packages: str) -> dict[str, Any]:
    """The hardware, and the versions of Python, torch, transformers and these packages."""
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text().splitlines() if cpu_info.exists() else []
    cpu = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    return {
        "hardware": {
            "cpu": f"{cpu} ({torch.backends.cpu.get_cpu_capability()})",
            "cores": os.cpu_count(),
            "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        },
        "versions": {
            "python": platform.python_version(),
            **{name: metadata.version(name) for name in ("torch", "transformers", *packages)},
        },
    }
