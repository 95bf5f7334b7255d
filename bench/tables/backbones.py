"""The tables of docs/benchmarks/backbones.md, for each backbone that DATA has."""

import os
import time
from collections.abc import Iterator
from functools import cache

import numpy as np
from harness.bocage import Database
from harness.boxes import Scenes, read_truth
from harness.context import Bench
from harness.markdown import header, percent, row, times
from harness.scores import score_detection, score_retrieval
from harness.sets import MissingSet, label_of
from peers.classifiers import linear_head
from peers.descriptors import describe, rankings
from peers.network import MODEL_FILES, Network, runtime_library
from peers.window_detector import WindowDetector
from tables.photos import SETS
from tasks.classes import Split


def _networks(bench: Bench) -> Iterator[Network]:
    names = [name for name in MODEL_FILES if (bench.sets.root / name).is_dir()]
    if not names:
        raise MissingSet(bench.sets.root / "dinov2-small")
    os.environ["BOCAGE_ONNXRUNTIME"] = str(runtime_library())  # So that times compare.
    return (Network(bench.sets, name) for name in names)


def _recognition(bench: Bench, network: Network) -> Iterator[str]:
    buses, embed = bench.sets.images("corel1k/buses"), cache(network.embed)
    accuracies, seconds, unknown = [], [], []
    yield header(network.folder.name, "Bocage, % right", "a linear head", "time to answer")
    for name, title in SETS.items():
        task = Split(*(bench.sets.images(f"photos/{name}/{part}") for part in Split._fields))
        database = Database(bench)
        database.train(task.train, "--backbone", network.folder)
        answers = database.ask("classify", task.test)
        start = time.process_time()
        describe(embed, task.test)
        seconds.append((answers.cpu_seconds, time.process_time() - start))
        right = [line["label"] == label_of(file) for line, file in zip(answers.lines, task.test)]
        accuracies.append((np.mean(right), linear_head(embed, task).accuracy))
        known = np.mean([line["unknown"] for line in answers.lines])
        unknown.append((database.share_unknown(buses), known))
        yield row(title, *map(percent, accuracies[-1]), times(np.divide(*seconds[-1])))
    total = times(np.divide(*np.sum(seconds, axis=0)))
    yield row("all five", *map(percent, np.mean(accuracies, axis=0)), total)
    strangers, known_things = (percent(share, 0) for share in np.mean(unknown, axis=0))
    yield f"\nIt says `unknown` of {strangers}% of buses, and of {known_things}% of known things."

    photos, database = bench.sets.images("photos/caltech/train"), Database(bench)
    database.run("backbone", "set", network.folder)
    database.add(photos)
    ours, theirs = (
        score_retrieval(photos, ranked).mean_average_precision
        for ranked in (database.search(photos, "-k", len(photos)), rankings(embed, photos, []))
    )
    yield f"Similar photos: mean average precision {ours:.2f}, and {theirs:.2f} by the cosine.\n"


def backbones(bench: Bench) -> Iterator[str]:
    """Recognition and similar photos with a backbone, against that network alone"""
    for network in _networks(bench):
        yield from _recognition(bench, network)


def _precision(truth: Scenes, answers: Scenes) -> str:
    return f"{score_detection(truth, answers).mean_average_precision:.3f}"


def _detection(bench: Bench, network: Network) -> Iterator[str]:
    yield header(network.folder.name, "mAP", "a linear head's", "training, s", "ms a scene")
    for name in ("tabletop", "boxes/blood", "boxes/cards", "boxes/chess", "boxes/circuits"):
        scenes, table = bench.sets.images(f"{name}/test"), bench.sets.file(f"{name}/truth.csv")
        truth, database, by_peer = read_truth(table, scenes), Database(bench), ""
        options: list[object] = [table.parent / "train", "--backbone", network.folder]
        if name == "tabletop":
            photos = bench.sets.images("photos/caltech/test")
            options += ["--backgrounds", bench.folder_of(photos)]
            views = bench.sets.images("tabletop/train")
            peer = WindowDetector(network, views, photos, scenes=bench.sized(200, 8))
            by_peer = _precision(truth, {it: peer.detect(it) for it in scenes})
        training = database.train([], *options)
        before = os.times().children_user
        found, seconds = database.detect(scenes)[0], os.times().children_user - before
        costs = f"{training.cpu_seconds:.0f}", f"{1000 * seconds / len(scenes):.0f}"
        yield row(name.removeprefix("boxes/"), _precision(truth, found), by_peer, *costs)


def backbone_detection(bench: Bench) -> Iterator[str]:
    """Detection with a backbone, from cut-outs and from boxes"""
    for network in _networks(bench):
        yield from _detection(bench, network)
        yield ""
