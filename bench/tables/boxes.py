"""The table of detectors that learn from boxes in docs/benchmarks/detection.md."""

from collections.abc import Iterator

from harness.bocage import Database
from harness.boxes import read_truth
from harness.context import Bench
from harness.markdown import header, percent, row, times
from harness.scores import score_detection
from peers.yolo_nano import forward_pass_seconds


def boxes(bench: Bench) -> Iterator[str]:
    """Detectors learned from boxes, and their time against a YOLO-nano's forward pass"""
    figures = ("mAP", "its estimate", "precision %", "recall %", "training, s", "ms a scene")
    yield header("set", *figures, "YOLO's time / ours")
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
            f"{training.last['detector']['estimate']['map50']:.3f}",
            percent(score.precision),
            percent(score.recall),
            f"{training.cpu_seconds:.0f}",
            f"{1000 * seconds:.0f}",
            times(yolo_seconds / seconds),
        )
