"""The CARI tokenizer. It holds the rules and injects them, so that a plain `generate` works."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from transformers import AutoTokenizer, BatchEncoding, TokenizersBackend
from transformers.tokenization_utils_base import TruncationStrategy
from transformers.utils import PaddingStrategy

from .injection_cari import METHODS, inject
from .rules_cari import Proposal, Rules

_MAX_INPUT_TOKENS = 512


class CariTokenizer(TokenizersBackend):
    """Encodes a sentence with its rules' proposals. `text_target` is encoded without them.

    Where the proposals overflow `max_length`, the last ones are dropped. The sentence is never cut.
    """

    # No `__init__`: defining one makes `from_pretrained` rebuild the backend from parts, and wrongly.
    model_input_names = ["input_ids", "attention_mask"]
    _encoding_target = False

    @classmethod
    def from_base_pretrained(
        cls,
        name_or_path: str,
        *,
        rule_tables: Mapping[str, Mapping[str, str]],
        spelling_words: str,
        user_rules: Mapping[str, Sequence[str]] | None = None,
        injection: str = "cari",
        context_window: int = 2,
        revision: str | None = None,
    ) -> "CariTokenizer":
        """Wrap a BART's or a BERT's tokenizer. The rules and settings are saved in `tokenizer_config.json`."""
        if injection not in METHODS:
            raise ValueError(f"There is no injection method {injection!r}. Choose from {', '.join(METHODS)}.")
        base = AutoTokenizer.from_pretrained(name_or_path, revision=revision, trust_remote_code=False)
        return cls(
            tokenizer_object=base.backend_tokenizer,
            model_max_length=min(base.model_max_length, _MAX_INPUT_TOKENS),
            split_special_tokens=True,
            injection=injection,
            context_window=context_window,
            rule_tables=rule_tables,
            spelling_words=spelling_words,
            user_rules=user_rules or {},
            **base.special_tokens_map,
        )

    @cached_property
    def _rules(self) -> Rules:
        return Rules(*(self.init_kwargs[key] for key in ("rule_tables", "spelling_words", "user_rules")))

    def _add_user_rules(self, rules: Mapping[str, Sequence[str]]) -> None:
        self.init_kwargs["user_rules"] = {**self.init_kwargs["user_rules"], **rules}
        self.__dict__.pop("_rules", None)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in self.__dict__.items() if key != "_rules"}

    def _switch_to_input_mode(self) -> None:
        self._encoding_target = False

    def _switch_to_target_mode(self) -> None:
        self._encoding_target = True

    def _input_ids(self, text: str, proposals: Sequence[Proposal], max_length: int | None = None) -> list[int]:
        """Separators are joined as ids, so that one which a user wrote stays text."""
        first, *rest = inject(text, proposals, self.init_kwargs["injection"], self.init_kwargs["context_window"])
        backend = self.backend_tokenizer
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True
        ids = [self.cls_token_id, *backend.encode(first, add_special_tokens=False).ids, self.sep_token_id]
        for segment in rest:
            more = backend.encode(" " + segment, add_special_tokens=False).ids
            if len(ids) + len(more) >= (max_length or self.model_max_length):
                break
            ids += [*more, self.sep_token_id]
        return ids

    def _encode_plus(self, text: Any, text_pair: Any = None, **kwargs: Any) -> BatchEncoding:  # type: ignore[override]
        if self._encoding_target or not kwargs.get("add_special_tokens", True):
            try:
                return super()._encode_plus(text, text_pair, **kwargs)
            except Exception:
                self._switch_to_input_mode()
                raise
        single = isinstance(text, str)
        texts = [text] if single else text
        if text_pair is not None or not all(isinstance(item, str) for item in texts):
            raise TypeError("The CARI tokenizer takes a string or a list of strings.")
        for option in ("is_split_into_words", "return_offsets_mapping", "return_overflowing_tokens"):
            if kwargs.get(option):
                raise ValueError(f"The CARI tokenizer adds text to its input, so it has no {option}. Leave it out.")
        truncate = kwargs.get("truncation_strategy") not in (None, TruncationStrategy.DO_NOT_TRUNCATE)
        limit = kwargs.get("max_length")
        rows = [self._input_ids(item, self._rules.propose(item), limit) for item in texts]
        if truncate and limit and any(len(row) > limit for row in rows):
            raise ValueError(
                f"A sentence alone has over {limit} tokens, and is not cut. "
                "The formality-rewrite pipeline (stylex.load) rewrites text of any length, sentence by sentence."
            )
        tensors = kwargs.get("return_tensors")
        ids: Any = rows[0] if single and not tensors else rows
        return self.pad(
            {"input_ids": ids},
            padding=kwargs.get("padding_strategy", PaddingStrategy.DO_NOT_PAD),
            max_length=limit,
            return_tensors=tensors,
            pad_to_multiple_of=kwargs.get("pad_to_multiple_of"),
            padding_side=kwargs.get("padding_side"),
            return_attention_mask=kwargs.get("return_attention_mask"),
        )


CariTokenizer.register_for_auto_class()
