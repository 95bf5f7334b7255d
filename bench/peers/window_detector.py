"""A linear classifier of sliding windows on the network's last feature map.

It learns from the same input as Bocage: views of objects on white, which it pastes on photos.
"""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from harness.boxes import Box, Found, suppress_non_maxima
from harness.images import Array, Rng, read, resize
from harness.sets import label_of
from peers.network import Network
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from tasks.pasting import cropped, filled, paste, turned

WIDTH, HEIGHT = 640, 480
SIDES = (80, 115, 165, 240)
# A window is pooled over a grid whose outer cells lie around it, and so show where an object ends.
GRID = np.array([-0.3, 0, 1 / 3, 2 / 3, 1, 1.3])
GRID_CHANNELS = 64
BACKGROUND = ""
# Windows that a training scene gives, by the range of their overlap with its objects.
QUOTAS = {(0, 0.1): 16, (0.1, 0.4): 24, (0.6, 1): 10}


def _spans(length: int) -> list[tuple[float, float]]:
    """The start and size of windows along one axis."""
    return [(start, side) for side in SIDES for start in range(0, length - side + 1, side // 4)]


# Every pair of a vertical and a horizontal span.
WINDOWS = [Box(x, y, w, h) for (y, h), (x, w) in product(_spans(HEIGHT), _spans(WIDTH))]


def _shares(length: int, cells: int, grid: Array) -> Array:
    """By span and cell of the grid, the share that each of the map's cells has in it."""
    edges = np.array([start + side * grid for start, side in _spans(length)]) * cells / length
    covered = np.clip(edges[..., None] - np.arange(cells), 0, 1)
    return np.asarray(np.diff(covered, axis=1) / np.diff(edges)[..., None], np.float32)


def _pool(feature_map: Array, grid: Array) -> Array:
    """For each window, the means in the grid's cells, as one vector of unit length."""
    rows, columns, _ = feature_map.shape
    down, across = _shares(HEIGHT, rows, grid), _shares(WIDTH, columns, grid)
    means = np.einsum("aiy,bjx,yxc->abijc", down, across, feature_map, optimize=True)
    return np.asarray(normalize(means.reshape(len(WINDOWS), -1)))


def _cut_out(file: Path) -> tuple[Array, Array]:
    view = read(file)
    return cropped(view, filled(view.min(axis=2) < 250))


def _relit(view: Array, rng: Rng) -> Array:
    colour = cv2.cvtColor(view, cv2.COLOR_BGR2HSV) * [1, rng.uniform(0.6, 1.5), 1]
    levels = cv2.cvtColor(colour.clip(0, 255).astype(np.uint8), cv2.COLOR_HSV2BGR) / 255
    gains = rng.uniform(0.6, 1.2) * rng.uniform(0.9, 1.1, 3)
    lit = 255 * gains * levels ** rng.uniform(0.7, 1.8) + rng.normal(0, 5, view.shape)
    return np.asarray(lit.clip(0, 255), np.uint8)


def _scenes(
    views: list[Path], photos: list[Path], count: int
) -> Iterator[tuple[Array, list[Found]]]:
    """Four photos each, for clutter, with an object in each half."""
    rng, cutouts = np.random.default_rng(0), [_cut_out(file) for file in views]
    for _ in range(count):
        tiles = [
            resize(read(photos[i]), WIDTH // 2, HEIGHT // 2) for i in rng.choice(len(photos), 4)
        ]
        canvas, objects = np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])]), []
        for left, i in zip((0, WIDTH // 2), rng.integers(len(views), size=2)):
            view, mask = cutouts[i]
            degrees = rng.normal(0, 10) + 90 * rng.choice(4, p=[0.7, 0.1, 0.1, 0.1])
            view, mask = turned(
                view, mask, degrees, rng.uniform(180, 315) / math.hypot(*mask.shape)
            )
            x = left + rng.integers(WIDTH // 2 - mask.shape[1])
            y = rng.integers(HEIGHT - mask.shape[0])
            box = paste(canvas, _relit(view, rng), mask, x, y)
            objects.append(Found(1, label_of(views[i]), box))
        yield canvas, objects


class WindowDetector:
    def __init__(
        self, network: Network, views: list[Path], photos: list[Path], scenes: int
    ) -> None:
        self._network = network
        training = [
            (self._map(scene), objects) for scene, objects in _scenes(views, photos, scenes)
        ]
        cells = np.concatenate([it.reshape(-1, it.shape[2]) for it, _ in training[:20]])
        self._pca = PCA(GRID_CHANNELS, random_state=0).fit(cells)
        rng, vectors, labels = np.random.default_rng(0), [], []
        for feature_map, objects in training:
            overlaps = np.array([[it.box.iou(window) for it in objects] for window in WINDOWS])
            best, pooled = overlaps.max(axis=1), self._describe(feature_map)
            for (low, high), quota in QUOTAS.items():
                chosen = rng.permutation(np.flatnonzero((low <= best) & (best <= high)))[:quota]
                vectors.append(pooled[chosen])
                labels += [
                    objects[overlaps[i].argmax()].label if low > 0.5 else BACKGROUND for i in chosen
                ]
        self._head = LogisticRegression(C=10, max_iter=300).fit(np.concatenate(vectors), labels)

    def detect(self, file: Path) -> list[Found]:
        scene = read(file)
        scale = np.tile([scene.shape[1] / WIDTH, scene.shape[0] / HEIGHT], 2)
        odds = self._head.predict_proba(self._describe(self._map(resize(scene, WIDTH, HEIGHT))))
        found = []
        for label, column in zip(self._head.classes_, odds.T):
            if label != BACKGROUND:
                best = [Found(column[i], label, WINDOWS[i]) for i in np.argsort(-column)[:50]]
                for one in suppress_non_maxima(best):
                    # Box voting: the windows that agree with it refine its box.
                    weights, _, boxes = zip(*(it for it in best if it.matches(one)))
                    found.append(one._replace(box=Box(*scale * np.average(boxes, 0, weights))))
        return found

    def _map(self, scene: Array) -> Array:
        """Of 20 by 15 cells, whatever the network's stride."""
        stride = self._network.stride
        cells = self._network.feature_map(resize(scene, 20 * stride, 15 * stride)[..., ::-1])
        return cells if self._network.has_tokens else np.sqrt(cells)

    def _describe(self, feature_map: Array) -> Array:
        """A window's mean of all channels says what it shows, and a grid of a few says where."""
        centred = feature_map - self._pca.mean_
        whole = _pool(centred, np.array([0, 1]))
        return np.hstack([whole, _pool(centred @ self._pca.components_.T, GRID)])
