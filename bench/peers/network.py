"""MobileNetV2, trained on ImageNet, in ONNX Runtime on one thread."""

import importlib
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from harness.context import ROOT
from harness.images import Array
from harness.sets import Sets
from PIL import Image

SIDE = 224


def import_from_pypi(name: str) -> ModuleType:
    """Installs it here, so that the tables without such a peer need nothing from PyPI."""
    install = ["pip", "install", "--quiet", "--requirement", f"{ROOT}/bench/requirements.txt"]
    subprocess.run([sys.executable, "-m", *install], stdout=sys.stderr, check=True)
    importlib.invalidate_caches()
    return importlib.import_module(name)


def open_session(model: Path | bytes) -> Any:
    onnxruntime = import_from_pypi("onnxruntime")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class Network:
    def __init__(self, sets: Sets) -> None:
        self._session = open_session(sets.file("mobilenet-v2/model.onnx"))

    def embed(self, file: Path) -> Array:
        """The pooled features, of unit length."""
        with Image.open(file) as image:
            image.draft("RGB", (SIDE, SIDE))
            small = image.convert("RGB").resize((SIDE, SIDE), Image.BILINEAR)
        vector = self._run("pooler_output", np.asarray(small))
        return vector / float(np.linalg.norm(vector))

    def feature_map(self, rgb: Array) -> Array:
        """The last layer, by row, column and channel."""
        return self._run("last_hidden_state", rgb).transpose(1, 2, 0)

    def _run(self, output: str, rgb: Array) -> Array:
        batch = (rgb.astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[None]
        return np.asarray(self._session.run([output], {"pixel_values": batch})[0][0])
