"""The `Trainer` for one StyLEx stage: it validates through the pipeline, as users will call the model."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from ..pipeline_stylex import StyleExplanationPipeline
from .lora import merged
from .run import LengthSampler, Run
from .style_features import collate
from .style_recipe import StyleStage
from .style_rows import Row
from .style_scoring import Scored, validation_metrics


def explain_rows(model: Any, tokenizer: Any, sources: Mapping[str, list[Row]]) -> dict[str, Scored]:
    explain = StyleExplanationPipeline(model, tokenizer, device=model.device)
    return {name: list(zip(rows, explain([row.text for row in rows]), strict=True)) for name, rows in sources.items()}


class StyleTrainer(Trainer):
    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        features: list[Any],
        validation: Mapping[str, list[Row]],
        run: Run,
        name: str,
        stage: StyleStage,
    ) -> None:
        self._tokenizer, self._validation = tokenizer, validation
        self._lengths = [len(feature["input_ids"]) for feature in features]
        weights = {key: weight for key, weight in model.named_parameters() if weight.requires_grad}
        groups = [
            {"params": [weight for key, weight in weights.items() if ("_head." in key) == head], "lr": rate}
            for head, rate in ((False, stage.learning_rate), (True, stage.head_learning_rate or stage.learning_rate))
        ]
        super().__init__(
            model,
            TrainingArguments(**run.arguments(name, stage)),
            data_collator=partial(collate, pad_token_id=tokenizer.pad_token_id),
            train_dataset=features,
            eval_dataset=[],
            optimizers=(torch.optim.AdamW(groups, lr=stage.learning_rate, weight_decay=stage.weight_decay), None),
        )

    def _get_train_sampler(self, train_dataset: Any = None) -> LengthSampler:
        return LengthSampler(self._lengths, self)

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        model = merged(self.model)
        scored = explain_rows(model, self._tokenizer, self._validation)
        found = validation_metrics(scored, [style["name"] for style in model.config.styles])
        metrics = {f"eval_{name}": value for name, value in found.items()}
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics
