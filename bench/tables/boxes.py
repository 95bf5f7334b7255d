"""The table of detectors that learn from boxes in docs/benchmarks/detection.md."""

from collections.abc import Iterator
from statistics import harmonic_mean

from harness.bocage import Database
from harness.boxes import read_truth
from harness.context import Bench
from harness.markdown import header, row, times
from harness.scores import score_detection
from peers.yolo_nano import forward_pass_seconds


def boxes(bench: Bench) -> Iterator[str]:
    """Detectors learned from boxes, and their time against a YOLO-nano's forward pass"""
    yield header("set", "mAP", "F1", "training, s", "ms a scene", "YOLO's time / ours")
    yolo_seconds = forward_pass_seconds()
    for name in ("blood", "cards", "chess", "circuits"):
        scenes = bench.sets.images(f"boxes/{name}/test")
        table = bench.sets.file(f"boxes/{name}/truth.csv")
        database = Database(bench)
        training = database.train([], table.parent / "train")
        score = score_detection(read_truth(table, scenes), database.detect(scenes)[0])
        seconds = database.ask("detect", scenes).cpu_seconds / len(scenes)
        yield row(
            name,
            f"{score.mean_average_precision:.3f}",
            f"{harmonic_mean([score.precision, score.recall]):.2f}",
            f"{training.cpu_seconds:.0f}",
            f"{1000 * seconds:.0f}",
            times(yolo_seconds / seconds),
        )
