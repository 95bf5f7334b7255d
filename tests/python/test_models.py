import hashlib

import pytest

import bocage


def test_models_are_listed_switched_extended_and_deleted(client, photos):
    first = client.train(photos, preset="jedynak-fleuret", trees=10)
    second = client.extend(trees=10)

    assert [(it.trees, it.active, it.labels) for it in client.models()] == [
        (10, False, first.labels),
        (20, True, first.labels),
    ]
    assert client.activate(1) == first == client.model()
    assert client.rollback() == second == client.model(second.name)
    client.delete_model(first)
    with pytest.raises(bocage.NotFoundError):
        client.model(1)


def test_an_export_replaces_a_file_only_if_told_to(trained, client, tmp_path):
    file = tmp_path / "parts.bocage"
    file.write_text("mine")

    with pytest.raises(FileExistsError):
        trained.export_model(file)
    assert file.read_text() == "mine"
    trained.export_model(file, overwrite=True)

    assert list(tmp_path.iterdir()) == [file]
    assert client.import_model(file).fingerprint == hashlib.sha256(file.read_bytes()).hexdigest()
