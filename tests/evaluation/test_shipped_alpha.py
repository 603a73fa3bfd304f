import json

import pytest

from stylex.evaluation import shipped_alpha
from stylex.hub.export import save_model
from stylex.training.style_recipe import StyleSource
from stylex.training.style_rows import load_rows


@pytest.fixture
def trained(make_stylex, tmp_path):
    def trained(alpha, flipped=False, seed=0):
        model, tokenizer = make_stylex()
        if flipped:
            model.sentence_head.weight.data.neg_()
            model.sentence_head.bias.data.neg_()
        folder = tmp_path / f"{alpha}-{seed}"
        save_model(folder, model, tokenizer)
        record = {
            "recipe": {"word_loss_weight": alpha, "seed": seed},
            "data_sha256": "0",
            "hardware": {},
            "versions": {},
        }
        (folder / "training_record.json").write_text(json.dumps(record))
        return str(folder)

    return trained


def test_models_are_compared_with_the_first_on_validation_rows(trained, data_dir, monkeypatch):
    def rows(source, split, styles):
        assert split == "validation" and source.corpus != "semeval_ec"
        return load_rows(StyleSource(corpus="hummingbird"), "train", styles)

    monkeypatch.setattr(shipped_alpha, "load_rows", rows)
    monkeypatch.setattr(shipped_alpha, "_DRAWS", 3)
    tables = shipped_alpha.compare([trained(10), trained(0.8, flipped=True)])["tables"]
    first, second = (tables["variants"][alpha]["AUC"]["value"] for alpha in ("10", "0.8"))
    assert first + second == pytest.approx(100, abs=0.01)
    assert tables["differences"]["0.8 − 10"]["AUC"]["value"] == pytest.approx(second - first, abs=0.01)
    assert tables["differences"]["0.8 − 10"]["word r"] == {"value": 0, "low": 0, "high": 0}


def test_models_must_differ_in_alpha_and_not_in_seed(trained, stylex_folder):
    first = trained(10)
    for other in (first, trained(3, seed=1), str(stylex_folder)):
        with pytest.raises(ValueError, match="same rows and seed, and each its own α"):
            shipped_alpha.compare([first, other])
