"""Passes databases and backups between two builds, both ways.

    pass_database.py PROGRAM OTHER_COMMAND...
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pictures


def run(build, *words):
    printed = subprocess.check_output([*build, *words, "--json"], text=True)
    return [json.loads(line) for line in printed.splitlines()]


def answers(build, database, folder):
    run(build, "check", "--db", database)
    [seen] = run(build, "classify", folder / "new.jpg", "--db", database)
    [found] = run(build, "search", folder / "incoming/cropped.jpg", "-k", "1", "--db", database)
    return {
        "label": seen["label"],
        "match": found["matches"][0]["id"],
        "images": run(build, "images", "list", "--db", database),
        "models": run(build, "models", "list", "--db", database),
    }


def add_and_crash(build, client, database, images):
    """Leaves writes that are only in the log."""
    command = [*build, "serve", "--db", database, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if "serving gRPC" in line)
            run(client, "add", images, "--server", re.search(r"127\.0\.0\.1:\d+", line)[0])
        finally:
            server.kill()
            server.stderr.read()  # Ends with the last of its processes.


def hand_over(first, second, folder):
    pictures.furnish(folder)
    database = folder / "parts.db"

    def agree():
        told = answers(first, database, folder)
        assert told == answers(second, database, folder)
        assert told["label"] == "nut"
        return told

    run(first, "train", folder / "photos", "--trees", "20", "--db", database)
    run(first, "add", folder / "archive", "--db", database)
    before = agree()
    run(second, "train", folder / "test-photos", "--trees", "20", "--db", database)
    add_and_crash(second, first, database, folder / "rooms")
    after = agree()
    assert len(after["images"]) == len(before["images"]) + 16 and len(after["models"]) == 2

    run(first, "backup", folder / "backup", "--db", database)
    run(second, "restore", folder / "backup", "--db", folder / "restored.db")
    assert answers(first, folder / "restored.db", folder) == after


if __name__ == "__main__":
    builds = [sys.argv[1:2], sys.argv[2:]]
    for order in builds, builds[::-1]:
        with tempfile.TemporaryDirectory() as scratch:
            hand_over(*order, Path(scratch))
