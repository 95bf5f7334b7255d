import base64
import dataclasses
import io
import pickle
import sys
import types
from html.parser import HTMLParser

import numpy
import pytest
from PIL import Image
from pictures import PARTS, part, save, save_parts, scene

import bocage

HOSTILE = '"><script>$x$</script>\u202e'


@pytest.fixture(autouse=True)
def notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", types.ModuleType("IPython"))


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text, self.pictures = {}, "", []
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] = dict(attributes)
        if tag == "img":
            content = base64.b64decode(self.tags[tag]["src"].split(",")[1])
            self.pictures.append(Image.open(io.BytesIO(content)))

    def handle_data(self, text):
        self.text += text


def test_results_show_their_pictures_and_users_text_as_text(client):
    labels = {"bolt": "bolt", "nut": HOSTILE}
    images = [
        bocage.NewImage(part(kind, seed), id=f"{label}{seed}", label=label)
        for kind, label in labels.items()
        for seed in range(4)
    ]
    model = client.train(images, trees=10)
    client.add(bocage.NewImage(part("nut", 0), id="twin", boxes=[(HOSTILE, 9, 9, 50, 50)]))
    query = numpy.asarray(part("nut", 50))

    for result, pictures in [
        (model, 0),
        (client.classify(query), 1),
        (client.classify_many([query, b"junk", query]), 2),
        (client.search(query, k=3), 4),
        (client.search(id="twin", k=1), 2),
        (client.search_many([query], k=2), 3),
        (client.duplicates(), 2),
        (list(client.images())[-1], 1),
    ]:
        page = Page(result)
        assert len(page.pictures) == pictures
        assert "script" not in page.tags and '"><script>$x$</script>\\u202e' in page.text


def test_a_box_is_drawn_where_its_object_is():
    found = [bocage.DetectedObject("nut", 0.9, bocage.Region(32, 60, 160, 120))]
    result = bocage.Detections("", 320, 240, found, "", None)
    bocage._pictures.attach_query(
        result, None, bocage._sources.read(scene(0), bocage._pixels.Encoding())
    )

    assert "left:10.00%;top:25.00%;width:50.00%;height:50.00%" in result._repr_html_()
    assert Page(result).pictures[0].size == (320, 240) and "1 nut" in Page(result).text


def test_pictures_outlast_the_client_and_leave_results_plain(tmp_path):
    with bocage.open(None) as db:
        db.add(save(scene(0), tmp_path / "0.png"))
        matches = db.search(scene(0))

    assert [picture.size for picture in Page(matches).pictures] == [(160, 120)] * 2
    assert pickle.loads(pickle.dumps(matches)) == matches
    assert vars(matches[0]).keys() == dataclasses.asdict(matches[0]).keys()


def test_only_the_latest_frames_are_kept(trained, monkeypatch):
    monkeypatch.setattr(bocage._pictures, "_MAX_KEPT_BYTES", 60_000)

    answers = [trained.classify(part(kind, 50)) for kind in PARTS]

    assert [len(Page(answer).pictures) for answer in answers] == [0, 1, 1]


def test_an_evaluation_shows_its_report_in_a_sandbox(trained, tmp_path):
    frame = Page(trained.evaluate(save_parts(tmp_path, [9]))).tags["iframe"]

    assert frame["sandbox"] == "" and "<td>washer</td>" in frame["srcdoc"]
