"""The configuration of a CARI model. Its rules and injection method belong to the tokenizer."""

from typing import Any

from transformers import EncoderDecoderConfig

from .common_cari import check_format_version

_FORMAT_VERSION = 1


class CariConfig(EncoderDecoderConfig):
    """Configuration of `CariModel`: an `EncoderDecoderConfig` whose halves are two BERTs or come from one BART."""

    model_type = "cari"

    def __init__(self, format_version: int = _FORMAT_VERSION, **kwargs: Any) -> None:
        check_format_version(format_version, _FORMAT_VERSION, "This CARI config")
        super().__init__(**kwargs)
        self.format_version = format_version


CariConfig.register_for_auto_class()
