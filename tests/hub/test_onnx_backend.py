import json

import numpy as np
import pytest
import torch

import stylex
from stylex.cli.main import main
from stylex.hub import onnx_backend, quantizing

TEXTS = ["ok then", "What a mess. " * 60, "Thanks, that was lovely!"]


def scores(result):
    return [style["score"] for style in result["styles"].values()]


def test_explaining_on_onnx_is_close_to_torch_and_independent_of_the_batch(stylex_folder):
    explain = stylex.load(stylex_folder, backend="onnx")
    for found, alone, expected in zip(
        explain(TEXTS), map(explain, TEXTS), stylex.load(stylex_folder)(TEXTS), strict=True
    ):
        assert scores(found) == pytest.approx(scores(expected), abs=0.02)
        assert scores(found) == pytest.approx(scores(alone), abs=1e-3)
        assert scores(found) != scores(expected)


def test_a_file_is_explained_on_onnx(stylex_folder, write_csv, tmp_path):
    source, output = write_csv("in.csv", [("text",), *zip(TEXTS)]), tmp_path / "out.jsonl"
    main(["explain", f"--model={stylex_folder}", "--backend=onnx", f"--input={source}", f"--output={output}"])
    for line, expected in zip(output.read_text().splitlines(), stylex.load(stylex_folder)(TEXTS), strict=True):
        assert scores(json.loads(line)) == pytest.approx(scores(expected), abs=0.02)


def test_an_encoder_that_cannot_be_exported_is_refused(make_stylex, tmp_path):
    with pytest.raises(ValueError, match="Use the torch backend"):
        onnx_backend.write_onnx(tmp_path / "onnx", *make_stylex("xlnet"))
    assert not list(tmp_path.iterdir())


def test_two_neighbouring_integers_never_overflow_16_bits():
    weight = np.random.default_rng(0).normal(size=(63, 500)).astype(np.float32)
    whole, scale = quantizing._integers(weight)
    pairs = whole[:-1].astype(int).reshape(-1, 2, 500)
    assert 255 * max(pairs.clip(min=0).sum(axis=1).max(), -pairs.clip(max=0).sum(axis=1).min()) < 2**15
    assert (np.abs(whole * scale - weight) <= 0.501 * scale).all()


def test_rewriting_runs_its_encoder_on_onnx(cari_folder):
    fast, plain = (stylex.load(cari_folder, backend=backend) for backend in ("onnx", "torch"))
    inputs = plain.tokenizer("pls wait", return_tensors="pt")
    found, expected = (pipeline.model.encoder(**inputs)[0] for pipeline in (fast, plain))
    assert 0 < (found - expected).norm() < 0.1 * expected.norm()
    assert fast("pls wait")["rewrite"] == "Please wait."


def test_an_export_checks_itself(stylex_folder, tmp_path, monkeypatch, capsys):
    main(["export", str(stylex_folder), str(tmp_path / "good"), "--onnx"])
    assert {path.name for path in (tmp_path / "good/onnx").iterdir()} == {"model.onnx", "model_q8.onnx"}
    assert str(stylex.__path__[0]).encode() not in (tmp_path / "good/onnx/model.onnx").read_bytes()
    run = onnx_backend._run
    monkeypatch.setattr(
        onnx_backend, "_run", lambda session, ids, mask: run(session, ids, torch.ones_like(mask) * (ids > 9))
    )
    with pytest.raises(SystemExit):
        main(["export", str(stylex_folder), str(tmp_path / "bad"), "--onnx"])
    assert "differs from PyTorch" in capsys.readouterr().err
    assert not (tmp_path / "bad").exists()
