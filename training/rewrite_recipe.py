"""The keys of a CARI recipe. docs/training.md describes them."""

from dataclasses import field
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt
from pydantic.dataclasses import dataclass

from ..dataset_scripts import _FORMALITY_CORPORA, _STYLE_CORPORA
from .recipe import STRICT, Recipe, Source, Stage


@dataclass(config=STRICT, kw_only=True)
class RewriteSource(Source):
    noise: bool = False
    sift: bool = False
    polish: bool = False
    guarded: bool = False

    _corpora = _FORMALITY_CORPORA | _STYLE_CORPORA  # The second for their sentences.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sift and not self.noise:
            raise ValueError("sift finds sentences to noise. Add noise: true.")


@dataclass(config=STRICT, kw_only=True)
class RewriteRecipe(Recipe):
    data: Annotated[list[RewriteSource], Field(min_length=1)]
    validation: list[RewriteSource] = field(default_factory=list)
    injection: Literal["nr", "rb", "rcat", "cari", "hybrid"] | None = None
    context_window: NonNegativeInt = 2
    rules: str | None = None
    num_beams: PositiveInt = 1
    stage: Stage = field(default_factory=Stage)
    back_translation: list[RewriteSource] = field(default_factory=list)
    back_translation_stage: Stage | None = None
