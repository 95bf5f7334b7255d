import json
import subprocess

import pytest
from servers import BINARY, ENVIRONMENT


class Commands:
    """Runs `bocage` in a folder, on the database there."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, status=0):
        done = subprocess.run(
            [BINARY, *map(str, words)],
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words):
        return [json.loads(line) for line in self(*words, "--json").stdout.splitlines()]

    def stored(self):
        """By path: each image's boxes or, if it is not annotated, its label."""
        return {
            image["id"].removeprefix(f"{self.folder}/"): (
                [
                    (box["label"], *(round(box[key], 1) for key in ("x", "y", "width", "height")))
                    for box in image["boxes"]
                ]
                if "boxes" in image
                else image["label"]
            )
            for image in self.json("images", "list")
        }


@pytest.fixture
def bocage(tmp_path):
    return Commands(tmp_path)


@pytest.fixture(scope="session")
def commands_in():
    return Commands
