import io

import pytest
from PIL import Image, ImageOps
from pictures import part, save, scene

import bocage


@pytest.fixture(scope="module")
def archive(server):
    with bocage.connect(server.address, "archive") as client:
        client.add(
            bocage.NewImage(scene(n), id=str(n), label=f"set {n % 3}", metadata={"odd": str(n % 2)})
            for n in range(6)
        )
        client.add(bocage.NewImage(scene(0).resize((240, 180)), id="small"))
        yield client


def ids(images):
    return [image.id for image in images]


def test_matches_come_best_first(archive):
    matches = archive.search(scene(4), k=3)

    assert [match.kind for match in matches] == ["identical", "similar", "similar"]
    assert (matches[0].id, matches[0].label, matches[0].metadata) == ("4", "set 1", {"odd": "0"})
    assert matches[0].score > matches[1].score >= matches[2].score
    assert matches[1].transform is None


def test_filters_narrow_the_matches(archive):
    assert sorted(ids(archive.search(scene(0), label="set 1"))) == ["1", "4"]
    assert ids(archive.search(scene(0), label=["set 1", "nothing"], where={"odd": "1"})) == ["1"]


def test_a_copy_comes_with_its_transform_and_a_stranger_has_none(archive):
    [match] = archive.search(ImageOps.mirror(scene(2).crop((40, 30, 300, 220))), by="copies")

    assert (match.id, match.kind, match.transform.mirrored) == ("2", "copy", True)
    assert match.region == pytest.approx((40, 30, 260, 190), abs=4)
    assert archive.search(scene(99), by="copies") == []


def test_a_region_is_searched_alone(archive):
    pair = scene(3).crop((0, 0, 640, 240))
    pair.paste(scene(5), (320, 0))

    assert ids(archive.search(pair, by="copies", region=(320, 0, 320, 240))) == ["5"]


def test_a_stored_query_is_left_out_of_its_matches(archive):
    assert ids(archive.search(id="0", k=1)) == ["small"]


def test_the_model_can_rank(archive, trained):
    assert trained.search(part("bolt", 50), by="model")[0].label == "bolt"
    with pytest.raises(bocage.FailedPreconditionError):
        archive.search(scene(0), by="model")


def test_duplicates_come_largest_first(archive):
    assert [ids(group) for group in archive.duplicates()] == [["0", "small"]]
    assert archive.duplicates(label="set 0") == []


def test_a_duplicate_has_the_facts_of_its_file(archive):
    [[best, small]] = archive.duplicates()

    assert (best.relation, small.relation) == (None, "duplicate")
    assert (small.format, small.jpeg_quality, small.colour) == ("PNM", None, True)
    assert small.file_size > 1000


def test_the_same_thing_has_outlines_and_on_request_points(archive):
    askew = scene(2).transform((480, 360), Image.QUAD, (-90, -20, -30, 300, 380, 270, 350, -70))
    match = archive.search(askew, points=True)[0]

    assert (match.id, match.kind, match.transform) == ("2", "same", None)
    assert len(match.outline) >= 3 and len(match.query_outline) >= 3
    assert len(match.points) >= 8
    assert all(0 <= x <= 320 and 0 <= y <= 240 for (x, y), _ in match.points)
    assert archive.search(askew)[0].points == []


def test_a_search_for_duplicates_tells_which_is_better(archive):
    matches = archive.search(scene(0).resize((280, 210)), by="duplicates")

    assert {match.id: match.duplication.query_is_better for match in matches} == {
        "0": False,
        "small": True,
    }
    assert "resized" in matches[0].duplication.changes


def test_a_dismissed_pair_stays_apart_until_that_is_undone(archive):
    pair = archive.dismiss("small", "0")
    assert archive.duplicates(widest="shot") == []
    assert list(archive.dismissals()) == [pair]

    archive.delete_dismissal(pair)
    assert len(archive.duplicates()) == 1


def test_when_the_first_is_overwritten_the_rest_are_grouped_anew(client, tmp_path):
    whole = save(scene(0), tmp_path / "whole.png")
    save(scene(0).crop((0, 0, 270, 240)), tmp_path / "left.png")
    save(scene(0).crop((50, 0, 320, 240)), tmp_path / "right.png")
    client.add(tmp_path)
    assert [len(group) for group in client.duplicates()] == [3]
    save(scene(1), whole)

    with pytest.warns(UserWarning, match="whole.png has changed"):
        assert client.duplicates() == []


def test_the_matches_can_be_drawn(archive):
    assert archive.search(scene(0)).drawing is None
    assert Image.open(io.BytesIO(archive.search(scene(0), draw=True).drawing)).format == "JPEG"


@pytest.mark.parametrize(
    "options",
    [
        {"image": b""},
        {"id": None},
        {"k": 0},
        {"by": "copy"},
        {"by": "duplicates", "widest": "all"},
        {"label": []},
        {"region": (0,) * 4},
    ],
)
def test_a_slip_is_refused(archive, options):
    with pytest.raises(bocage.InvalidArgumentError):
        archive.search(**{"id": "0", **options})
