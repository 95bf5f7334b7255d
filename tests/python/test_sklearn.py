import pickle

import numpy
import pytest
from pictures import PARTS, part
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import bocage
from bocage.sklearn import BocageClassifier

X = numpy.stack([numpy.asarray(part(kind, seed)) for kind in PARTS for seed in range(4)])
# As text, these sort in another order.
Y = numpy.repeat([10, 2, 0], 4)


def test_it_works_in_cross_validation(photos):
    files = sorted(photos.glob("*/*"))
    labels = [file.parent.name for file in files]

    assert is_classifier(BocageClassifier())
    assert list(cross_val_score(BocageClassifier(trees=10), files, labels, cv=2)) == [1, 1]


def test_it_gives_the_callers_own_classes_and_survives_pickling():
    fitted = BocageClassifier(trees=10, image_shape=X.shape[1:]).fit(rows := X.reshape(12, -1), Y)
    chances = fitted.predict_proba(rows)

    assert list(fitted.classes_) == [0, 2, 10] and list(fitted.predict(rows)) == list(Y)
    assert chances.shape == (12, 3) and chances.sum(axis=1) == pytest.approx(1)
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(rows) == chances).all()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(rows)


def test_fitting_again_forgets_the_earlier_classes():
    fitted = BocageClassifier(trees=10).fit(X, Y).fit(X[:8], Y[:8], groups=[0, 1] * 4)

    assert set(fitted.predict(X)) == {2, 10}
    with bocage.load(fitted.exported_) as model:
        assert model.classify(X[0]).label == "10"


@pytest.mark.filterwarnings("ignore::bocage.SkippedImageWarning")
@pytest.mark.parametrize(
    "images, targets, cause",
    [
        ([*X[1:], b"junk"], Y, "not a JPEG"),
        (X[1:], Y, "inconsistent"),
        (X, Y + 0.5, "continuous"),
        (X, [""] * 6 + ["nut"] * 6, "label is empty"),
        (X.reshape(12, -1), Y, "image_shape"),
    ],
)
def test_samples_that_would_falsify_a_score_are_refused(images, targets, cause):
    with pytest.raises(ValueError, match=cause):
        BocageClassifier(trees=10).fit(images, targets)
