"""An ONNX graph's linear layers as products of 8-bit integers, with a scale for each token.

ONNX Runtime's `quantize_dynamic` has one scale for a whole batch, which makes a row depend on its neighbours. Its
`MatMulNBits` does not, but is slower than fp32 on an x86 processor without VNNI.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

_Run = Callable[[Path], list[np.ndarray]]

_ZERO = 128  # Inputs are unsigned, from 1 to 255.
_MIN_OUTPUTS = 32  # A narrower layer is a head: cheap, and the one whose errors show most.


def _integers(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A weight of (inputs, outputs) as integers, and each output's scale.

    Without VNNI, two neighbouring products are summed in 16 bits. So two neighbours of one sign stay within 128.
    """
    pairs = np.pad(weight, ((0, len(weight) % 2), (0, 0))).reshape(-1, 2, weight.shape[1])
    largest = np.maximum(np.abs(pairs.sum(axis=1)).max(axis=0), np.abs(weight).max(axis=0))
    scale = largest.clip(min=1e-12) / 127
    return (weight / scale).round().astype(np.int8), scale


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []
        self.layers: dict[str, list[onnx.NodeProto]] = defaultdict(list)  # By their input.
        for node in graph.node:
            weight = self.constants.get(node.input[1]) if node.op_type == "MatMul" else None
            if weight is not None and weight.ndim == 2 and weight.shape[1] >= _MIN_OUTPUTS:
                self.layers[node.input[0]].append(node)

    def add(self, operator: str, *inputs: Any, output: str | None = None, **attributes: Any) -> str:
        """Append a node. An input is a name, or an array that becomes a constant."""
        name = f"q8_{len(self.nodes)}"
        names = [x if isinstance(x, str) else f"{name}_{place}" for place, x in enumerate(inputs)]
        self.constants |= {key: np.asarray(x) for key, x in zip(names, inputs, strict=True) if not isinstance(x, str)}
        self.nodes.append(helper.make_node(operator, names, [output or name], name, **attributes))
        return output or name

    def quantize(self, name: str, sample: np.ndarray) -> None:
        """All layers that read `name`.

        A transformer has a few features that are large in every token, and would take up the integers' range. So each
        feature's mean moves into the bias, and the root of its spread into the weights, as in SmoothQuant.
        """
        weights = [self.constants[node.input[1]] for node in self.layers[name]]
        mean, spread = sample.mean(axis=0), sample.std(axis=0)
        smoothing = np.sqrt((spread + 0.1 * spread.mean() + 1e-6) / (np.hstack(weights).std(axis=1) + 1e-6))
        smoothed = self.add("Mul", self.add("Sub", name, mean), 1 / smoothing)
        largest = self.add("ReduceMax", self.add("Abs", smoothed), np.array([-1]))
        largest = self.add("Max", largest, np.float32(1e-6))
        integers = self.add("QuantizeLinear", self.add("Div", smoothed, largest), np.float32(1 / 127), np.uint8(_ZERO))
        for node, weight in zip(self.layers[name], weights, strict=True):
            whole, scale = _integers(weight * smoothing[:, None])
            arguments = integers, whole, np.float32(1 / 127), scale, np.uint8(_ZERO)
            product = self.add("MatMulIntegerToFloat", *arguments, domain="com.microsoft")
            self.add("Add", self.add("Mul", product, largest), mean @ weight, output=node.output[0])


def _sample(source: Path, names: list[str], run: _Run) -> dict[str, np.ndarray]:
    """The values of the named tensors. The probe lies beside `source`, where a large model has its weights."""
    probe, path = onnx.load(source, load_external_data=False), source.with_name("probe.onnx")
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    outputs = [output.name for output in probe.graph.output]
    onnx.save(probe, path)
    del probe
    found = dict(zip(outputs, run(path), strict=True))
    path.unlink()
    return found


def quantize(source: Path, target: Path, run: _Run) -> None:
    """`run` runs a model's file on real text, and gives each output as (tokens, features)."""
    model = onnx.load(source)
    graph, rewriter = model.graph, _Rewriter(model.graph)
    found = _sample(source, list(rewriter.layers), run)
    for node in graph.node:
        if node not in (layers := rewriter.layers.get(node.input[0] if node.input else "", [])):
            rewriter.nodes.append(node)
        elif node == layers[0]:
            rewriter.quantize(node.input[0], found[node.input[0]])
    used = {name for node in rewriter.nodes for name in node.input}
    constants = [numpy_helper.from_array(value, name) for name, value in rewriter.constants.items() if name in used]
    graph.CopyFrom(helper.make_graph(rewriter.nodes, graph.name, graph.input, graph.output, constants))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(model, target)
