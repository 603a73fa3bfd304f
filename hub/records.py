"""Records: the JSON files that say how a model or a figure came about."""

import json
import os
import platform
from importlib import metadata
from pathlib import Path
from typing import Any

import torch

from ..files.atomic import atomic_file


def write_json(path: Path, value: object, indent: int | None = 2) -> None:
    with atomic_file(path) as temporary:
        temporary.write_text(json.dumps(value, indent=indent, ensure_ascii=False) + "\n", encoding="utf-8")


def environment() -> dict[str, Any]:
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
            **{name: metadata.version(name) for name in ("torch", "transformers")},
        },
    }
