"""Writing style: which words make a text polite, angry or sad (StyLEx), and informal English made formal (CARI).

Example:
    >>> import stylex
    >>> explain, rewrite = stylex.load("stylex-base"), stylex.load("cari-base")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stylex.cari.configuration_cari import CariConfig
    from stylex.cari.modeling_cari import CariModel
    from stylex.cari.tokenization_cari import CariTokenizer
    from stylex.configuration_stylex import StylexConfig
    from stylex.hub.loading import load
    from stylex.modeling_stylex import StylexForSequenceClassification
    from stylex.tokenization_stylex import StylexTokenizer

__version__ = "0.1.0"
__all__ = [
    "CariConfig",
    "CariModel",
    "CariTokenizer",
    "StylexConfig",
    "StylexForSequenceClassification",
    "StylexTokenizer",
    "load",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `stylex --help` does not wait for torch. That also registers the Auto classes."""
    if name not in __all__:
        raise AttributeError(f"module 'stylex' has no attribute {name!r}")
    return getattr(import_module("stylex.hub.loading" if name == "load" else "stylex.hub.families"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
