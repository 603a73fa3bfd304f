import csv
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from transformers import AutoModel

import stylex
from stylex.dataset_scripts import Hummingbird
from stylex.training.recipe import build_recipe
from stylex.training.run import LengthSampler, trainable_weights
from stylex.training.style_recipe import StyleRecipe
from stylex.training.style_rows import Row
from stylex.training.style_scoring import choose_thresholds, word_correlation
from stylex.training.style_stages import StyleTraining, align_with_label


def prepare(values):
    return StyleTraining(build_recipe(StyleRecipe, values))


def assert_learnt(folder, style="anger"):
    present, absent = stylex.load(folder)(["we never send the report", "we send the report"])
    assert present["styles"][style]["score"] > 0.7 > 0.3 > absent["styles"][style]["score"]
    assert max(present["words"], key=lambda word: word["scores"][style])["text"] == "never"


@pytest.mark.parametrize("encoder", ["bert", "roberta", "xlnet", "t5"])
@pytest.mark.parametrize("lora", [None, {"r": 4}])
def test_every_encoder_trains_fully_and_with_lora(style_recipe, bases, encoder, lora):
    short = style_recipe["seed_stage"] | {"max_steps": 4, "keep": "last"}
    training = prepare(
        style_recipe | {"model": bases[encoder], "lora": lora, "seed_stage": short, "joint_stage": short}
    )
    before = trainable_weights(training.model)
    folder = training.train()
    still = {name for name, weight in trainable_weights(training.model).items() if torch.equal(weight, before[name])}
    # XLNet never reads these, and a bias on the keys cancels out in the softmax.
    assert not {name for name in still if not name.endswith(("mask_emb", "r_s_bias", "seg_embed", "key.bias"))}
    assert sum("_head." in name for name in before) == 4
    if lora:
        whole, adapter = (stylex.load(path)("we never call") for path in (folder, folder.with_name("adapter")))
        assert adapter["styles"]["anger"]["score"] == pytest.approx(whole["styles"]["anger"]["score"], abs=2e-3)
        assert adapter["styles"]["anger"]["label"] == whole["styles"]["anger"]["label"]
        with pytest.raises((OSError, ValueError)):
            AutoModel.from_pretrained(folder.with_name("adapter"))


def test_the_three_stages_learn_a_style(style_recipe):
    training = prepare(style_recipe)
    assert_learnt(training.train())
    assert any(row.pseudo_scores for row in training.rows if not row.scores)


def test_a_final_stage_trains_on_its_own_rows_and_on_none_held_out(style_recipe, tmp_path):
    training = prepare(style_recipe | {"final_data": style_recipe["data"], "final_stage": {"max_steps": 2}})
    assert_learnt(training.train())
    assert (tmp_path / "run/final_stage/trained.safetensors").exists()
    assert {row.text for row in training.final_rows} == {row.text for row in training.rows}


def test_without_marked_words_integrated_gradients_stand_in(style_recipe, table, write_csv, caplog):
    unmarked = write_csv("unmarked.csv", [row[:2] for row in csv.reader(table.read_text().splitlines())])
    assert_learnt(prepare(style_recipe | {"data": [{"path": str(unmarked)}]}).train())
    assert "integrated gradients" in caplog.text


def test_adding_a_style_leaves_the_others_as_they_were(style_recipe, stylex_folder, table):
    table.write_text(table.read_text().replace("anger", "refusal"))
    values = style_recipe | {"model": str(stylex_folder), "styles": ["refusal"]}
    values["joint_stage"] |= {"num_train_epochs": 20, "learning_rate": 0.05, "keep": "last"}
    folder = prepare(values).train()
    assert_learnt(folder, "refusal")
    old, new = (stylex.load(path)("we never call") for path in (stylex_folder, folder))
    for name, found in old["styles"].items():
        assert new["styles"][name] == {"label": found["label"], "score": pytest.approx(found["score"], abs=2e-6)}
        assert new["words"][1]["scores"][name] == pytest.approx(old["words"][1]["scores"][name], abs=2e-6)


def test_the_papers_settings_train_in_bf16(style_recipe, data_dir):
    paper = {"restart_joint_stage": True, "round_word_scores": True, "choose_thresholds": False, "precision": "bf16"}
    data = [{"corpus": "hummingbird", "config": "anger"}, *style_recipe["data"]]
    try:
        training = prepare(style_recipe | paper | {"data": data})
        model = stylex.load(training.train()).model
    finally:
        from accelerate.state import AcceleratorState

        AcceleratorState._reset_state()
    assert model.config.styles[0]["thresholds"] == [0.5]
    ids = torch.tensor([[0, 9, 8, 2]])
    torch.testing.assert_close(training.model.eval()(ids).logits, model(ids).logits)  # No autocast is left on it.


def test_a_hummingbird_test_sentence_fails_the_run(style_recipe, table, data_dir):
    sentence = Hummingbird().load()["test"][0]["text"].upper().replace(",", "")
    table.write_text(f"{table.read_text()}{sentence},1,\n")
    with pytest.raises(ValueError, match="HUMMINGBIRD test sentence"):
        prepare(style_recipe)


def test_mixing_hummingbirds_splits_fails_the_run(style_recipe, data_dir):
    data = [{"corpus": "hummingbird"}, {"corpus": "hummingbird", "config": "anger"}]
    with pytest.raises(ValueError, match="HUMMINGBIRD test sentence"):
        prepare(style_recipe | {"data": data})


def test_a_row_that_is_too_long_is_refused_and_not_cut(style_recipe, table, tmp_path):
    table.write_text(f"{table.read_text()}{'never ' * 200},1,\n")
    with pytest.raises(ValueError, match=r"tokens, and the encoder takes 128"):
        prepare(style_recipe | {"validation": style_recipe["data"]})
    assert not (tmp_path / "run").exists()


def test_an_option_that_the_encoder_lacks_is_refused(style_recipe):
    with pytest.raises(ValueError, match="has no option 'dropout'"):
        prepare(style_recipe | {"model_options": {"dropout": 0.3}})


def test_a_home_folder_is_one_place_for_the_whole_run(style_recipe):
    assert build_recipe(StyleRecipe, style_recipe | {"output_dir": "~/run"}).output_dir == str(Path.home() / "run")


def test_a_diverged_run_stops(style_recipe):
    training = prepare(style_recipe)
    training.model.word_head.bias.data.fill_(float("nan"))
    with pytest.raises(ValueError, match="diverged"):
        training.train()


def test_a_folder_with_another_run_is_refused(style_recipe, table, tmp_path):
    prepare(style_recipe)
    with pytest.raises(ValueError, match="differs in: word_loss_weight"):
        prepare(style_recipe | {"word_loss_weight": 1})
    with pytest.raises(ValueError, match="differs in: styles"):
        prepare(style_recipe | {"styles": [{"name": "anger", "thresholds": [0.3]}]})
    with pytest.raises(FileExistsError, match="files of something else"):
        prepare(style_recipe | {"output_dir": str(tmp_path)})
    table.write_text(f"{table.read_text()}one more,0,\n")
    with pytest.raises(ValueError, match="differs in: rows of data"):
        prepare(style_recipe)


def test_the_sampler_gives_every_row_once_in_batches_of_like_length():
    lengths = [index % 10 for index in range(403)]
    trainer = SimpleNamespace(args=SimpleNamespace(train_batch_size=8, seed=1), state=SimpleNamespace(epoch=0.5))
    sampler = LengthSampler(lengths, trainer)
    first = list(sampler)
    assert sorted(first) == list(range(403))
    assert all(np.ptp([lengths[i] for i in first[start : start + 8]]) <= 1 for start in range(0, 400, 8))
    assert list(sampler) == first
    trainer.state.epoch = 1.0
    assert list(sampler) != first


def test_labels_correct_pseudo_word_scores():
    assert align_with_label(np.array([0.2, 0.6]), 0) == pytest.approx([0.1, 0.3])
    assert align_with_label(np.array([0.0, 0.35]), 1) == pytest.approx([0.0, 0.7])
    assert align_with_label(np.array([0.1, 0.9]), 1) == pytest.approx([0.1, 0.9])


def test_word_correlation_is_pooled_over_the_marked_spans():
    words = [
        {"start": start, "end": start + 1, "scores": {"joy": score}} for start, score in ((0, 0.1), (2, 0.2), (4, 0.8))
    ]
    row = Row("a b.c -", {}, [(0, 1), (2, 5), (6, 7)], {"joy": [0.0, 1.0, 0.5]}, None)
    assert word_correlation([(row, {"words": words})], "joy") == pytest.approx(
        np.corrcoef([0, 1, 0.5], [0.1, 0.8, 0])[0, 1]
    )


def test_thresholds_separate_the_classes_and_spare_calm_texts():
    styles = stylex.StylexConfig(styles=["sentiment", "anger"]).styles

    def scored(sentiment, anger, scores):
        result = {"styles": {style["name"]: {"score": score} for style, score in zip(styles, scores, strict=True)}}
        return [(Row("", {"sentiment": sentiment, "anger": anger}, [], {}, None), result)] * 10

    source = {"a": scored(1, 0, (0.9, 0.05)) + scored(0, 1, (0.1, 0.3)) + scored(0.5, 0, (0.6, 0.1))}
    lower, upper = choose_thresholds(source, styles[0], styles, 0.05)
    assert 0.1 < lower <= 0.5 and 0.6 < upper <= 0.9
    assert 0.1 < choose_thresholds(source, styles[1], styles, 0.05)[0] <= 0.3
    source["b"] = scored(0.5, 0, (0.5, 0.4))
    assert choose_thresholds(source, styles[1], styles, 0.05)[0] > 0.4
