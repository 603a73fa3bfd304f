"""Greedy decoding for a BART, made fast by the fact that most of the output copies the input.

Each pass checks a draft of the next tokens, taken from the rules' rewrite and the input, and keeps those that greedy
decoding would have chosen. transformers' assisted generation does the same for one row at a time; here each row of a
batch moves at its own pace, and leaves the batch when it ends.

The result is `generate`'s, except that a row can take a rare token only from its own words. The guards would refuse
most others, and the whole vocabulary costs nearly as much as the decoder's layers.
"""

from typing import Any

import regex
import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from .common_cari import token_batches
from .guards_cari import FUNCTION_WORDS, PRONOUNS, WORD_FORMS

# With this many tokens a pass, a CPU is busy computing and no longer waits for the weights, so wrong drafts cost time.
_PASS_TOKENS = 128
_MIN_DRAFT, _MAX_DRAFT = 2, 7
_ENCODER_TOKENS = 512
_COMMON_TOKENS = 8000  # A vocabulary lists its most frequent tokens first.
# At the very start of a text, with no space before them, most of these are rare tokens.
_OPENERS = {word.title() for word in (*FUNCTION_WORDS, *PRONOUNS, "can", "could", "not", "no", "any", "if")}
_PLAIN_SETTINGS = {"max_length", "decoder_start_token_id", "eos_token_id", "pad_token_id", "transformers_version"}


def can_draft(model: Any) -> bool:
    """Whether `generate` would decode this model greedily, with nothing that changes its logits."""
    settings = model.generation_config.to_diff_dict()
    greedy = settings.pop("num_beams", 1) == 1
    return model.config.decoder.model_type == "bart" and greedy and settings.keys() <= _PLAIN_SETTINGS


def _draft(row: list[int], output: list[int], size: int) -> list[int]:
    """What follows in the input where it best matches the end of the output. Of equal matches, the nearest."""

    def fit(place: int) -> tuple[int, int]:
        length = 0
        while length < min(4, place + 1, len(output)) and row[place - length] == output[-1 - length]:
            length += 1
        return length, -abs(place + 2 - len(output))

    matches = (place for place, token in enumerate(row) if token == output[-1])
    place = max(matches, key=fit, default=min(len(output) - 2, len(row) - 1))
    return (row[place + 1 :] + row[-1:] * size)[:size]


def _own_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    """These tokens, those of their words in another case or form, and those that grammar may add."""
    text = " ".join(tokenizer.decode(ids).replace(tokenizer.cls_token, " ").split(tokenizer.sep_token))
    words = set(regex.findall(r"\p{L}++", text))
    stems = {stem for word in map(str.lower, words) for stem in (word, regex.sub(r"(?:e?[sd]|e|ing)$", "", word))}
    inflected = {stem + ending for stem in stems if len(stem) > 2 for ending in ("", "e", "s", "es", "ed", "ing", "ly")}
    inflected |= {form for stem in stems for form in WORD_FORMS.get(stem, ())}
    forms = {form for word in words for form in (word, word.lower(), word.title(), word.upper())} | _OPENERS
    for mark in set(regex.findall(r"[^\w\s]", text)):  # Neighbouring marks are often one token.
        forms |= {mark, *(mark + stop for stop in ".,?!;:"), *(stop + mark for stop in ".,?!")}
    # Each with a space before it, and without.
    return [*ids, *tokenizer.backend_tokenizer.encode(" ".join(["", *forms, *inflected]) + "\n".join(["", *forms])).ids]


class _Decoder:
    """BART's decoder layers, over a cache in which every row has a length of its own."""

    def __init__(self, model: Any, rows: list[list[int]], own_tokens: list[list[int]], max_length: int) -> None:
        self._decoder, self._head = model.decoder.model.decoder, model.decoder.lm_head.weight
        self._heads = model.config.decoder.decoder_attention_heads
        self._lengths = [len(row) for row in rows]
        # Token 0 is common, and so pads the lists of rare ones.
        self._rare = self._pad([[0, *sorted({x for x in own if x >= _COMMON_TOKENS})] for own in own_tokens], 0)
        self._rare_head = self._head[self._rare]
        self._caches = [
            [
                self._head.new_zeros(len(rows), self._heads, length, self._head.shape[1] // self._heads)
                for length in 2 * [max_length + _MAX_DRAFT] + 2 * [max(self._lengths)]
            ]
            for _ in self._decoder.layers
        ]
        # Small batches have little padding. A GPU prefers large ones.
        for batch in token_batches(self._lengths, _ENCODER_TOKENS * (1 if self._head.is_cpu else 32)):
            ids = self._pad([rows[index] for index in batch], model.generation_config.pad_token_id)
            mask = self._mask([self._lengths[index] for index in batch])
            encoded = model.encoder(input_ids=ids, attention_mask=mask.long())[0]
            for layer, (_, _, keys, values) in zip(self._decoder.layers, self._caches, strict=True):
                keys[batch, :, : ids.shape[1]] = self._split(layer.encoder_attn.k_proj(encoded))
                values[batch, :, : ids.shape[1]] = self._split(layer.encoder_attn.v_proj(encoded))

    def _pad(self, rows: list[list[int]], padding: int) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, padding).to(self._head.device)

    def _mask(self, lengths: list[int]) -> torch.Tensor:
        return (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(self._head.device)

    def _split(self, states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(-1, (self._heads, -1)).transpose(1, 2).to(self._head.dtype)

    def _attend(self, attention: Any, states: torch.Tensor, mask: torch.Tensor, *cache: torch.Tensor) -> torch.Tensor:
        keys, values = (tensor[: len(states), :, : mask.shape[-1]] for tensor in cache)
        attended = scaled_dot_product_attention(self._split(attention.q_proj(states)), keys, values, mask)
        return attention.out_proj(attended.transpose(1, 2).flatten(2))

    def remove(self, place: int) -> None:
        """The last row takes this one's place."""
        last = len(self._lengths) - 1
        stores: list[Any] = [self._lengths, self._rare, self._rare_head, *(x for cache in self._caches for x in cache)]
        for store in stores if place < last else ():
            store[place] = store[last]
        self._lengths.pop()

    def next_tokens(self, tokens: list[list[int]], starts: list[int]) -> list[list[int]]:
        """The greedy choice after each of `tokens`, which stand from `starts` on and overwrite the cache there."""
        decoder, device = self._decoder, self._head.device
        ids = torch.tensor(tokens, device=device)
        positions = torch.tensor(starts, device=device)[:, None] + torch.arange(ids.shape[1], device=device)
        table = decoder.embed_positions
        placed = table.weight[(positions + table.offset).clamp(max=len(table.weight) - 1)]
        states = decoder.layernorm_embedding(decoder.embed_tokens(ids) + placed)
        causal = (torch.arange(max(starts) + ids.shape[1], device=device) <= positions[..., None])[:, None]
        source_mask = self._mask(self._lengths)[:, None, None]
        for layer, (keys, values, *source) in zip(decoder.layers, self._caches, strict=True):
            for cache, project in ((keys, layer.self_attn.k_proj), (values, layer.self_attn.v_proj)):
                new = self._split(project(states))
                cache.scatter_(2, positions[:, None, :, None].expand_as(new), new)
            states = layer.self_attn_layer_norm(states + self._attend(layer.self_attn, states, causal, keys, values))
            crossed = self._attend(layer.encoder_attn, states, source_mask, *source)
            states = layer.encoder_attn_layer_norm(states + crossed)
            states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
        return self._choose(states).tolist()

    def _choose(self, states: torch.Tensor) -> torch.Tensor:
        common = (states @ self._head[:_COMMON_TOKENS].T).max(dim=-1)
        rare = (states @ self._rare_head[: len(states)].mT).max(dim=-1)
        return torch.where(rare.values > common.values, self._rare.gather(1, rare.indices), common.indices)


def draft_and_verify(
    model: Any, tokenizer: Any, rows: list[list[int]], limits: list[int], guesses: list[list[int]]
) -> list[list[int]]:
    """Each row's output ids, from the decoder's start token to its end token or to the row's limit.

    Drafts come from each row's guess at its output, and from its input.
    """
    config = model.generation_config
    sources = [guess + row for guess, row in zip(guesses, rows, strict=True)]
    decoder = _Decoder(model, rows, [_own_tokens(tokenizer, source) for source in sources], max(limits))
    outputs, active = [[config.decoder_start_token_id] for _ in rows], list(range(len(rows)))
    while active:
        size = min(_MAX_DRAFT, max(_MIN_DRAFT, _PASS_TOKENS // len(active) - 1))
        drafts = [_draft(sources[index], outputs[index], size) for index in active]
        tokens = [[outputs[index][-1], *draft] for index, draft in zip(active, drafts, strict=True)]
        choices = decoder.next_tokens(tokens, [len(outputs[index]) - 1 for index in active])
        for place, index in reversed(list(enumerate(active))):
            for token, drafted in zip(choices[place], [*drafts[place], None], strict=True):
                outputs[index].append(token)
                if token == config.eos_token_id or len(outputs[index]) >= limits[index]:
                    decoder.remove(place)
                    active[place] = active[-1]
                    active.pop()
                    break
                if token != drafted:
                    break
    return outputs
