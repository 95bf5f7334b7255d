"""A pretrained network in ONNX Runtime on one thread: by default MobileNetV2, from ImageNet."""

import importlib
import json
import os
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
MODEL_FILES = {"mobilenet-v2": "model.onnx", "dinov2-small": "onnx/model_quantized.onnx"}


def import_from_pypi(name: str) -> ModuleType:
    """Installs it here, so that the tables without such a peer need nothing from PyPI."""
    install = ["pip", "install", "--quiet", "--requirement", f"{ROOT}/bench/requirements.txt"]
    subprocess.run([sys.executable, "-m", *install], stdout=sys.stderr, check=True)
    importlib.invalidate_caches()
    return importlib.import_module(name)


def _import_runtime() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return import_from_pypi("onnxruntime")


def runtime_library() -> Path:
    return next(Path(_import_runtime().__path__[0]).glob("capi/libonnxruntime.so*"))


def open_session(model: Path | bytes) -> Any:
    onnxruntime = _import_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


def _unit(vector: Array) -> Array:
    return vector / float(np.linalg.norm(vector))


class Network:
    def __init__(self, sets: Sets, name: str = "mobilenet-v2") -> None:
        self.folder = sets.root / name
        self._session = open_session(sets.file(f"{name}/{MODEL_FILES[name]}"))
        config = json.loads(sets.file(f"{name}/preprocessor_config.json").read_text())
        self._mean, self._deviation = (
            255 * np.array(config[key], np.float32) for key in ("image_mean", "image_std")
        )
        output = self._run(np.zeros((SIDE, SIDE, 3)))
        self.has_tokens = output.ndim == 2
        self.stride = SIDE // (round(len(output) ** 0.5) if self.has_tokens else output.shape[1])

    def embed(self, file: Path) -> Array:
        """The mean of the last layer, with any class token, of unit length."""
        with Image.open(file) as image:
            image.draft("RGB", (SIDE, SIDE))
            small = image.convert("RGB").resize((SIDE, SIDE), Image.BILINEAR)
        output = self._run(np.asarray(small))
        if not self.has_tokens:
            return _unit(output.mean(axis=(1, 2)))
        return _unit(np.concatenate([_unit(output[0]), _unit(output[1:].mean(axis=0))]))

    def feature_map(self, rgb: Array) -> Array:
        """The last layer, by row, column and channel."""
        output = self._run(rgb)
        if self.has_tokens:
            return output[1:].reshape(len(rgb) // self.stride, -1, output.shape[1])
        return output.transpose(1, 2, 0)

    def _run(self, rgb: Array) -> Array:
        batch = ((rgb.astype(np.float32) - self._mean) / self._deviation).transpose(2, 0, 1)[None]
        return np.asarray(self._session.run(["last_hidden_state"], {"pixel_values": batch})[0][0])
