"""The keys of a scale: the data, models and sizes of all experiments. docs/evaluating.md describes them."""

from dataclasses import field
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt
from pydantic.dataclasses import dataclass

from ..training.recipe import STRICT, Lora, Stage, build_recipe, read_recipe
from ..training.rewrite_recipe import RewriteSource
from ..training.style_recipe import StyleSource, StyleStage

_NAMED = ("small", "paper")


@dataclass(config=STRICT, kw_only=True)
class StyleCorpora:
    original: StyleSource
    out_of_domain: StyleSource

    def __post_init__(self) -> None:
        if self.original.path:
            raise ValueError(
                "a table has no test split, so original would be tested on its training rows. Name a corpus."
            )


@dataclass(config=STRICT, kw_only=True)
class StyleSweep:
    """Cheaper settings for the experiments that train many variants of one model."""

    encoder: str
    max_rows: PositiveInt
    seed_stage: StyleStage
    joint_stage: StyleStage


@dataclass(config=STRICT, kw_only=True)
class StyleScale:
    corpora: Annotated[dict[str, StyleCorpora], Field(min_length=1)]
    encoder: str
    other_encoders: list[str]
    other_encoder_styles: list[str]
    paper_split: bool
    test_rows: PositiveInt | None
    explained_rows: PositiveInt | None
    gradient_steps: PositiveInt
    word_loss_weight: NonNegativeFloat
    word_loss_weights: list[NonNegativeFloat]
    seed_stage: StyleStage
    joint_stage: StyleStage
    shipped: str
    sweep: StyleSweep | None = None


@dataclass(config=STRICT, kw_only=True)
class Domain:
    data: list[RewriteSource]
    validation: RewriteSource
    tests: dict[str, RewriteSource]
    back_translation: list[RewriteSource] = field(default_factory=list)

    def __post_init__(self) -> None:
        trained = {source.path for source in self.data if source.path}
        if both := trained & {source.path for source in (self.validation, *self.tests.values())}:
            raise ValueError(
                f"{min(both)} would be trained and tested on. Put the test pairs into a table of their own."
            )


@dataclass(config=STRICT, kw_only=True)
class RewriteScale:
    domains: Annotated[dict[str, Domain], Field(min_length=1)]
    model: str
    lora: Lora | None
    num_beams: PositiveInt
    shares: list[Annotated[float, Field(gt=0, lt=1)]]
    windows: list[NonNegativeInt]
    stage: Stage
    methods: list[Literal["NR", "RB", "RCAT", "CARI"]] = field(default_factory=lambda: ["NR", "RB", "RCAT", "CARI"])
    model_options: dict[str, Any] = field(default_factory=dict)
    window_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    sweep_rows: PositiveInt | None = None

    def __post_init__(self) -> None:
        if not {"NR", "CARI"} <= set(self.methods):
            raise ValueError("methods needs NR and CARI, with which the others are compared.")


@dataclass(config=STRICT, kw_only=True)
class TweetScale:
    encoders: list[str]
    tasks: list[str]
    train_rows: PositiveInt | None
    stage: Stage


@dataclass(config=STRICT, kw_only=True)
class Scale:
    name: str
    draws: PositiveInt
    stylex: StyleScale
    cari: RewriteScale
    tweets: TweetScale
    format_version: int = 1


def read_scale(name: str) -> Scale:
    """`small`, `paper`, or a YAML file of their form."""
    return build_recipe(Scale, read_recipe(f"experiments/{name}" if name in _NAMED else name))
