"""`train.py` as users start it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import torch
from safetensors.torch import load_file

TRAIN = str(Path(__file__).parents[2] / "train.py")


def finish(command, environment):
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stderr


def kill_when(command, environment, reached):
    """Kill the launcher and its ranks, without warning, as soon as `reached()`."""
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not reached():
        assert process.poll() is None, "The run ended before it could be killed."
        time.sleep(0.005)
    family = [*psutil.Process(process.pid).children(recursive=True), psutil.Process(process.pid)]
    for member in family:
        os.kill(member.pid, signal.SIGKILL)
    process.wait()


@pytest.mark.parametrize("task", ["style", "rewrite"])
def test_a_killed_run_on_two_ranks_resumes_to_the_same_weights(task, request, save_recipe, two_ranks, tmp_path):
    values = request.getfixturevalue(f"{task}_recipe") | {"lora": {"r": 4}}
    stage = "joint_stage" if task == "style" else "stage"
    values[stage] |= {"max_steps": 80, "save_steps": 7, "keep": "last"}
    recipe = save_recipe(values)

    def command(name):
        launch, environment = two_ranks()
        return [*launch, TRAIN, recipe, "--output_dir", str(tmp_path / name)], environment

    finish(*command("whole"))
    kill_when(*command("killed"), (tmp_path / "killed" / stage / "checkpoint-14" / "complete").exists)
    assert not (tmp_path / "killed/model").exists()
    (tmp_path / "killed" / stage / "checkpoint-999").mkdir()  # As if the kill had come in the middle of saving.
    assert "resuming from checkpoint-" in finish(*command("killed"))

    whole, killed = (load_file(tmp_path / name / "model/model.safetensors") for name in ("whole", "killed"))
    assert all(torch.equal(weight, killed[name]) for name, weight in whole.items())
    assert json.loads((tmp_path / "killed/model/training_record.json").read_text())["world_size"] == 2


def test_a_wrong_recipe_ends_with_one_line(style_recipe, save_recipe):
    command = [sys.executable, "-m", "stylex.train", save_recipe(style_recipe), "--epochs", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("stylex: The recipe has the unknown key 'epochs'")
    assert "Traceback" not in done.stderr
