"""ONNX files of a model, and running one on ONNX Runtime.

For StyLEx that is the whole model. For CARI it is the encoder, which does most of the work.
"""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from transformers.modeling_outputs import BaseModelOutput

from ..files.atomic import atomic_folder
from ..modeling_stylex import StylexOutput
from .cache import cached_folder, weights_digest
from .quantizing import quantize

_INPUTS = ("input_ids", "attention_mask")
_CHECKED_SHAPES = ((1, 3), (3, 17), (5, 61))
_MAX_ERROR = {"model.onnx": 1e-3, "model_q8.onnx": 0.1}  # Root mean square, as a share of the outputs' own.

# The quantiser takes each feature's mean and spread from these.
_CALIBRATION = (
    "Thank you so much for the quick reply! Could you please send the new schedule to Maria by Friday?",
    "ugh my phone died again n i missed the bus lol, worst monday ever",
    "You are an idiot, and nobody here wants to read this disgusting garbage.",
    "The council approved a budget of $4.2 million for roads, schools and libraries in 2019.",
    "I'm so scared that something happened to her... she hasn't called since last night",
    "What a wonderful film: funny, warm and beautifully shot. We loved every minute :)",
    "idk why ppl keep buying these, the battery is crap and support never answers!!!",
    "I miss my dad. It's been three years, and it still hurts.",
    "Is the bug in the parser, or did the last update change how the config file is read?",
    "OMG they WON!! Best game I have ever seen #proud",
    "ok",
    "Stop. Just stop it.",
)


def _part(model: Any) -> tuple[Any, Any, list[str]]:
    """The module that ONNX replaces, its output class, and the outputs' names."""
    if model.config.model_type == "stylex":
        return model, StylexOutput, ["logits", "word_logits"]
    return model.encoder, BaseModelOutput, ["last_hidden_state"]


class _Traced(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.module, _, self.names = _part(model)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        output = self.module(input_ids=input_ids, attention_mask=attention_mask)
        return tuple(output[name] for name in self.names)


def _sample(tokenizer: Any, rows: int, length: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Real tokens, with padding in every row but the first."""
    text = "Thank you for the report. Sadly, the old van broke down again, and we are all very angry about it! " * 6
    ids = torch.tensor(tokenizer.backend_tokenizer.encode(text).ids)
    mask = (torch.arange(length) < length - torch.arange(rows)[:, None]).long()
    batch = ids[:length].repeat(rows, 1).masked_fill(mask == 0, tokenizer.pad_token_id)
    batch[torch.arange(rows), mask.sum(dim=1) - 1] = ids[-1]  # Without its end token, a BART's states are unstable.
    return batch, mask


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Leave the cores to torch between runs.
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, *inputs: torch.Tensor) -> list[torch.Tensor]:
    feed = {name: tensor.numpy() for name, tensor in zip(_INPUTS, inputs, strict=True)}
    return [torch.from_numpy(output) for output in session.run(None, feed)]


def _calibrate(tokenizer: Any, path: Path) -> list[Any]:
    """Each output as (tokens, features). The texts go one by one, so that none is padded."""
    session = _session(path)
    encoded = (tokenizer(text, return_tensors="pt") for text in _CALIBRATION)
    runs = [_run(session, *(inputs[name] for name in _INPUTS)) for inputs in encoded]
    return [torch.cat([output.flatten(0, -2) for output in outputs]).numpy() for outputs in zip(*runs, strict=True)]


def _check(path: Path, traced: _Traced, tokenizer: Any) -> None:
    session = _session(path)
    for shape in _CHECKED_SHAPES:
        ids, mask = _sample(tokenizer, *shape)
        for expected, found in zip(traced(ids, mask), _run(session, ids, mask), strict=True):
            real = mask.bool() if expected.ndim == 3 else slice(None)
            error = float((found - expected)[real].norm() / expected[real].norm())
            if not error <= _MAX_ERROR[path.name]:
                raise ValueError(
                    f"{path.name} differs from PyTorch by {error:.1%} at the shape {shape}. Use the torch backend."
                )


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter logs every step."""
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)


def _export(path: Path, traced: _Traced, tokenizer: Any) -> None:
    shape = {0: "batch", 1: "tokens"}
    try:
        program: Any = torch.onnx.export(
            traced,
            _sample(tokenizer, 2, 9),
            input_names=_INPUTS,
            output_names=traced.names,
            dynamic_shapes=(shape, shape),
            verbose=False,
        )
    except torch.onnx.OnnxExporterError as error:
        raise ValueError("PyTorch cannot export this model's encoder to ONNX. Use the torch backend.") from error
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # They hold stack traces, with the paths of this machine.
    program.save(path, external_data=False)


@torch.no_grad()
def write_onnx(folder: Path, model: Any, tokenizer: Any) -> None:
    """Write `model.onnx` in fp32 and `model_q8.onnx`, and check both against PyTorch on other shapes."""
    traced = _Traced(model).eval()
    with atomic_folder(folder) as temporary, _quiet():
        whole, small = (temporary / name for name in _MAX_ERROR)
        _export(whole, traced, tokenizer)
        quantize(whole, small, partial(_calibrate, tokenizer))
        for path in (whole, small):
            _check(path, traced, tokenizer)


def use_onnx(model: Any, tokenizer: Any) -> None:
    """Make `model` run on ONNX Runtime. Its first use exports it into the cache."""
    module, output_class, names = _part(model)
    code = [Path(__file__).with_name(name).read_bytes() for name in ("onnx_backend.py", "quantizing.py")]
    key = [weights_digest(module), module.config.to_json_string().encode(), *code]
    folder = cached_folder("onnx", key, lambda entry: write_onnx(entry, model, tokenizer))
    session = _session(folder / "model_q8.onnx")

    def forward(input_ids: torch.Tensor, attention_mask: torch.Tensor, **_: Any) -> Any:
        return output_class(**dict(zip(names, _run(session, input_ids, attention_mask), strict=True)))

    module.forward = forward
