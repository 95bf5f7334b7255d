import numpy
import pytest
from pictures import PARTS, part

import bocage


@pytest.mark.parametrize("by, size", [(None, 512), ("look", 512), ("model", 256)])
def test_a_vector_is_nearest_to_those_of_its_class(trained, by, size):
    stored = list(trained.images())

    known = trained.vectors(ids=[it.id for it in stored], by=by)
    new = trained.vectors((part(kind, 50) for kind in PARTS), by=by)

    assert (known.shape, known.dtype) == ((18, size), numpy.float32)
    assert numpy.linalg.norm(known, axis=1) == pytest.approx(1)
    assert [stored[row].label for row in (new @ known.T).argmax(axis=1)] == PARTS


def test_a_stored_image_has_the_vector_of_its_file(client, photos):
    ids = client.add(photos).added

    assert (client.vectors(ids=ids) == client.vectors(photos)).all()
    assert len(client.vectors([])) == 0


def test_no_row_is_ever_left_out(client, tmp_path):
    with pytest.raises(bocage.InvalidArgumentError, match="image 1: not a JPEG"):
        client.vectors([part("nut", 0), b"junk"])
    with pytest.raises(bocage.InvalidArgumentError, match="gone.png"):
        client.vectors(tmp_path / "gone.png")
    with pytest.raises(bocage.NotFoundError, match="gone"):
        client.vectors(ids="gone")
    with pytest.raises(bocage.FailedPreconditionError):
        client.vectors(part("nut", 0), by="model")
    with pytest.raises(bocage.InvalidArgumentError, match="feature must be"):
        client.vectors(part("nut", 0), by="colour")
