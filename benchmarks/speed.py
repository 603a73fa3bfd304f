"""Texts a second, ours beside the stock ways to the same answers."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import torch
from transformers import pipeline

import stylex
from stylex.dataset_scripts import Goemotions, RocsMt
from stylex.evaluation.classifier import Classifier
from stylex.evaluation.formality import folded_bleu

STOCK, GENERATE = "stock pipeline", "stock generate"
_BERT = "google-bert/bert-base-uncased"
_ROUNDS = 4

Runner = Callable[[list[str]], list[Any]]


def _race(runners: dict[str, Runner], texts: list[str], rounds: int) -> tuple[dict[str, float], dict[str, list[Any]]]:
    """Each round gives every runner the next share of the texts in turn, so that a slow spell slows them alike."""
    seconds = dict.fromkeys(runners, 0.0)
    results: dict[str, list[Any]] = {name: [] for name in runners}
    for run in runners.values():
        run(texts[:2])
    size = len(texts) // rounds
    for start in range(0, size * rounds, size):
        for name, run in runners.items():
            began = time.perf_counter()
            results[name] += run(texts[start : start + size])
            seconds[name] += time.perf_counter() - began
    return {name: size * rounds / spent for name, spent in seconds.items()}, results


def explain_speed(size: int) -> dict[str, Any]:
    texts = list(Goemotions().load()["test"]["text"])[:size]
    stock = partial(pipeline("text-classification", _BERT, device="cpu"), batch_size=32)
    ours = {
        "explain, torch": stylex.load("stylex-base", device="cpu"),
        "explain, ONNX": stylex.load("stylex-base", backend="onnx"),
    }
    speeds, results = _race(
        {STOCK: stock, f"{STOCK}, sorted": lambda x: stock(sorted(x, key=len)), **ours}, texts, _ROUNDS
    )
    classifier = Classifier(_BERT, 2, seed=0)
    gradients = {"integrated gradients": lambda x: classifier.attributions(x, [[(0, len(text))] for text in x], 50)[0]}
    labels = {name: [style["label"] for x in results[name] for style in x["styles"].values()] for name in ours}
    return {
        "texts": len(texts),
        "per_second": speeds | _race(gradients, texts[:4], 1)[0],
        "same_labels_percent": {
            name: 100 * float(np.mean(np.array(found) == labels["explain, torch"])) for name, found in labels.items()
        },
    }


def rewrite_speed(size: int) -> dict[str, Any]:
    rows = RocsMt().load()["test"].shuffle(seed=0).to_list()[:size]
    rewrite = stylex.load("cari-base", device="cpu")

    @torch.inference_mode()
    def generate(batch_size: int, texts: list[str]) -> list[str]:
        outputs = []
        for start in range(0, len(texts), batch_size):
            inputs = rewrite.tokenizer(texts[start : start + batch_size], padding=True, return_tensors="pt")
            outputs += rewrite.tokenizer.batch_decode(rewrite.model.generate(**inputs), skip_special_tokens=True)
        return outputs

    def rewrites(run: Runner, texts: list[str]) -> list[str]:
        return [result["rewrite"] for result in run(texts)]

    runners: dict[str, Runner] = {f"{GENERATE}, batches of {n}": partial(generate, n) for n in (8, 16, 32, 64)}
    runners["rewrite, torch"] = partial(rewrites, rewrite)
    runners["rewrite, ONNX"] = partial(rewrites, stylex.load("cari-base", backend="onnx"))
    speeds, results = _race(runners, [row["informal"] for row in rows], 2)
    references = [row["formal"][0] for row in rows]
    return {
        "texts": len(rows),
        "per_second": speeds,
        "bleu": {name: folded_bleu(found, references[: len(found)]) for name, found in results.items()},
    }


def length_seconds(lengths: tuple[int, ...]) -> dict[str, float]:
    """The seconds that `explain` takes for one text of each length."""
    explain = stylex.load("stylex-base", device="cpu")
    text = " ".join(Goemotions().load()["test"]["text"])

    def seconds(length: int) -> float:
        began = time.perf_counter()
        explain(text[:length])
        return time.perf_counter() - began

    return {str(length): median(seconds(length) for _ in range(1 if length > 50_000 else 3)) for length in lengths}
