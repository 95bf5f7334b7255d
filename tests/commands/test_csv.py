import shutil

import pytest
from pictures import part, save, table
from test_no_database import ANY_OBJECT, DETECTOR


def test_answers_have_the_figures_of_json(trained):
    rows = trained.csv("classify", "new.jpg", "rooms/0.jpg", "--top", 2)
    answers = trained.json("classify", "new.jpg", "rooms/0.jpg")

    assert [row["unknown"] for row in rows] == ["false", "true"]
    for row, answer in zip(rows, answers, strict=True):
        assert (row["image"], row["label"]) == (answer["image"], answer["label"])
        assert float(row["confidence"]) == answer["confidence"]
        assert row["label_2"] == answer["top"][1]["label"]


def test_an_unreadable_image_has_a_row(bocage, model):
    (bocage.folder / "empty.jpg").touch()
    for words in [("classify", "--model", model), ("detect", "--model", DETECTOR), ("add",)]:
        (row,) = bocage.csv(*words, "empty.jpg", status=1)
        assert (row["image"], row["error"]) == ("empty.jpg", "the file is empty")


def test_detect_has_a_row_for_each_object_or_count_and_for_an_empty_scene(bocage):
    blank = save(part("nut", 0).crop((0, 0, 9, 9)), bocage.folder / "blank.png")
    words = [
        "detect",
        save(table(0), bocage.folder / "scene.png"),
        blank,
        "--model",
        DETECTOR,
        *ANY_OBJECT,
    ]
    scene = bocage.json(*words)[0]

    *objects, nothing = bocage.csv(*words)
    *counts, zero = bocage.csv(*words, "--count")

    boxes = [{key: int(row[key]) for key in ("x", "y", "width", "height")} for row in objects]
    assert boxes == [each["box"] for each in scene["objects"]]
    assert [value for value in nothing.values() if value] == [str(blank)]
    assert {row["label"]: int(row["count"]) for row in counts} == scene["counts"]
    assert zero == {"image": str(blank), "label": "", "count": "0", "error": ""}


def test_text_cannot_become_a_formula_and_numbers_stay(bocage):
    cells = {
        "=1+1": "'=1+1",
        "+A1": "'+A1",
        "-2+3": "'-2+3",
        "@SUM(A1)": "'@SUM(A1)",
        " =1": "' =1",
        "\N{FULLWIDTH EQUALS SIGN}1": "'\N{FULLWIDTH EQUALS SIGN}1",
        "a;=1": "a;'=1",
        "\t=1": "\\t=1",
        "a\n=1": "a\\n=1",
        'a,"b",=1': 'a,"b",=1',
        "-3.5": "-3.5",
        "a-b": "a-b",
    }
    photo = save(part("nut", 0), bocage.folder / "=a.png")
    pairs = [f"--meta=@{number}={text}" for number, text in enumerate(cells)]
    bocage("add", photo, "--id", "=id", "--label", "=label", *pairs)

    (listed,) = bocage.csv("images", "list")
    (match,) = bocage.csv("search", photo.name)

    for row in (listed, match):
        assert (row["id"], row["label"]) == ("'=id", "'=label")
        assert [row[f"metadata.@{number}"] for number in range(len(cells))] == [*cells.values()]
    assert match["image"] == "'=a.png"


def test_duplicates_are_numbered_by_group(bocage, trained):
    shutil.copytree(trained.folder / "archive", bocage.folder / "a")
    shutil.copy(bocage.folder / "a/1.jpg", bocage.folder / "a/twin.jpg")

    rows = bocage.csv("duplicates", "a")

    assert [(row["group"], row["image"], row["relation"]) for row in rows] == [
        ("1", "a/0.jpg", ""),
        ("1", "a/small.jpg", "duplicate"),
        ("2", "a/1.jpg", ""),
        ("2", "a/twin.jpg", "identical"),
    ]
    assert "resized" in rows[1]["changes"].split()


@pytest.mark.parametrize(
    ("words", "column", "values"),
    [
        ("evaluate test-photos", "recall", ["1.0"] * 3),
        ("search new.jpg -k 2", "label", ["nut"] * 2),
        ("images show photos/nut/0.jpg", "width", ["96"]),
        ("models list", "active", ["true"]),
        ("runs list", "state", ["succeeded"]),
        ("collections list", "images", ["18"]),
        ("collections show", "images", ["6"] * 3),
    ],
)
def test_listings_are_tables(trained, words, column, values):
    assert [row[column] for row in trained.csv(*words.split())] == values


def test_an_empty_table_has_headings_and_a_failed_command_has_none(bocage, trained):
    assert trained("dismissals", "list", "--csv").stdout == "image,other\n"
    assert bocage("models", "list", "--csv", status=1).stdout == ""
    trained("models", "list", "--csv", "--json", status=2)
    assert trained.csv("models", "list", variables={"BOCAGE_JSON": "1"})[0]["trees"] == "20"
