"""The keys of a StyLEx recipe. docs/training.md describes them."""

from dataclasses import field
from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from pydantic.dataclasses import dataclass

from ..dataset_scripts import _STYLE_CORPORA
from .recipe import STRICT, Recipe, Share, Source, Stage


@dataclass(config=STRICT, kw_only=True)
class StyleSource(Source):
    text_column: str = "text"
    balance: bool = False
    word_weight: NonNegativeFloat = 1.0
    absent: list[str] = field(default_factory=list)

    _corpora = _STYLE_CORPORA


@dataclass(config=STRICT, kw_only=True)
class StyleStage(Stage):
    head_learning_rate: PositiveFloat | None = None


@dataclass(config=STRICT, kw_only=True)
class StyleRecipe(Recipe):
    styles: Annotated[list[Any], Field(min_length=1)]
    data: Annotated[list[StyleSource], Field(min_length=1)]
    validation: list[StyleSource] = field(default_factory=list)
    word_loss_weight: NonNegativeFloat = 10.0
    seed_stage: StyleStage = field(default_factory=StyleStage)
    joint_stage: StyleStage | None = None
    final_data: list[StyleSource] = field(default_factory=list)
    final_stage: StyleStage = field(default_factory=StyleStage)
    restart_joint_stage: bool = False
    round_word_scores: bool = False
    pseudo_word_weight: NonNegativeFloat = 0.5
    pseudo_label_weight: NonNegativeFloat = 0.1
    align_pseudo_words: bool = True
    attribution_rows: PositiveInt = 400
    choose_thresholds: bool = True
    max_false_alarms: Share = 0.05
