import commands
import pytest


class Commands(commands.Commands):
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
