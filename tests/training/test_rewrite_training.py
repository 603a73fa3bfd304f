import json
import random
import re

import pytest
import torch

import stylex
from stylex.training.noise import Noiser
from stylex.training.recipe import build_recipe
from stylex.training.rewrite_pairs import load_data, load_pairs
from stylex.training.rewrite_recipe import RewriteRecipe, RewriteSource
from stylex.training.rewrite_stages import RewriteTraining
from stylex.training.sentences import formalize, sift

SENTENCE = "Tom does not think that you are going to need the ticket for the museum."


def prepare(values):
    return RewriteTraining(build_recipe(RewriteRecipe, values))


@pytest.mark.parametrize(("base", "injection"), [("bert", "nr"), ("bert", "cari"), ("bart", "rb"), ("bart", "rcat")])
def test_each_method_trains_and_is_saved_with_the_model(rewrite_recipe, bases, base, injection, tmp_path):
    folder = prepare(rewrite_recipe | {"model": bases[base], "injection": injection}).train()
    losses = [
        entry["eval_loss"]
        for entry in json.loads((tmp_path / "run/stage/log.json").read_text())
        if "eval_loss" in entry
    ]
    assert losses[-1] < losses[0]
    assert stylex.load(folder).tokenizer.init_kwargs["injection"] == injection


def test_the_learning_rate_falls_linearly_to_its_final_value(rewrite_recipe, tmp_path):
    stage = {"max_steps": 98, "learning_rate": 0.01, "final_learning_rate": 0.004, "warmup_steps": 0}
    prepare(rewrite_recipe | {"stage": stage}).train()
    rates = [
        x["learning_rate"] for x in json.loads((tmp_path / "run/stage/log.json").read_text()) if "learning_rate" in x
    ]
    assert rates == [pytest.approx(0.007)]


def test_back_translation_adds_pairs(rewrite_recipe):
    training = prepare(
        rewrite_recipe | {"back_translation": [{"corpus": "written_formality", "max_rows": 5, "max_words": 6}]}
    )
    before = len(training.features)
    training.train()
    added = [training.tokenizer.decode(row["labels"], skip_special_tokens=True) for row in training.features[before:]]
    assert added == training.sentences
    assert len(added) == 5


def test_the_adapter_gives_the_trained_model_with_the_users_rules(rewrite_recipe, write_csv):
    rules = str(write_csv("rules.csv", [("informal", "formal"), ("zq", "the queue")]))
    folder = prepare(rewrite_recipe | {"lora": {"r": 4}, "rules": rules, "num_beams": 2}).train()
    whole, adapter = (stylex.load(path) for path in (folder, folder.with_name("adapter")))
    torch.testing.assert_close(adapter.model.state_dict(), whole.model.state_dict(), atol=2e-3, rtol=0)
    assert adapter.tokenizer.encode("in zq") == whole.tokenizer.encode("in zq")
    assert "the queue" in adapter.tokenizer.decode(adapter.tokenizer.encode("in zq"))
    assert adapter.model.generation_config.num_beams == 2


def test_training_goes_on_from_a_trained_model(rewrite_recipe, cari_folder):
    folder = prepare(rewrite_recipe | {"model": str(cari_folder), "lora": {"r": 4}}).train()
    old, new = (stylex.load(path).model.state_dict() for path in (cari_folder, folder))
    assert not torch.equal(old["encoder.layers.0.fc1.weight"], new["encoder.layers.0.fc1.weight"])
    assert not folder.with_name("adapter").exists()


def test_a_trained_model_keeps_its_injection_unless_the_recipe_names_one(rewrite_recipe, cari_folder, tmp_path):
    start = stylex.load(cari_folder)
    start.tokenizer.init_kwargs["injection"] = "hybrid"
    start.save_pretrained(tmp_path / "start")
    for given, expected in ((None, "hybrid"), ("nr", "nr")):
        changes = {"model": str(tmp_path / "start"), "injection": given, "output_dir": str(tmp_path / expected)}
        training = prepare(rewrite_recipe | changes)
        assert training.tokenizer.init_kwargs["injection"] == training.run.record()["recipe"]["injection"] == expected


def test_lora_on_two_berts_is_refused(rewrite_recipe, bases):
    with pytest.raises(ValueError, match="Remove lora"):
        prepare(rewrite_recipe | {"model": bases["bert"], "lora": {}})


def test_test_corpora_cannot_be_trained_on(rewrite_recipe, data_dir):
    (data_dir / "rocs_mt").mkdir()
    for kind in ("raw", "norm"):
        (data_dir / f"rocs_mt/RoCS-MT.src.{kind}-manseg+docid.en.tsv").write_text("2\ttext\n")
    with pytest.raises(ValueError, match="rocs_mt has no train split"):
        prepare(rewrite_recipe | {"data": [{"corpus": "rocs_mt"}]})


def test_the_noiser_is_seeded_and_makes_every_kind_of_pair(rules):
    first, again, other = (
        [noiser.pair(SENTENCE) for _ in range(200)] for noiser in (Noiser(rules, s) for s in (1, 1, 2))
    )
    assert first == again != other
    assert any(informal == formal for informal, formal in first)
    assert any("gonna" in informal and "going to" in formal for informal, formal in first)
    assert not any(formal.startswith("Tom ") for _, formal in first)
    copied = [pair for pair in first if "ticket" not in pair[1]]
    assert any(
        p.source == "spelling" and informal[p.start : p.end] in formal
        for informal, formal in copied
        for p in rules.propose(informal)
    )


@pytest.mark.parametrize(
    ("sentence", "cleaned"),
    [
        ("It's been cold, and I can't go.", "It has been cold, and I cannot go."),
        ("Don't you know?", None),
        ("He's gone.", None),
    ],
)
def test_the_noiser_starts_from_plainly_formal_sentences(rules, sentence, cleaned):
    assert formalize(sentence, rules) == cleaned


def test_guarded_leaves_out_pairs_that_the_pipeline_would_refuse(rules, write_csv):
    path = write_csv("pairs.csv", [("informal", "formal"), ("i like it", "I like it."), ("i like it", "I like cake.")])
    assert load_pairs(RewriteSource(path=str(path), guarded=True), "train", rules) == [("i like it", ["I like it."])]


def test_a_table_that_is_listed_twice_lends_the_same_rows_to_validation(rewrite_recipe, rules, write_csv):
    rows = ((f"tom has {n} vans", f"Tom has {n} vans.") for n in range(100, 160))
    path = str(write_csv("pairs.csv", [("informal", "formal"), *rows]))
    changes = {"data": [{"path": path}, {"path": path, "noise": True}], "validation": []}
    sides = load_data(build_recipe(RewriteRecipe, rewrite_recipe | changes), rules)
    train, validation = ({n for pair in side for n in re.findall(r"has (\d+)", pair.formal[0])} for side in sides)
    assert (len(train), len(validation), train & validation) == (51, 9, set())


def test_sift_keeps_the_careful_sentences_of_a_comment(rules):
    comment = "Sounds good to me. We met [NAME] at the station. It was so awesome there. I recieved it today. the end."
    (sentence,) = sift(comment, rules, random.Random(0))
    assert sentence in [f"We met {name} at the station." for name in ("Tom", "Mary", "John")]


def test_noised_pairs_do_not_depend_on_the_number_of_cores(rules, write_csv, monkeypatch):
    monkeypatch.setattr("stylex.training.parallel._PART", 5)
    path = write_csv("pairs.csv", [("informal", "formal"), *((f"x {n}", f"{n}: {SENTENCE}") for n in range(60))])
    found = []
    for cores in (1, 3):
        monkeypatch.setattr("os.sched_getaffinity", lambda _, cores=cores: range(cores), raising=False)
        found.append(load_pairs(RewriteSource(path=str(path), noise=True), "train", rules))
    assert found[0] == found[1]
    assert len({pair.informal for pair in found[0]}) > 30
