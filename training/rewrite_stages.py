"""Training CARI: optional back-translation, then the encoder-decoder on pairs with injected rules."""

import dataclasses
import logging
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import sacrebleu
import torch
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments, set_seed

from ..common_stylex import token_batches
from ..hub.loading import is_trained_model, load_parts
from ..hub.rules import cari_from_base, read_user_rules
from .lora import add_lora, merged
from .parallel import map_parts
from .recipe import Stage
from .results import save_results
from .rewrite_pairs import Pair, formal_sentences, load_data
from .rewrite_recipe import RewriteRecipe
from .run import LengthSampler, Run

logger = logging.getLogger(__name__)

_BLEU_PAIRS = 500


@torch.inference_mode()
def generate(model: Any, tokenizer: Any, texts: list[str]) -> list[str]:
    """The raw output of `generate`, without the pipeline's masks and guards."""
    rows = tokenizer(texts)["input_ids"]
    outputs = [""] * len(rows)
    tokens = 2048 if model.device.type == "cpu" else 16384 // (model.generation_config.num_beams or 1)
    for batch in token_batches([len(row) for row in rows], tokens):
        inputs = tokenizer.pad({"input_ids": [rows[index] for index in batch]}, return_tensors="pt").to(model.device)
        # A row's limit rests on its own sentence, so that an output that never ends does not depend on its batch.
        sentences = (rows[index].index(tokenizer.sep_token_id) for index in batch)
        limits = [min(model.generation_config.max_length, 2 * length + 24) for length in sentences]
        generated = model.eval().generate(**inputs, max_length=max(limits)).tolist()
        for index, ids, limit in zip(batch, generated, limits, strict=True):
            outputs[index] = tokenizer.decode(ids[:limit], skip_special_tokens=True).strip()
    return outputs


class _RewriteTrainer(Seq2SeqTrainer):
    def _get_train_sampler(self, train_dataset: Any = None) -> LengthSampler:
        features: Any = self.train_dataset
        lengths = [len(feature["input_ids"]) + 2 * len(feature["labels"]) for feature in features]
        return LengthSampler(lengths, self)


class RewriteTraining:
    """Everything that can be wrong with a recipe or its pairs fails in the constructor, before any training."""

    def __init__(self, recipe: RewriteRecipe) -> None:
        self.recipe = recipe
        self.user_rules = read_user_rules(recipe.rules) if recipe.rules else {}
        self.continues = is_trained_model(recipe.model, recipe.revision)
        self.model, self.tokenizer = self._start(recipe.injection)
        self.recipe = recipe = dataclasses.replace(recipe, injection=self.tokenizer.init_kwargs["injection"])
        self.pairs, self.validation = load_data(recipe, self.tokenizer._rules)
        self.sentences = [text for source in recipe.back_translation for text in formal_sentences(source, recipe.seed)]
        self.features = self._encode(self.tokenizer, self.pairs)
        self._encode(self.tokenizer, [*self.validation, *(Pair("", [text]) for text in self.sentences)])
        self.run = Run(recipe, [self.pairs, self.validation, self.sentences, self.user_rules])

    def _start(self, injection: str | None) -> tuple[Any, Any]:
        """Without `injection`, a trained model keeps its own, and a new one takes the paper's."""
        recipe = self.recipe
        set_seed(recipe.seed)
        if self.continues:
            model, tokenizer = load_parts(recipe.model, revision=recipe.revision)
            if model.config.model_type != "cari" or recipe.model_options:
                raise ValueError(f"To go on from {recipe.model}, it must be a CARI model and model_options empty.")
            injection = injection or tokenizer.init_kwargs["injection"]
            tokenizer.init_kwargs |= {"injection": injection, "context_window": recipe.context_window}
            tokenizer._add_user_rules(self.user_rules)
        else:
            model, tokenizer = cari_from_base(
                recipe.model, recipe.revision, recipe.model_options, self._options(injection or "cari")
            )
            if recipe.lora and model.config.encoder.model_type != "bart":
                raise ValueError(
                    "A BERT decoder's cross-attention starts at random, which LoRA cannot train. Remove lora."
                )
        model.generation_config.num_beams = recipe.num_beams
        return add_lora(model, recipe.lora), tokenizer

    def _options(self, injection: str | None) -> dict[str, Any]:
        return {"injection": injection, "context_window": self.recipe.context_window, "user_rules": self.user_rules}

    @staticmethod
    def _encode(tokenizer: Any, pairs: list[Pair]) -> Any:
        def encode(_: int, part: Sequence[Pair]) -> list[tuple[list[int], list[int]]]:
            informal, formal = [pair.informal for pair in part], [pair.formal[0] for pair in part]
            encoded = tokenizer(informal, text_target=formal, verbose=False)
            return list(zip(encoded["input_ids"], encoded["labels"], strict=True))

        features = []
        for pair, (ids, labels) in zip(pairs, chain.from_iterable(map_parts(encode, pairs)), strict=True):
            if max(len(ids), len(labels)) > tokenizer.model_max_length:
                raise ValueError(
                    f"The pair {pair.formal[0][:40]!r}… has over {tokenizer.model_max_length} tokens. "
                    "Split it into sentences, or leave such pairs out with max_words."
                )
            features.append({"input_ids": ids, "labels": labels})
        return features

    def train(self) -> Path:
        if self.sentences:
            self.features += self._encode(self.tokenizer, self._back_translate())
        self._fit("stage", self.recipe.stage, self.model, self.tokenizer, self.features, self.validation)
        self.run.on_main(self._save)
        return self.run.folder / "model"

    def _fit(self, name: str, stage: Stage, model: Any, tokenizer: Any, features: Any, validation: list[Pair]) -> None:
        def make_trainer() -> Seq2SeqTrainer:
            tokens = [sum(len(feature[key]) for feature in features) for key in ("input_ids", "labels")]
            logger.info("%s: %d pairs, %d input and %d output tokens.", name, len(features), *tokens)
            return _RewriteTrainer(
                model,
                Seq2SeqTrainingArguments(**self.run.arguments(name, stage), prediction_loss_only=True),
                data_collator=DataCollatorForSeq2Seq(tokenizer),
                train_dataset=features,
                eval_dataset=self._encode(tokenizer, validation),
            )

        self.run.stage(name, stage, model.to(self.run.state.device), make_trainer)

    def _back_translate(self) -> list[Pair]:
        """Section 4.1: a model of the reverse direction makes informal versions of formal sentences."""
        model, tokenizer = self._start("nr")
        pairs, validation = ([Pair(p.formal[0], [p.informal]) for p in side] for side in (self.pairs, self.validation))
        stage = self.recipe.back_translation_stage or self.recipe.stage
        self._fit("back_translation_stage", stage, model, tokenizer, self._encode(tokenizer, pairs), validation)
        informal = self.run.in_parts(
            "back_translations", self.sentences, 512, partial(generate, merged(model), tokenizer)
        )
        return [Pair(source, [target]) for source, target in zip(informal, self.sentences, strict=True)]

    def _save(self) -> None:
        model, pairs = merged(self.model), self.validation[:_BLEU_PAIRS]
        outputs = generate(model, self.tokenizer, [pair.informal for pair in pairs])
        most = max(len(pair.formal) for pair in pairs)
        references = [[pair.formal[index % len(pair.formal)] for pair in pairs] for index in range(most)]
        bleu = sacrebleu.corpus_bleu(outputs, references).score
        logger.info("Validation BLEU: %.1f.", bleu)
        record = self.run.record(training_rows=len(self.features), validation={"bleu": bleu})
        recipe = self.recipe
        options = {
            "model": recipe.model_options,
            "tokenizer": self._options(recipe.injection),
            "num_beams": recipe.num_beams,
        }
        # An adapter names a pretrained base, so a run that goes on from a trained model leaves only the whole model.
        save_results(self.run, self.model, model, self.tokenizer, record, None if self.continues else options)
