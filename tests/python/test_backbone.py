import subprocess
from pathlib import Path

import numpy
import pytest
from pictures import part
from servers import BINARY

import bocage
from bocage.sklearn import BocageClassifier


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbones") / "tiny"
    subprocess.check_call([Path(BINARY).with_name("bocage_make_backbone"), folder])
    return folder


def test_a_backbone_gives_the_vectors_until_it_is_removed(client, backbone, photos):
    assert client.backbone() is None
    ids = client.add(photos, backbone=backbone).added

    vectors = client.vectors(ids=ids)

    assert client.backbone().title == "tiny"
    assert numpy.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert (vectors == client.vectors(ids=ids, by="backbone")).all()
    client.remove_backbone()
    assert client.backbone() is None and client.vectors(ids=ids).shape[1] != vectors.shape[1]


def test_a_folder_with_no_network_stores_nothing(client, photos, tmp_path):
    with pytest.raises(bocage.CommandError, match="model.onnx"):
        client.train(photos, backbone=tmp_path)

    assert list(client.images()) == []


def test_a_model_takes_its_backbone_along(backbone, photos):
    files = sorted(photos.glob("*/*"))
    fitted = BocageClassifier(backbone=backbone).fit(files, [file.parent.name for file in files])

    with bocage.load(fitted.exported_) as loaded:
        assert loaded.model().backbone.digest == fitted.model_.backbone.digest
        assert loaded.classify(part("nut", 50)).label == "nut"
