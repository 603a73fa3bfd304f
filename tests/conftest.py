"""Tiny models, built in memory over the three kinds of tokenizer, and small corpora in the real formats."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
_CACHE = tempfile.TemporaryDirectory(prefix="stylex-tests-", ignore_cleanup_errors=True)
os.environ.pop("STYLEX_DATA_DIR", None)
for _name in ("HF_DATASETS_CACHE", "HF_MODULES_CACHE", "HF_ASSETS_CACHE"):
    os.environ[_name] = os.path.join(_CACHE.name, _name)  # noqa: PTH118

STYLES = ("politeness", "sentiment", "offensive", "anger", "disgust", "fear", "joy", "sadness")


def _backend(kind):
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

    text = (ROOT / "dataset_scripts/written/formality/train-work.tsv").read_text(encoding="utf-8").splitlines()
    text.append("".join(map(chr, range(33, 127))))
    if kind == "wordpiece":
        backend = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        backend.normalizer, backend.pre_tokenizer = (
            normalizers.BertNormalizer(lowercase=False),
            pre_tokenizers.BertPreTokenizer(),
        )
        backend.decoder = decoders.WordPiece()
        backend.train_from_iterator(
            text, trainers.WordPieceTrainer(vocab_size=600, special_tokens=["[PAD]", "[UNK]", "[CLS]", "[SEP]"])
        )
        backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        return backend, {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    if kind == "bpe":
        backend = Tokenizer(models.BPE())
        backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        backend.train_from_iterator(
            text, trainers.BpeTrainer(vocab_size=600, special_tokens=special, initial_alphabet=alphabet)
        )
        backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    else:
        backend = Tokenizer(models.Unigram())
        backend.pre_tokenizer, backend.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        backend.train_from_iterator(
            text, trainers.UnigramTrainer(vocab_size=600, special_tokens=special, unk_token="<unk>")
        )
        backend.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 2)])
    return backend, {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "unk_token": "<unk>"}


@pytest.fixture(scope="session")
def bases(tmp_path_factory):
    """Folders of tiny pretrained-looking bases, by model type."""
    import torch
    from transformers import AutoConfig, AutoModel, TokenizersBackend

    bert = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    bart = {
        f"{half}_{key}": value
        for half in ("encoder", "decoder")
        for key, value in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 32))
    }
    settings = {
        "bert": ("wordpiece", bert | {"max_position_embeddings": 256}),
        "roberta": ("bpe", bert | {"max_position_embeddings": 130}),
        "xlnet": ("unigram", {"d_model": 16, "n_layer": 1, "n_head": 2, "d_inner": 32}),
        "t5": ("unigram", {"d_model": 16, "num_layers": 1, "num_heads": 2, "d_kv": 8, "d_ff": 32}),
        "bart": ("bpe", bart | {"d_model": 16, "max_position_embeddings": 256, "init_std": 0.3}),
    }
    backends = {kind: _backend(kind) for kind in ("wordpiece", "bpe", "unigram")}
    folders = {}
    for name, (kind, options) in settings.items():
        torch.manual_seed(0)
        folder, (backend, special) = tmp_path_factory.mktemp("base"), backends[kind]
        tokenizer = TokenizersBackend(tokenizer_object=backend, **special)
        tokenizer.save_pretrained(folder)
        config = AutoConfig.for_model(name, vocab_size=600, pad_token_id=tokenizer.pad_token_id, **options)
        AutoModel.from_config(config).save_pretrained(folder)
        folders[name] = str(folder)
    return folders


@pytest.fixture(scope="session")
def make_stylex(bases):
    import torch

    import stylex

    def make(encoder="roberta", styles=None):
        torch.manual_seed(0)
        model = stylex.StylexForSequenceClassification.from_encoder_pretrained(bases[encoder], styles)
        for head in (model.word_head, model.sentence_head):
            torch.nn.init.normal_(head.weight, std=0.2)
        return model.eval(), stylex.StylexTokenizer.from_encoder_pretrained(bases[encoder])

    return make


@pytest.fixture(scope="session")
def stylex_folder(make_stylex, tmp_path_factory):
    from stylex.hub.export import save_model

    folder = tmp_path_factory.mktemp("explainer")
    save_model(folder, *make_stylex())
    return folder


@pytest.fixture(scope="session")
def cari_folder(bases, tmp_path_factory):
    from stylex.hub.export import save_model
    from stylex.hub.rules import cari_from_base

    folder = tmp_path_factory.mktemp("rewriter")
    save_model(folder, *cari_from_base(bases["bart"], None, {}, {}))
    return folder


@pytest.fixture(scope="session")
def rules():
    from stylex.cari.rules_cari import Rules
    from stylex.hub.rules import rule_tables, spelling_words

    return Rules(rule_tables(), spelling_words())


@pytest.fixture
def write_csv(tmp_path):
    def write(name, rows, **dialect):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, **dialect).writerows(rows)
        return path

    return write


@pytest.fixture
def data_dir(tmp_path, monkeypatch, write_csv):
    """A `STYLEX_DATA_DIR` with a HUMMINGBIRD of 40 sentences. Row i has the raw label 0, 0.5 or 1 by i % 3."""
    for style in STYLES:
        rows = [
            (i % 3 / 2, 1, f"Well, Sentence {i} is Grim!", f"well sentence {i} is grim", "0 0 0 0 0.6667")
            for i in range(40)
        ]
        header = ("human_label", "avg_label_score", "orig_text", "processed_text", "perception_scores")
        write_csv(f"data/hummingbird/{style}.tsv", [header, *rows], delimiter="\t")
    monkeypatch.setenv("STYLEX_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def two_ranks():
    """The start of a command that launches two CPU ranks, and its environment."""
    import socket

    def command():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        flags = f"--multi_gpu --num_processes 2 --num_machines 1 --main_process_ip 127.0.0.1 --main_process_port {port}"
        environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"}
        return [sys.executable, "-m", "accelerate.commands.launch", *flags.split()], environment

    return command


@pytest.fixture
def without_stylex(tmp_path):
    """Run code offline, with an empty cache, where neither stylex nor peft can be imported. It sets `result`."""

    def run(code, *arguments):
        script = f"import json, sys\nsys.modules.update(stylex=None, peft=None)\n{code}\nprint(json.dumps(result))"
        environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        environment |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty-cache")}
        command = [sys.executable, "-c", script, *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=environment, cwd=tmp_path, stdin=subprocess.DEVNULL
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run
