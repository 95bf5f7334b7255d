"""Runs the examples of every page, in order. examples.py says which blocks count."""

import os
import shutil

import pytest
from examples import ROOT, Example, runnable
from reader import Reader

PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]

# What a page's reader is taken to have done already.
GIVEN = {
    "docs/api.md": "bocage train photos\nbocage serve",
    "docs/backups.md": "bocage add photos\nbocage serve --db parts.db\nmkdir backups",
    "docs/commands.md": """
        bocage train photos
        bocage train --preset jedynak-fleuret --seed 2
        bocage train --preset jedynak-fleuret --seed 3
    """,
    "docs/http.md": "bocage train photos\nbocage serve --http 127.0.0.1:7412",
}
# What a page's examples must print, besides succeeding.
PRINTS = {
    "README.md": ["Trained 10 trees on 18 images of 3 classes", "nut"],
    "docs/api.md": ["bocage.v1.SearchService", '"label": "nut"'],
    "docs/boxes.md": ["12 files: 12 added"],
    "docs/detection.md": ["It can detect", "mAP", "washer", '"label":"bolt"'],
    "docs/guide.md": [
        "line2/17.jpg,bolt",
        "image,label,count",
        "metadata.sku",
        "archive/small.jpg",
    ],
    "docs/http.md": ['"label":"nut"', "STATE_SUCCEEDED"],
    "docs/python.md": ["nut", "copy"],
}


@pytest.mark.parametrize("page", [page for page in PAGES if page in PRINTS or runnable(page)])
def test_the_examples_work(page, tmp_path):
    examples = runnable(page)
    # Debian has no grpcurl, but CI must.
    if any("grpcurl" in example.code for example in examples) and not shutil.which("grpcurl"):
        assert not os.environ.get("CI"), "grpcurl is not on the PATH"
        pytest.skip(f"{page} needs grpcurl on the PATH")

    with Reader(tmp_path) as reader:
        reader.follow(Example("GIVEN", "sh", GIVEN.get(page, "")))
        output = "".join(reader.follow(example) for example in examples)

    for expected in PRINTS.get(page, []):
        assert expected in output


@pytest.mark.parametrize(
    "code",
    [
        "bocage train photos --no-such-option\ntrue",
        "bocage classify gone.jpg | cat",
        "bocage serve --no-such-option &",
        "bocage serve --http 127.0.0.1:7412 &\ncurl http://127.0.0.1:7412/v1/nothing",
        "echo elsewhere.invalid:7411",
    ],
)
def test_a_wrong_example_is_noticed(code, tmp_path):
    with Reader(tmp_path) as reader, pytest.raises(AssertionError):
        reader.follow(Example("here", "sh", code))
