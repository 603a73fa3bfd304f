import itertools
import json
import random

import pytest
import yaml


@pytest.fixture
def scale_file(bases, stylex_folder, data_dir, write_csv, tmp_path):
    """A scale of tiny models and a few rows, with every corpus that it reads."""
    chance = random.Random(0)

    def text(has):
        return (
            f"{' '.join(chance.sample('we send the long report next week'.split(), 4))} {'grim' if has else 'office'}"
        )

    header = "ID Tweet anger anticipation disgust fear joy love optimism pessimism sadness surprise trust".split()
    (data_dir / "semeval_ec").mkdir()
    for split in ("train", "dev", "test-gold"):
        rows = [[f"id{i}", text(i % 2), str(i % 2), "0", "0", "0", str(1 - i % 2), *"000000"] for i in range(24)]
        (data_dir / f"semeval_ec/E-c-En-{split}.txt").write_text("\n".join(map("\t".join, [header, *rows])))
    other = write_csv("other.csv", [("text", "anger", "joy"), *((text(i % 2), i % 2, 1 - i % 2) for i in range(12))])
    corpora = {"original": {"corpus": "semeval_ec"}, "out_of_domain": {"path": str(other)}}
    pairs = [
        ("informal", "formal"),
        *((f"pls send {n} b4 noon", f"Please send {n} before noon.") for n in range(10, 18)),
    ]
    train, pair_table = ({"path": str(write_csv(name, pairs))} for name in ("train.csv", "pairs.csv"))
    (data_dir / "nrc_emolex").mkdir()
    (data_dir / "nrc_emolex/nrc_en.json").write_text(json.dumps({"grim": ["anger", "trust"], "office": ["joy"]}))
    (data_dir / "semeval_ei_oc").mkdir()
    tweets = [f"id{i}\t@a u r {'so ' * (i % 4)}happy 🙂\tjoy\t{i % 4}: some" for i in range(8)]
    for emotion, split in itertools.product(("anger", "fear", "joy", "sadness"), ("train", "dev", "test-gold")):
        (data_dir / f"semeval_ei_oc/EI-oc-En-{emotion}-{split}.txt").write_text(
            "\n".join(["ID\tTweet\tAffect Dimension\tIntensity Class", *tweets]), encoding="utf-8"
        )
    stage = {"max_steps": 2, "learning_rate": 0.01, "eval_steps": 100, "keep": "last"}
    scale = {
        "name": "tiny",
        "draws": 20,
        "stylex": {
            "encoder": bases["roberta"],
            "other_encoders": [bases["bert"]],
            "other_encoder_styles": ["anger"],
            "corpora": {"anger": corpora, "joy": corpora},
            "paper_split": False,
            "test_rows": 12,
            "explained_rows": 20,
            "gradient_steps": 8,
            "word_loss_weight": 0.8,
            "word_loss_weights": [10],
            "seed_stage": stage,
            "joint_stage": stage,
            "shipped": str(stylex_folder),
            "sweep": {"encoder": bases["bert"], "max_rows": 12, "seed_stage": stage, "joint_stage": stage},
        },
        "cari": {
            "model": bases["bart"],
            "lora": None,
            "num_beams": 1,
            "domains": {"own": {"data": [train], "validation": pair_table, "tests": {"own": pair_table}}},
            "shares": [0.5],
            "windows": [0],
            "window_share": 0.5,
            "sweep_rows": 5,
            "stage": stage,
        },
        "tweets": {"encoders": [bases["xlnet"]], "tasks": ["joy"], "train_rows": None, "stage": stage},
    }
    path = tmp_path / "scale.yaml"
    path.write_text(yaml.safe_dump(scale))
    return str(path)
