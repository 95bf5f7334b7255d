"""Exported models, and images on standard input."""

import pytest
from examples import ROOT
from pictures import part, save, table

DETECTOR = ROOT / "tests/formats/2/detector.bocage"
# Its weights are random, so it is sure of nothing.
ANY_OBJECT = ["--min-confidence", 0.1]


def test_a_model_file_answers_as_its_database_does_and_writes_nothing(bocage, trained, model):
    photos = trained.folder / "test-photos"
    nowhere = {"TMPDIR": "missing", "BOCAGE_DB": "other.db", "BOCAGE_COLLECTION": "other"}

    answers = bocage.json("classify", photos, "--model", model, variables=nowhere)

    assert answers == [each | {"model": str(model)} for each in trained.json("classify", photos)]
    (figures,) = bocage.json("evaluate", photos, "--model", model)
    assert (figures["model"], figures["accuracy"]) == (str(model), 1)
    assert not list(bocage.folder.iterdir())


def test_a_model_file_detects(bocage):
    scene = save(table(0), bocage.folder / "scene.png")
    (found,) = bocage.json("detect", scene, "--model", DETECTOR, *ANY_OBJECT)
    bocage("models", "import", DETECTOR)

    assert found["objects"]
    assert [found] == [
        each | {"model": str(DETECTOR)} for each in bocage.json("detect", scene, *ANY_OBJECT)
    ]


def test_a_bad_model_file_is_named(bocage, trained, model):
    photo = trained.folder / "new.jpg"
    (bocage.folder / "cut.bocage").write_bytes(model.read_bytes()[:-100])
    for file in ["cut.bocage", "absent", photo]:
        assert f"bocage: {file}: " in bocage("classify", photo, "--model", file, status=1).stderr
    assert "--backgrounds" in bocage("detect", photo, "--model", model, status=1).stderr
    for other in [["--db", "x"], ["--server", "127.0.0.1:1"], ["--distance", "ordered"]]:
        bocage("classify", photo, "--model", model, *other, status=2)


def test_an_image_comes_from_standard_input(bocage, trained, model):
    def piped(*words):
        with (trained.folder / "new.jpg").open("rb") as image:
            return bocage.json(*words, stdin=image)

    save(part("bolt", 1), bocage.folder / "bolt.jpg").rename(bocage.folder / "-")
    (bocage.folder / "list.csv").write_text("path\n-\n")

    answers = piped("classify", "-", "./-", "list.csv", "--model", model, "--explain", "why")

    assert [each["label"] for each in answers] == ["nut", "bolt", "bolt"]
    assert (answers[0]["image"], answers[0]["explanation"]) == ("-", "why/stdin.explained.png")
    assert piped("add", "-", "--id", "frame")[0]["status"] == "added"
    assert piped("search", "-")[0]["matches"][0]["kind"] == "identical"
    assert piped("detect", "-", "--model", DETECTOR)[0]["width"] == 96
    assert piped("inspect", "-", "--out", "seen")[0]["width"] == 96
    assert "-: the file is empty" in bocage("search", "-", status=1).stderr


@pytest.mark.parametrize(
    "words",
    ["add -", "duplicates -", "classify - --sort-into sorted", "detect - --out boxes"],
)
def test_standard_input_is_refused_where_a_name_is_needed(bocage, words):
    assert "standard input" in bocage(*words.split(), status=2).stderr
    assert not list(bocage.folder.iterdir())
