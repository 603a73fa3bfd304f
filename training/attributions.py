"""Word scores from Captum's integrated gradients."""

from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients

from .style_features import overlaps


def integrated_gradients(
    model: Any, tokenizer: Any, text: str, spans: list[tuple[int, int]], style: int, steps: int = 20
) -> list[float]:
    """How much each span of `text` adds to the style's logit, against a text of padding tokens."""
    ((units, ids, unit_of_token),) = tokenizer._align([text])
    before, after = tokenizer._frame()
    rows = [before + tokens + after for tokens in (ids, [tokenizer.pad_token_id] * len(ids))]
    embeddings, baseline = model.get_input_embeddings()(torch.tensor(rows, device=model.device)).detach().split(1)
    attributions = IntegratedGradients(lambda inputs: model(inputs_embeds=inputs).logits).attribute(
        embeddings, baseline, target=style, n_steps=steps, internal_batch_size=max(1, 2048 // len(rows[0]))
    )
    tokens = attributions[0].sum(dim=-1)[len(before) : len(before) + len(ids)].detach().cpu().numpy()
    sums = np.bincount(unit_of_token, weights=tokens, minlength=len(units))
    return (overlaps(spans, units) @ sums).tolist()
