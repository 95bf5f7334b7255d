import io

import numpy
import pytest
from PIL import Image
from pictures import PARTS, part, save, save_parts
from servers import Server, run

import bocage
from bocage.v1 import models_pb2, training_pb2

QUICK = {"preset": "jedynak-fleuret", "trees": 2}


def test_training_tells_its_progress_and_gives_the_command_lines_model(client, photos, tmp_path):
    steps = []

    model = client.train(photos, trees=10, seed=3, ignore_mirroring=True, progress=steps.append)

    options = ["--trees", 10, "--seed", 3, "--ignore-mirroring", "--db", tmp_path / "db"]
    assert model.fingerprint == run("train", photos, *options)[-1]["fingerprint"]
    assert (model.labels, model.images, model.trees, model.active) == (PARTS, 18, 10, True)
    assert model.estimate.images == 18 and model.estimate.accuracy > 0.7
    assert client.model() == model
    assert str(steps[-1]) == "10 of 10 trees"
    assert [step.trees for step in steps] == sorted(step.trees for step in steps)


def test_training_takes_exactly_the_images_given_or_else_all(client, photos):
    client.add(photos)
    some = [bocage.NewImage(part(kind, 9), label=kind) for kind in ["bolt", "nut"]]

    assert client.train(some, **QUICK).images == 2
    assert client.train(**QUICK).images == 20
    with pytest.raises(bocage.InvalidArgumentError, match="no image to train on"):
        client.train([])


def test_training_warns_of_what_it_leaves_out(client, tmp_path):
    save_parts(tmp_path, range(1))
    save(part("nut", 5), tmp_path / "loose.png")

    with pytest.warns(bocage.SkippedImageWarning, match="loose.png: it has no class"):
        assert client.train(tmp_path, **QUICK).images == 3


def test_training_and_test_sets_are_not_taken_for_classes(client, tmp_path):
    save_parts(tmp_path / "train", range(1))
    save_parts(tmp_path / "test", range(1))

    with pytest.raises(bocage.InvalidArgumentError, match="not classes"):
        client.train(tmp_path)
    client.add(tmp_path)
    assert {image.label for image in client.images()} == {""}


def test_a_cancelled_run_raises(photos, tmp_path):
    def cancel(step):
        request = training_pb2.CancelTrainingRunRequest(name=step.run)
        client.call(request, training_pb2.CancelTrainingRunResponse)

    with Server(tmp_path, "--local-workers", 0) as idle, bocage.connect(idle.address) as client:
        with pytest.raises(bocage.Error, match="cancelled"):
            client.train(photos, progress=cancel)


def test_training_waits_for_a_server_that_restarts(photos, tmp_path):
    servers = [Server(tmp_path, "--local-workers", 0)]

    def restart(step):
        if len(servers) == 1:
            assert str(step) == "0 of 2 trees, waiting for a worker"
            servers[0].stop()
            servers.append(Server(tmp_path, address=servers[0].address))

    try:
        with bocage.connect(servers[0].address) as client:
            assert client.train(photos, progress=restart, **QUICK).trees == 2
    finally:
        servers[-1].stop()


def test_every_form_of_an_image_gets_the_same_answer(trained, tmp_path):
    image = part("nut", 50)
    path = save(image, tmp_path / "new.png")
    content = path.read_bytes()

    answer = trained.classify(path, top=2)

    assert (answer.image, answer.label, answer.unknown) == (str(path), "nut", False)
    assert (answer.top[0], len(answer.top)) == (("nut", answer.confidence), 2)
    assert answer.model == trained.model().name
    for form in [str(path), content, memoryview(content), io.BytesIO(content), numpy.array(image)]:
        assert trained.classify(form, top=2).top == answer.top


def test_the_evidence_is_drawn_if_asked_for(trained):
    assert trained.classify(part("nut", 50)).explanation is None
    drawing = trained.classify(part("nut", 50), explain=True).explanation
    assert Image.open(io.BytesIO(drawing)).format == "PNG"


def test_a_batch_keeps_its_order_around_failures(trained, tmp_path):
    folder = save_parts(tmp_path, [50])

    results = trained.classify_many([b"text", part("washer", 51), tmp_path / "gone.png", folder])

    answers = [getattr(each, "label", None) or type(each.error) for each in results]
    assert answers == [bocage.InvalidArgumentError, "washer", FileNotFoundError, *PARTS]
    assert results[-1].image == str(folder / "washer/50.png")


def test_a_stack_of_arrays_is_a_batch(trained):
    stack = numpy.stack([part(kind, 50) for kind in PARTS])

    assert [answer.label for answer in trained.classify_many(stack)] == PARTS


def test_errors_have_classes_and_name_their_cause(client, trained):
    with pytest.raises(bocage.FailedPreconditionError, match="model"):
        client.classify(part("nut", 0))
    with pytest.raises(bocage.InvalidArgumentError, match="not a JPEG"):
        trained.classify(b"text")
    with pytest.raises(FileNotFoundError, match="gone.png"):
        trained.classify("gone.png")
    with pytest.raises(bocage.NotFoundError):
        request = models_pb2.GetModelRequest(name="collections/trained/models/99")
        trained.call(request, models_pb2.GetModelResponse)


def test_the_caller_decides_what_is_unknown(client, photos):
    estimate = client.train(photos, trees=10).estimate
    assert estimate.baseline_accuracy == pytest.approx(1 / 3)
    assert [(each.label, each.images) for each in estimate.classes] == [(it, 6) for it in PARTS]
    image = part("nut", 9)

    lenient = client.classify(image, strictness=0)
    assert not lenient.unknown and 0 < lenient.familiarity < 1
    unsure = client.classify(image, strictness=0, min_confidence=1)
    assert unsure.unknown and unsure.unsure and unsure.label == lenient.label
    [strict] = client.classify_many([image], strictness=1)
    assert strict.unknown and not strict.unsure
    with pytest.raises(bocage.InvalidArgumentError, match="strictness must be from 0 to 1"):
        client.classify(image, strictness=2)
