"""The StyLEx tokenizer: any encoder's tokenizer behind one cleaning step."""

from typing import Any, NamedTuple

import numpy as np
from transformers import AutoTokenizer, BatchEncoding, TokenizersBackend

from .words_stylex import Unit, split_units


class _Aligned(NamedTuple):
    """A text's tokens, without special ones, and the unit that each belongs to."""

    units: list[Unit]
    ids: list[int]
    unit_of_token: np.ndarray


def _clean(units: list[Unit]) -> str:
    return "".join([unit.piece for unit in units])


def _unit_of_token(units: list[Unit], offsets: list[tuple[int, int]]) -> np.ndarray:
    """A token belongs to the unit of its first character, so that a word never loses its token to a mark after it."""
    ends = np.cumsum([len(unit.piece) for unit in units])
    return np.searchsorted(ends, [start for start, _ in offsets], side="right").clip(max=len(units) - 1)


class StylexTokenizer(TokenizersBackend):
    """Masks handles, links and addresses, names emoji, splits hashtags, and keeps a literal `</s>` as text.

    `offset_mapping` gives each token the span of its whole word in the text as it was passed.
    """

    # No `__init__`: defining one makes `from_pretrained` rebuild the backend from parts, and wrongly.
    model_input_names = ["input_ids", "attention_mask"]

    @classmethod
    def from_encoder_pretrained(cls, name_or_path: str, *, revision: str | None = None) -> "StylexTokenizer":
        """Wrap the tokenizer of a pretrained encoder."""
        base = AutoTokenizer.from_pretrained(name_or_path, revision=revision, trust_remote_code=False)
        return cls(
            tokenizer_object=base.backend_tokenizer,
            model_max_length=base.model_max_length,
            padding_side="right",
            split_special_tokens=True,
            **base.special_tokens_map,
        )

    def _encode_plus(self, text: Any, text_pair: Any = None, **kwargs: Any) -> BatchEncoding:  # type: ignore[override]
        if text_pair is not None:
            raise ValueError("StyLEx scores one text at a time. Pass a string or a list of strings, not a pair.")
        if kwargs.get("is_split_into_words"):
            raise ValueError("StyLEx finds words itself. Pass the words joined by spaces, and use offset_mapping.")
        single = isinstance(text, str)
        if not single and not (isinstance(text, (list, tuple)) and all(isinstance(item, str) for item in text)):
            raise TypeError("The tokenizer takes a string or a list of strings.")
        units = [split_units(item) for item in ([text] if single else text)]
        cleaned = [_clean(row) for row in units]
        encoded = super()._encode_plus(cleaned[0] if single else cleaned, **kwargs)
        if "offset_mapping" in encoded:
            self._restore_offsets(encoded, units)
        return encoded

    @staticmethod
    def _restore_offsets(encoded: BatchEncoding, units: list[list[Unit]]) -> None:
        encodings = encoded.encodings or []
        rows = []
        for encoding, sample in zip(
            encodings, encoded.get("overflow_to_sample_mapping", range(len(units))), strict=True
        ):
            row = units[int(sample)]
            owners = zip(_unit_of_token(row, encoding.offsets), encoding.special_tokens_mask, strict=True)
            rows.append([(0, 0) if special or not row else row[index][:2] for index, special in owners])
        offsets = encoded["offset_mapping"]
        if not isinstance(offsets, list):
            offsets[:] = offsets.new_tensor(rows) if hasattr(offsets, "new_tensor") else rows
        else:
            encoded["offset_mapping"] = rows if offsets and isinstance(offsets[0], list) else rows[0]

    def _align(self, texts: list[str]) -> list[_Aligned]:
        """Tokens by unit, for the pipeline and for training."""
        units = [split_units(text) for text in texts]
        backend = self.backend_tokenizer
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True
        encodings = backend.encode_batch([_clean(row) for row in units], add_special_tokens=False)
        return [
            _Aligned(row, found.ids, _unit_of_token(row, found.offsets))
            for row, found in zip(units, encodings, strict=True)
        ]

    def _frame(self) -> tuple[list[int], list[int]]:
        """The special tokens that stand before and after a text."""
        encoded = self("a", return_special_tokens_mask=True)
        ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
        return ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]


StylexTokenizer.register_for_auto_class()
