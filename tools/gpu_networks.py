"""ResNet-50, MobileNetV3-small and BERT-base with random weights, each as a list of layers that can
be written as a Paddle model or run by PyTorch, so that the two compute the very same thing."""

from __future__ import annotations

import json
import math
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass
class Layer:
    """An op of Paddle's. Its operands are the positions of earlier layers."""

    op: str
    operands: tuple[int, ...] = ()
    attributes: dict[str, Any] = field(default_factory=dict)
    array: NDArray[Any] | None = None  # A weight's values, or a sample of the input.


class Network:
    """The last layer is the output."""

    def __init__(self) -> None:
        self.layers: list[Layer] = []
        self.random = np.random.default_rng(0)

    def add(self, op: str, *operands: int, array: NDArray[Any] | None = None, **named: Any) -> int:
        self.layers.append(Layer(op, operands, named, array))
        return len(self.layers) - 1

    def weight(self, *shape: int, centre: float = 0, spread: float = 0.1) -> int:
        values = centre + spread * self.random.standard_normal(shape, np.float32)
        return self.add("weight", array=values)

    def conv(
        self, x: int, inputs: int, outputs: int, taps: int, stride: int = 1, groups: int = 1
    ) -> int:
        shape = outputs, inputs // groups, taps, taps
        weight = self.weight(*shape, spread=math.prod(shape[1:]) ** -0.5)
        return self.add(
            "conv2d", x, weight, strides=[stride] * 2, paddings=[taps // 2] * 2, groups=groups
        )

    def normed_conv(self, x: int, inputs: int, outputs: int, *window: int) -> int:
        statistics = [self.weight(outputs, centre=centre) for centre in (0, 1, 1, 0)]
        return self.add(
            "batch_norm", self.conv(x, inputs, outputs, *window), *statistics, is_test=True
        )

    def biased_conv(self, x: int, inputs: int, outputs: int) -> int:
        return self.add("add", self.conv(x, inputs, outputs, 1), self.weight(1, outputs, 1, 1))

    def linear(self, x: int, inputs: int, outputs: int) -> int:
        weight = self.weight(inputs, outputs, spread=inputs**-0.5)
        return self.add("linear", x, weight, self.weight(outputs))

    def layer_norm(self, x: int, width: int) -> int:
        scale, bias = self.weight(width, centre=1), self.weight(width)
        return self.add("layer_norm", x, scale, bias, begin_norm_axis=2)

    def image(self) -> int:
        return self.add("data", array=self.random.standard_normal((1, 3, 224, 224), np.float32))

    def pooled(self, x: int, keepdim: bool) -> int:
        return self.add("mean", x, axis=[2, 3], keepdim=keepdim)


def resnet50() -> Network:
    net = Network()
    x = net.add("relu", net.normed_conv(net.image(), 3, 64, 7, 2))
    x = net.add(
        "pool2d", x, kernel_size=[3, 3], strides=[2, 2], paddings=[1, 1], pooling_type="max"
    )
    inputs = 64
    for width, blocks, first_stride in ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)):
        for block in range(blocks):
            stride = first_stride if block == 0 else 1
            y = net.add("relu", net.normed_conv(x, inputs, width, 1))
            y = net.add("relu", net.normed_conv(y, width, width, 3, stride))
            y = net.normed_conv(y, width, 4 * width, 1)
            shortcut = net.normed_conv(x, inputs, 4 * width, 1, stride) if block == 0 else x
            x, inputs = net.add("relu", net.add("add", y, shortcut)), 4 * width
    net.linear(net.pooled(x, keepdim=False), inputs, 1000)
    return net


# Taps, width, outputs, the width of the gate or 0, activation, stride.
_MOBILENET_BLOCKS = (
    (3, 16, 16, 8, "relu", 2),
    (3, 72, 24, 0, "relu", 2),
    (3, 88, 24, 0, "relu", 1),
    (5, 96, 40, 24, "hardswish", 2),
    (5, 240, 40, 64, "hardswish", 1),
    (5, 240, 40, 64, "hardswish", 1),
    (5, 120, 48, 32, "hardswish", 1),
    (5, 144, 48, 40, "hardswish", 1),
    (5, 288, 96, 72, "hardswish", 2),
    (5, 576, 96, 144, "hardswish", 1),
    (5, 576, 96, 144, "hardswish", 1),
)


def mobilenetv3_small() -> Network:
    net = Network()
    x, inputs = net.add("hardswish", net.normed_conv(net.image(), 3, 16, 3, 2)), 16
    for taps, width, outputs, narrow, activation, stride in _MOBILENET_BLOCKS:
        y = x if width == inputs else net.add(activation, net.normed_conv(x, inputs, width, 1))
        y = net.add(activation, net.normed_conv(y, width, width, taps, stride, width))
        if narrow:
            gate = net.add("relu", net.biased_conv(net.pooled(y, keepdim=True), width, narrow))
            gate = net.add("hardsigmoid", net.biased_conv(gate, narrow, width), slope=1 / 6)
            y = net.add("multiply", y, gate)
        y = net.normed_conv(y, width, outputs, 1)
        x, inputs = net.add("add", x, y) if stride == 1 and inputs == outputs else y, outputs
    x = net.pooled(net.add("hardswish", net.normed_conv(x, inputs, 576, 1)), keepdim=False)
    net.linear(net.add("hardswish", net.linear(x, 576, 1024)), 1024, 1000)
    return net


def bert_base(tokens: int = 128, width: int = 768, heads: int = 12) -> Network:
    net = Network()
    ids = net.add("data", array=net.random.integers(0, 30522, (1, tokens)))
    x = net.add(
        "add", net.add("embedding", ids, net.weight(30522, width)), net.weight(tokens, width)
    )
    x = net.layer_norm(x, width)
    split, swap = [1, tokens, heads, width // heads], [0, 2, 1, 3]
    for _ in range(12):
        parts = [net.add("reshape", net.linear(x, width, width), shape=split) for _ in "qkv"]
        y = net.add(
            "attention",
            *(net.add("transpose", part, perm=swap) for part in parts),
            scale=split[3] ** -0.5,
        )
        y = net.add("reshape", net.add("transpose", y, perm=swap), shape=[1, tokens, width])
        x = net.layer_norm(net.add("add", x, net.linear(y, width, width)), width)
        y = net.linear(net.add("gelu", net.linear(x, width, 4 * width)), 4 * width, width)
        x = net.layer_norm(net.add("add", x, y), width)
    return net


NETWORKS = {"resnet50": resnet50, "mobilenetv3-small": mobilenetv3_small, "bert-base": bert_base}


class _Writer:
    """A PIR program in JSON. The types of results are only hints, so all have the same."""

    def __init__(self) -> None:
        self.ops: list[dict[str, Any]] = []
        self.weights: dict[str, NDArray[Any]] = {}

    def _result(self, array: NDArray[Any] | None = None) -> dict[str, Any]:
        dtype = "i64" if array is not None and array.dtype == np.int64 else "f32"
        dims = [-1] if array is None else list(array.shape)
        layout = {"#": "0.t_dtensor", "D": [{"#": f"0.t_{dtype}"}, dims, "NCHW", [], 0]}
        return {"%": len(self.ops) + 1, "TT": layout}

    def op(
        self, op: str, /, *operands: int, array: NDArray[Any] | None = None, **named: Any
    ) -> int:
        tags = {
            bool: "0.a_bool",
            int: "0.a_i64",
            float: "0.a_f64",
            str: "0.a_str",
            list: "1.a_intarray",
        }
        attributes = [
            {
                "N": name,
                "AT": {"#": "1.a_dtype" if name == "dtype" else tags[type(value)], "D": value},
            }
            for name, value in named.items()
        ]
        uses = [{"%": operand} for operand in operands]
        self.ops.append({"#": f"1.{op}", "I": uses, "O": [self._result(array)], "A": attributes})
        return len(self.ops)

    def layer(self, layer: Layer, *xs: int) -> int:
        array = layer.array
        if array is not None and layer.op == "data":
            return self.op(
                "data", array=array, name="x", shape=list(array.shape), dtype=array.dtype.name
            )
        if array is not None:
            self.weights[name := f"w{len(self.ops):05}"] = array
            self.ops.append({"#": "p", "A": [0, 1, 1, name], "O": self._result(array)})
            return len(self.ops)
        if layer.op == "linear":
            return self.op("add", self.op("matmul", *xs[:2]), xs[2])
        if layer.op == "attention":
            query = self.op("scale", xs[0], **layer.attributes)
            scores = self.op("matmul", query, xs[1], transpose_y=True)
            return self.op("matmul", self.op("softmax", scores), xs[2])
        return self.op(layer.op, *xs, **layer.attributes)


def _record(array: NDArray[Any]) -> bytes:
    """A float32 tensor in a .pdiparams file: a header, a protobuf message, and the values."""
    message = bytearray([0x08, 5])
    for extent in array.shape:
        digits = [extent >> shift & 0x7F for shift in range(0, max(extent.bit_length(), 1), 7)]
        message += bytes([0x10, *(digit | 0x80 for digit in digits[:-1]), digits[-1]])
    return struct.pack("<IQIi", 0, 0, 0, len(message)) + message + array.tobytes()


def to_paddle(network: Network) -> tuple[bytes, bytes]:
    """The contents of the program's file and of the weights'."""
    writer, values = _Writer(), list[int]()
    for layer in network.layers:
        values.append(writer.layer(layer, *(values[operand] for operand in layer.operands)))
    writer.op("fetch", values[-1], name="y", col=0)
    region = {"#": "region_0", "blocks": [{"#": "block_0", "args": [], "ops": writer.ops}]}
    header = {"magic": "pir", "version": 3, "trainable": False}
    program = json.dumps({"base_code": header, "program": {"regions": [region]}})
    return program.encode(), b"".join(map(_record, writer.weights.values()))


def to_torch(network: Network) -> Any:
    """A module that calls what torchvision's and Hugging Face's models do."""
    import torch
    import torch.nn.functional as F

    functions = {
        "add": torch.add,
        "attention": F.scaled_dot_product_attention,
        "batch_norm": lambda *xs, is_test: F.batch_norm(*xs),
        "conv2d": lambda x, w, strides, paddings, groups: F.conv2d(
            x, w, None, strides, paddings, 1, groups
        ),
        "embedding": F.embedding,
        "gelu": F.gelu,
        "hardsigmoid": lambda x, slope: F.hardsigmoid(x),
        "hardswish": F.hardswish,
        "layer_norm": lambda x, w, b, begin_norm_axis: F.layer_norm(x, w.shape, w, b),
        "linear": lambda x, w, b: F.linear(x, w.t(), b),
        "mean": lambda x, axis, keepdim: x.mean(axis, keepdim),
        "multiply": torch.mul,
        "pool2d": lambda x, kernel_size, strides, paddings, pooling_type: F.max_pool2d(
            x, kernel_size, strides, paddings
        ),
        "relu": F.relu,
        "reshape": lambda x, shape: x.reshape(shape),
        "transpose": lambda x, perm: x.permute(perm),
    }
    weights, graph, values = torch.nn.Module(), torch.fx.Graph(), list[Any]()
    tracer = torch.fx.proxy.GraphAppendingTracer(graph)
    for position, layer in enumerate(network.layers):
        if layer.op == "data":
            value = torch.fx.Proxy(graph.placeholder("x"), tracer)
        elif layer.op == "weight":
            weight = torch.nn.Parameter(torch.from_numpy(layer.array), requires_grad=False)
            weights.register_parameter(f"w{position}", weight)
            value = torch.fx.Proxy(graph.get_attr(f"w{position}"), tracer)
        else:
            value = functions[layer.op](*(values[i] for i in layer.operands), **layer.attributes)
        values.append(value)
    graph.output(values[-1].node)
    return torch.fx.GraphModule(weights, graph).eval()
