"""bench/run, end to end on made-up pictures."""

import os
import re
import subprocess
from pathlib import Path

from harness.context import ROOT
from pictures import save, scene
from tables import TABLES


def run(table, data):
    programs = Path(os.environ["TESTED_BINARY"]).parent
    command = [ROOT / "bench/run", table, data, "--programs", programs]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_table_scores_bocage_and_its_peer(tmp_path):
    # Each query is a crop of its reference, but for one of the two buildings, which shows a cover.
    shown = {"covers": [0], "paintings": [1], "buildings": [2, 0]}
    references = {"covers": [0], "paintings": [1], "buildings": [2, 3]}
    for kind, seeds in references.items():
        for number, (reference, query) in enumerate(zip(seeds, shown[kind])):
            save(scene(reference), tmp_path / f"same/references/{kind}/{number}.jpg")
            crop = scene(query).crop((10, 10, 310, 230))
            save(crop, tmp_path / f"same/queries/{kind}/{number}.jpg")
    for seed, name in enumerate(["corel1k", "photos/flowers", "photos/caltech"], 10):
        save(scene(seed), tmp_path / name / "any/0.jpg")

    done = run("same-thing", tmp_path)

    assert done.returncode == 0, done.stderr
    without_times = [re.sub(r"[^|]*\|$", "", line) for line in done.stdout.splitlines()]
    assert without_times == [
        "| reference first, % | covers | paintings | buildings |",
        "|---|--:|--:|--:|",
        "| Bocage | 100 | 100 | 50 |",
        "| RootSIFT with a homography | 100 | 100 | 50 |",
    ]


def test_a_missing_set_is_named(tmp_path):
    done = run("detection", tmp_path)

    assert (done.returncode, done.stdout) == (1, "")
    assert f"{tmp_path / 'coil20'} is missing" in done.stderr


def test_the_docs_give_the_command_of_every_table():
    text = "".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))

    assert set(re.findall(r"bench/run ([a-z-]+) DATA", text)) == {*TABLES, "all"}
