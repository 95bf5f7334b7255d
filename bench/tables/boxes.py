"""The tables of detectors that learn from boxes in docs/benchmarks/detection.md."""

from collections.abc import Iterator
from statistics import harmonic_mean

from harness.bocage import Database
from harness.boxes import Scenes, read_truth
from harness.context import Bench
from harness.images import read_grey
from harness.markdown import header, row, times
from harness.scores import DetectionScore, score_detection
from peers.hog_detector import HogDetector
from peers.yolo_nano import forward_pass_seconds
from tasks.harder_scenes import tiled


def _cells(score: DetectionScore, training_seconds: float, scene_seconds: float) -> list[str]:
    return [
        f"{score.mean_average_precision:.3f}",
        f"{harmonic_mean([score.precision, score.recall]):.2f}",
        f"{training_seconds:.0f}",
        f"{1000 * scene_seconds:.0f}",
    ]


def _large_scenes(bench: Bench, database: Database, truth: Scenes) -> Iterator[str]:
    yield header("scenes", "megapixels", "mAP", "ms a megapixel", "peak MB")
    for across in bench.sized([1, 3, 7], [1, 2]):
        large = tiled(bench, truth, across)
        files = list(large)
        score = score_detection(large, database.detect(files)[0])
        outcome, megapixels = database.ask("detect", files), read_grey(files[0]).size / 1e6
        yield row(
            f"{across} by {across}",
            f"{megapixels:.1f}",
            f"{score.mean_average_precision:.3f}",
            f"{1000 * outcome.cpu_seconds / megapixels / len(files):.0f}",
            f"{outcome.peak_mb:.0f}",
        )


def boxes(bench: Bench) -> Iterator[str]:
    """Detectors learned from boxes, against dlib's and a YOLO-nano's forward pass"""
    figures = ("F1", "training, s", "ms a scene")
    yield header("set", "mAP", *figures, "dlib's mAP", *figures, "YOLO's time / ours")
    for name in ("blood", "cards", "chess", "circuits"):
        scenes = bench.sets.images(f"boxes/{name}/test")
        table = bench.sets.file(f"boxes/{name}/truth.csv")
        truth, database = read_truth(table, scenes), Database(bench)
        training = database.train([], table.parent / "train")
        score = score_detection(truth, database.detect(scenes)[0])
        seconds = database.ask("detect", scenes).cpu_seconds / len(scenes)
        yolo_seconds = forward_pass_seconds()
        peer = HogDetector(bench, database.scenes())
        theirs, peer_seconds = peer.detect(scenes)
        peer_score = score_detection(truth, theirs, threshold=0)
        yield row(
            name,
            *_cells(score, training.cpu_seconds, seconds),
            *_cells(peer_score, peer.training_seconds, peer_seconds / len(scenes)),
            times(yolo_seconds / seconds),
        )
    yield f"\nThe scenes of `{name}`, tiled:\n"
    yield from _large_scenes(bench, database, truth)
