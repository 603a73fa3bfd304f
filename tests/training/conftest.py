import random

import pytest
import yaml


@pytest.fixture
def table(write_csv):
    """A style that one word decides. Every second row has marked words."""
    chance, rows = random.Random(0), []
    for index in range(96):
        words = chance.sample("the we you report send office call time next week".split(), 4)
        angry = index % 4 < 2
        if angry:
            words.insert(chance.randrange(4), "never")
        rows.append((" ".join(words), int(angry), "never" if angry and index % 2 else ""))
    return write_csv("table.csv", [("text", "anger", "anger_words"), *rows])


@pytest.fixture
def style_recipe(bases, table, tmp_path):
    stage = {
        "num_train_epochs": 6,
        "learning_rate": 0.01,
        "per_device_train_batch_size": 8,
        "eval_steps": 0.5,
        "save_steps": 7,
    }
    return {
        "task": "stylex",
        "model": bases["roberta"],
        "output_dir": str(tmp_path / "run"),
        "precision": "fp32",
        "styles": ["anger"],
        "data": [{"path": str(table)}],
        "seed_stage": stage,
        "joint_stage": dict(stage),
    }


@pytest.fixture
def rewrite_recipe(bases, write_csv, tmp_path):
    pairs = [(f"pls send {n} b4 noon", f"Please send {n} before noon.") for n in range(10, 34)]
    return {
        "task": "cari",
        "model": bases["bart"],
        "output_dir": str(tmp_path / "run"),
        "precision": "fp32",
        "data": [{"path": str(write_csv("pairs.csv", [("informal", "formal"), *pairs]))}],
        "stage": {"num_train_epochs": 3, "learning_rate": 0.01, "per_device_train_batch_size": 4, "eval_steps": 0.5},
    }


@pytest.fixture
def save_recipe(tmp_path):
    def save(values):
        path = tmp_path / "recipe.yaml"
        path.write_text(yaml.safe_dump(values))
        return str(path)

    return save
