"""Single jobs and figures, on cases whose answer is known."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from stylex.evaluation.classifier import Classifier
from stylex.evaluation.explanation_experiments import Deletion
from stylex.evaluation.lab import Lab
from stylex.evaluation.markdown import cell
from stylex.evaluation.rewrite_experiments import Injection
from stylex.evaluation.rewrite_jobs import Rewriter, domain_pairs
from stylex.evaluation.scale import read_scale
from stylex.evaluation.style_data import labels_of, style_rows, words_of
from stylex.evaluation.style_experiments import Classification
from stylex.evaluation.style_jobs import Shipped, _deletion
from stylex.hub.export import save_model
from stylex.training.rewrite_pairs import Pair
from stylex.training.rewrite_recipe import RewriteSource


@pytest.fixture
def scale(scale_file):
    return read_scale(scale_file)


@pytest.fixture
def open_lab(scale, tmp_path):
    return lambda: Lab(scale, tmp_path / "lab", 0)


def test_deleting_the_one_word_that_a_model_reads_changes_every_answer(open_lab):
    lab = open_lab()
    rows = style_rows(lab, "anger", "test")

    def classify(texts):
        return [0.9 if "grim" in text else 0.2 for text in texts]

    scores = [[float(word == "grim") for word in words_of(row)] for row in rows]
    result = {
        "test": {"present": classify([row.text for row in rows])},
        "deletion": _deletion(lab, "anger", scores, classify),
    }
    own, random = (Deletion(lab)._figures(result, words) for words in ("own", "random"))
    expected = {"answers changed, %": 100, "comprehensiveness": 0.7, "sufficiency": 0}
    assert {name: figure.value for name, figure in own.items()} == pytest.approx(expected)
    assert random["answers changed, %"].value < 100


def test_f1_tells_the_two_classes_apart(open_lab, monkeypatch):
    lab = open_lab()
    gold = labels_of(style_rows(lab, "anger", "ood"), "anger")
    monkeypatch.setattr(lab, "result", lambda job: {"anger": {"ood": {"present": [0.5] * len(gold)}}})
    found = [Classification(lab).f1(None, "anger", "ood", key).value for key in ("f1", "f1_absent")]
    assert found == pytest.approx([200 / 3, 0])


def test_a_words_attribution_is_what_it_adds_to_a_linear_models_log_odds(bases, monkeypatch):
    classifier = Classifier(bases["bert"], 2, 0)
    embeddings, tokenizer = classifier._model.get_input_embeddings().weight.detach(), classifier._tokenizer

    def linear(inputs_embeds, attention_mask):
        odds = (inputs_embeds[..., 0] * attention_mask).sum(dim=1)
        return SimpleNamespace(logits=torch.stack([torch.zeros_like(odds), odds], dim=1))

    monkeypatch.setattr(classifier._model, "forward", linear)
    (scores,), (error,) = classifier.attributions(["the grim report"], [[(0, 3), (4, 8), (9, 15)]], steps=4)
    tokens = tokenizer(["the", "grim", "report"], add_special_tokens=False)["input_ids"]
    expected = [float((embeddings[ids, 0] - embeddings[tokenizer.pad_token_id, 0]).sum()) for ids in tokens]
    np.testing.assert_allclose(scores, expected, atol=1e-6)
    assert error < 1e-3


def test_two_tables_of_one_name_keep_their_own_rows(scale, open_lab, write_csv):
    scale.cari.domains["own"].tests = {
        name: RewriteSource(path=str(write_csv(f"{name}/test.csv", [("informal", "formal"), (name, name.title())])))
        for name in ("music", "family")
    }
    pairs = domain_pairs(open_lab(), "own")
    assert [pairs[name][0].informal for name in ("music", "family")] == ["music", "family"]


def test_rewriters_that_learnt_from_different_rows_are_not_compared(open_lab, write_csv, tmp_path):
    first, second = Rewriter("own", "rcat"), Rewriter("own", "nr")
    assert not open_lab().work([first])
    write_csv("train.csv", [("informal", "formal"), ("pls wait", "Please wait.")])
    lab = open_lab()
    assert not lab.work([second])
    with pytest.raises(ValueError, match=f"train.csv, train has changed since {first.name}"):
        lab.provenance([first, second])
    (tmp_path / f"lab/results/{first.name}.json").unlink()
    assert "differs in: data, rows of data" in str(lab.work([first])[first])
    shutil.rmtree(tmp_path / "lab/models" / first.name)
    assert not lab.work([first])
    assert lab.provenance([first, second])["data"]["train.csv, train"]["rows"] == 1


def test_a_retrained_model_is_noticed(open_lab, make_stylex, tmp_path):
    job = Shipped(str(tmp_path / "model"))
    save_model(tmp_path / "model", *make_stylex())
    assert not open_lab().work([job])
    shutil.rmtree(tmp_path / "model")
    save_model(tmp_path / "model", *make_stylex("bert"))
    lab = open_lab()
    job.note_weights(lab)
    with pytest.raises(ValueError, match="The model model has changed"):
        lab.provenance([job])


def test_gyafc_keeps_its_own_tokens_in_lower_case(scale, open_lab):
    scale.cari.domains["own"].validation = RewriteSource(corpus="gyafc")
    # NLTK splits "cannot", and sacreBLEU does not.
    found = Injection(open_lab()).bleu("own", ["we cannot go there"], [Pair("", ["We can not go there"])], lower=True)
    assert found.value == pytest.approx(100)


def test_a_difference_that_rounds_to_nothing_keeps_its_sign():
    assert cell({"value": -2.8, "low": -5.3, "high": -0.03}, 1, signed=True) == "−2.8 (−5.3 to −0.0)"
    assert cell(-0.001, 2, signed=False) == "0.00"
