"""The table of cases that the commands and the console also run."""

import json
import warnings
from pathlib import Path

import pytest

import bocage
from bocage import _files, _sources

TABLE = json.loads((Path(__file__).parent.parent / "cases/folders.json").read_text("utf-8"))


def write(path, start="\x89PNG"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(start.encode("latin-1"))


@pytest.mark.parametrize("case", TABLE["folders"], ids=lambda case: case["name"])
def test_a_folder_gives_its_images_and_labels_and_names_what_is_left_out(case, tmp_path):
    for kind in ("labels", "left_out", "side_files", "ignored"):
        for path in case.get(kind, []):
            write(tmp_path / path, case.get("starts", {}).get(path, "\x89PNG"))
    for path in case.get("empty_folders", []):
        (tmp_path / path).mkdir(parents=True)

    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        found = list(_sources.find(tmp_path, _sources.Labelling(None, boxes=False)))

    assert {str(each.path.relative_to(tmp_path)): each.label for each in found} == case["labels"]
    named = [
        line.split(f"{tmp_path}/")[1].split(": ")[0]
        for warning in warned
        for line in str(warning.message).splitlines()
    ]
    assert sorted(named) == sorted(case.get("left_out", []) + case.get("empty_classes", []))
    if "sets" in case:
        with pytest.raises(bocage.InvalidArgumentError, match="holds sets"):
            list(_sources.find_examples(tmp_path, _sources.Labelling(None, purpose="train"), set()))


def test_a_path_gives_its_id(tmp_path):
    ids = TABLE["ids"]
    for path in ids["files"]:
        write(tmp_path / path)
    for link, target in ids["links"].items():
        (tmp_path / link).symlink_to(target)

    for path, expected in ids["paths"].items():
        assert _files.default_id(tmp_path / path) == str(tmp_path / expected)
