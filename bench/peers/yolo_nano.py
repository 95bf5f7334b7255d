"""A network of the shape of YOLOv8n with random weights, which is enough to time a forward pass."""

import time
from typing import Any

import numpy as np
from peers.network import import_from_pypi, open_session

SIDE = 640


class _Graph:
    """Builds ONNX nodes. Each method takes and gives the name of a tensor."""

    def __init__(self) -> None:
        self.onnx = import_from_pypi("onnx")
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._channels = {"image": 3}
        self._random = np.random.default_rng(0)

    def _node(self, kind: str, inputs: list[str], channels: int, **attributes: object) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(kind, inputs, [name], **attributes))
        self._channels[name] = channels
        return name

    def _constant(self, values: object) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(values, "f4"), name))
        return name

    def conv(self, source: str, channels: int, size: int = 3, stride: int = 1) -> str:
        shape = (channels, self._channels[source], size, size)
        weights = self._random.normal(0, 1 / np.sqrt(np.prod(shape[1:])), shape)
        inputs = [source, self._constant(weights), self._constant(np.ones(channels))]
        sums = self._node("Conv", inputs, channels, pads=[size // 2] * 4, strides=[stride] * 2)
        return self._node("Mul", [sums, self._node("Sigmoid", [sums], channels)], channels)

    def concat(self, *parts: str) -> str:
        return self._node("Concat", [*parts], sum(self._channels[it] for it in parts), axis=1)

    def upsample(self, source: str) -> str:
        scales = self._constant([1, 1, 2, 2])
        return self._node("Resize", [source, "", scales], self._channels[source])

    def c2f(self, source: str, channels: int, blocks: int = 1, shortcut: bool = False) -> str:
        half = channels // 2
        parts = [self.conv(source, half, 1), self.conv(source, half, 1)]
        for _ in range(blocks):
            block = self.conv(self.conv(parts[-1], half), half)
            parts.append(self._node("Add", [parts[-1], block], half) if shortcut else block)
        return self.conv(self.concat(*parts), channels, 1)

    def sppf(self, source: str) -> str:
        parts = [self.conv(source, 128, 1)]
        for _ in range(3):
            parts.append(self._node("MaxPool", parts[-1:], 128, kernel_shape=[5, 5], pads=[2] * 4))
        return self.conv(self.concat(*parts), 256, 1)


def _model() -> bytes:
    graph = _Graph()
    stages = [graph.conv("image", 16, stride=2)]
    for channels, blocks in ((32, 1), (64, 2), (128, 2), (256, 1)):
        stages.append(graph.c2f(graph.conv(stages[-1], channels, stride=2), channels, blocks, True))
    top = graph.sppf(stages[4])
    middle = graph.c2f(graph.concat(graph.upsample(top), stages[3]), 128)
    levels = [graph.c2f(graph.concat(graph.upsample(middle), stages[2]), 64)]
    for lateral, channels in ((middle, 128), (top, 256)):
        halved = graph.conv(levels[-1], channels // 2, stride=2)
        levels.append(graph.c2f(graph.concat(halved, lateral), channels))
    heads = [
        graph.conv(graph.conv(graph.conv(level, 64), 64), outputs, 1)
        for level in levels
        for outputs in (64, 6)  # Boxes, and classes.
    ]
    helper, real = graph.onnx.helper, graph.onnx.TensorProto.FLOAT
    made = helper.make_graph(
        graph.nodes,
        "yolo",
        [helper.make_tensor_value_info("image", real, [1, 3, SIDE, SIDE])],
        [helper.make_tensor_value_info(head, real, None) for head in heads],
        graph.constants,
    )
    model = helper.make_model(made, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    return bytes(model.SerializeToString())


def forward_pass_seconds() -> float:
    """The least processor time of several, at 640 by 640 pixels."""
    session, image = open_session(_model()), np.ones((1, 3, SIDE, SIDE), "f4")
    times = []
    for _ in range(10):
        start = time.process_time()
        session.run(None, {"image": image})
        times.append(time.process_time() - start)
    return min(times)
