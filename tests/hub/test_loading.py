import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from safetensors.torch import load_file, save_file

import stylex
from stylex.hub.adapters import merged_folder, save_adapter


def test_load_never_runs_a_folders_code(stylex_folder, tmp_path):
    folder = shutil.copytree(stylex_folder, tmp_path / "copy")
    for path in folder.glob("*.py"):
        path.write_text("raise SystemExit('The code of the folder ran.')")
    assert stylex.load(folder)("fine") == stylex.load(stylex_folder)("fine")


def test_half_precision_weights_load_in_fp32(stylex_folder, tmp_path):
    explain = stylex.load(stylex_folder)
    explain.model.half().save_pretrained(tmp_path)
    explain.tokenizer.save_pretrained(tmp_path)
    assert stylex.load(tmp_path).model.dtype == torch.float32


def test_missing_weights_are_refused(stylex_folder, tmp_path):
    path = shutil.copytree(stylex_folder, tmp_path / "copy") / "model.safetensors"
    save_file({name: weight.clone() for name, weight in load_file(path).items() if "word_head" not in name}, path)
    with pytest.raises(ValueError, match="lacks the weights word_head"):
        stylex.load(path.parent)


def test_a_damaged_or_incomplete_folder_is_named(stylex_folder, tmp_path):
    folder = shutil.copytree(stylex_folder, tmp_path / "copy")
    (folder / "model.safetensors").write_text("version 1 of a pointer to a large file")
    with pytest.raises(OSError, match="are damaged"):
        stylex.load(folder)
    (folder / "tokenizer.json").unlink()
    with pytest.raises(OSError, match="has no tokenizer"):
        stylex.load(folder)


@pytest.mark.parametrize("kind", ["stylex", "cari"])
def test_a_pipeline_saves_the_same_files_as_an_export(kind, request, tmp_path):
    folder = request.getfixturevalue(f"{kind}_folder")
    stylex.load(folder).save_pretrained(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in folder.iterdir()}


def test_mistakes_name_their_cure(stylex_folder, bases, tmp_path):
    with pytest.raises(OSError, match=r"no folder with a config\.json.*stylex-base"):
        stylex.load(tmp_path / "missing")
    with pytest.raises(ValueError, match="is a bert model"):
        stylex.load(bases["bert"])
    with pytest.raises(ValueError, match="device 'gpu'"):
        stylex.load(stylex_folder, device="gpu")
    with pytest.raises(ValueError, match="no backend 'tpu'"):
        stylex.load(stylex_folder, backend="tpu")
    with pytest.raises(ValueError, match="Rules are for rewriting"):
        stylex.load(stylex_folder, rules="mine.csv")
    with pytest.raises(ValueError, match="limit of 5"):
        stylex.load(stylex_folder, max_chars=5)("too long")


@pytest.fixture
def make_adapter(make_stylex, bases, tmp_path):
    def make(name, bias):
        model, _ = make_stylex()
        layer = "encoder.encoder.layer.0.attention.self.query"
        weights = {f"{layer}.lora_A.weight": torch.ones(1, 16), f"{layer}.lora_B.weight": torch.ones(16, 1)}
        weights["sentence_head.bias"] = torch.full((8,), bias)
        options = {"base": bases["roberta"], "revision": None, "scale": 0.5, "options": {"model": {}}, "record": {}}
        save_adapter(tmp_path / name, weights, config=model.config, **options)
        return tmp_path / name, model.get_parameter(f"{layer}.weight")

    return make


def test_an_adapter_is_merged_once_under_a_name_of_its_own(make_adapter):
    (first, base_weight), (second, _) = make_adapter("first", 1.0), make_adapter("second", 2.0)
    with ThreadPoolExecutor(3) as pool:
        (entry,) = set(pool.map(merged_folder, [first] * 3))
    assert entry != merged_folder(second)
    model = stylex.load(first).model
    assert model.sentence_head.bias.tolist() == [1.0] * 8
    torch.testing.assert_close(model.encoder.encoder.layer[0].attention.self.query.weight, base_weight + 0.5)


def test_a_newer_adapter_is_refused(make_adapter):
    manifest = make_adapter("new", 0.0)[0] / "stylex_adapter.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 2}))
    with pytest.raises(ValueError, match="format_version 2"):
        stylex.load(manifest.parent)
